//! Dendrograms in the Newick format of phylogenetics programs.

use std::fmt::Write;

use super::Dendrogram;
use crate::Error;

enum Step {
    Open { id: u32, parent_height: Option<f64> },
    Close { length: Option<f64> },
    Comma,
}

impl Dendrogram {
    /// The tree in Newick format, with leaves named by their rows' numbers, from 0.
    ///
    /// A branch is as long as the difference of its ends' heights.
    pub fn to_newick(&self) -> String {
        self.newick(&|row| row.to_string())
    }

    /// As [`Self::to_newick`], with a name for each row. Names are quoted where they must be.
    pub fn to_named_newick(&self, names: &[impl AsRef<str>]) -> Result<String, Error> {
        Error::check_count("names, one for each row", self.n_rows(), names.len())?;
        Ok(self.newick(&|row| quoted(names[row].as_ref())))
    }

    fn newick(&self, name: &dyn Fn(usize) -> String) -> String {
        let mut text = String::new();
        let mut steps = vec![Step::Open { id: self.root(), parent_height: None }];
        while let Some(step) = steps.pop() {
            let length = match step {
                Step::Comma => {
                    text.push(',');
                    None
                }
                Step::Close { length } => {
                    text.push(')');
                    length
                }
                Step::Open { id, parent_height } => {
                    let length = parent_height.map(|parent| parent - self.height(id));
                    if let Some(merge) = self.merge_of(id) {
                        let open = |id| Step::Open { id, parent_height: Some(merge.height) };
                        let close = Step::Close { length };
                        steps.extend([close, open(merge.right), Step::Comma, open(merge.left)]);
                        text.push('(');
                        continue;
                    }
                    text += &name(id as usize);
                    length
                }
            };
            if let Some(length) = length {
                write!(text, ":{length:?}").expect("a string takes any text");
            }
        }
        text + ";"
    }
}

fn quoted(name: &str) -> String {
    // An underscore outside quotes would be read as a space.
    if !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || ".-".contains(c)) {
        return name.to_owned();
    }
    format!("'{}'", name.replace('\'', "''").replace(char::is_control, " "))
}

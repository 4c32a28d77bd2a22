//! Concepts as people read them.

use std::cmp::Reverse;

use clust_core::table::ColumnType;

use super::CobwebModel;
use super::counts::Counts;
use super::schema::{Attribute, Schema};

/// The attributes on each line of an outline.
const N_SHOWN: usize = 3;

/// One node of a concept tree.
#[derive(Clone, Copy)]
pub struct Concept<'a> {
    pub(super) model: &'a CobwebModel,
    pub(super) number: usize,
    pub(super) depth: usize,
}

/// What a concept's rows have in one column, gaps aside.
#[derive(Clone, Debug, PartialEq)]
pub enum Description<'a> {
    /// Each category that occurs and its count, commonest first.
    Categories(Vec<(&'a str, usize)>),
    /// Of a ratio column, these describe the logarithms; of an ordinal one, levels from 0 to 1.
    Numbers {
        /// The rows with a value.
        count: usize,
        /// Their mean.
        mean: f64,
        /// Their standard deviation.
        sd: f64,
    },
}

impl<'a> Concept<'a> {
    /// Its place among all concepts, parents first and children in order.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Its level; 0 for the root.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The rows that it holds.
    pub fn n_rows(&self) -> usize {
        self.counts().n_rows
    }

    /// The cluster that it is or lies in, unless it is above the clusters.
    pub fn cluster(&self) -> Option<usize> {
        self.model.cluster_of(self.number)
    }

    /// None for a leaf, and otherwise at least two.
    pub fn children(&self) -> impl ExactSizeIterator<Item = Concept<'a>> + use<'a> {
        let (model, depth) = (self.model, self.depth + 1);
        model.tree.nodes[self.number].children.iter().map(move |&number| Self {
            model,
            number,
            depth,
        })
    }

    /// The category utility of its children; 0 for a leaf.
    pub fn category_utility(&self) -> f64 {
        let total: f64 = self.children().map(|child| child.counts().score).sum();
        match self.children().len() {
            0 => 0.0,
            k => (total - self.counts().score) / (self.n_rows() as f64 * k as f64),
        }
    }

    /// Its rows' values in a column. Panics if there is no such column.
    pub fn describe(&self, column: usize) -> Description<'a> {
        describe(&self.model.tree.schema, self.counts(), column)
    }

    fn counts(&self) -> &'a Counts {
        &self.model.tree.nodes[self.number].counts
    }

    /// The rows with a value in a column, and their G.
    fn guessability(&self, column: usize) -> (f64, f64) {
        let (schema, counts) = (&self.model.tree.schema, self.counts());
        let (n, score) = match schema.attributes[column] {
            Attribute::Nominal(at) => (counts.tallies[at].n, counts.tallies[at].score()),
            Attribute::Numeric(at) => {
                (counts.spreads[at].n, counts.spreads[at].score(schema.scales[at].acuity))
            }
        };
        (n, score / n.max(1.0))
    }

    /// The columns that have values, from the one that it makes easiest to guess beside `parent`.
    pub fn distinctive_columns(&self, parent: &Self) -> Vec<usize> {
        let gain = |column| {
            let (n, own) = self.guessability(column);
            (n > 0.0).then(|| (column, n * (own - parent.guessability(column).1)))
        };
        let mut gains: Vec<(usize, f64)> = (0..self.model.n_columns()).filter_map(gain).collect();
        gains.sort_by(|a, b| b.1.total_cmp(&a.1));
        gains.into_iter().map(|(column, _)| column).collect()
    }

    /// A few words on a column, such as `odor = none (97%)` or `length 1.46 ± 0.17`.
    pub fn phrase(&self, column: usize) -> String {
        let own = &self.model.columns()[column];
        let name = own.name();
        match (self.describe(column), typical(&self.model.tree.schema, self.counts(), column)) {
            (_, None) => format!("{name} unknown"),
            (Description::Categories(found), _) => {
                let percent = 100 * found[0].1 / found.iter().map(|own| own.1).sum::<usize>();
                format!("{name} = {} ({percent}%)", found[0].0)
            }
            (_, Some(level)) if own.kind() == ColumnType::Ordinal => {
                format!("{name} about {}", own.categories()[level as usize])
            }
            (_, Some(value)) if own.kind() == ColumnType::Ratio => {
                format!("{name} about {}", rounded(value, value / 10.0))
            }
            (Description::Numbers { mean, sd, .. }, _) => {
                let detail = sd.max(1e-9 * mean.abs());
                format!("{name} {} ± {}", rounded(mean, detail), rounded(sd, detail))
            }
        }
    }
}

fn describe<'a>(schema: &'a Schema, counts: &Counts, column: usize) -> Description<'a> {
    match schema.attributes[column] {
        Attribute::Nominal(at) => {
            let names = schema.columns[column].categories();
            let named = |(category, count)| (&*names[category as usize], count as usize);
            let mut found: Vec<_> = counts.categories(schema, at).map(named).collect();
            found.sort_by_key(|&(_, count)| Reverse(count));
            Description::Categories(found)
        }
        Attribute::Numeric(at) => {
            let (spread, scale) = (counts.spreads[at], schema.scales[at]);
            let (mean, sd) = (scale.origin + scale.unit * spread.mean, scale.unit * spread.sd());
            Description::Numbers { count: spread.n as usize, mean, sd }
        }
    }
}

/// The cell that stands best for some rows' values in a column, if they have any.
pub(super) fn typical(schema: &Schema, counts: &Counts, column: usize) -> Option<f64> {
    if let Attribute::Nominal(at) = schema.attributes[column] {
        let commonest = counts.categories(schema, at).min_by_key(|own| Reverse(own.1));
        return commonest.map(|(category, _)| category.into());
    }
    let Description::Numbers { count: 1.., mean, .. } = describe(schema, counts, column) else {
        return None;
    };
    let column = &schema.columns[column];
    Some(match column.kind() {
        ColumnType::Ratio => libm::exp(mean),
        ColumnType::Ordinal => {
            let top = (column.categories().len() - 1) as f64;
            (mean * top).round().abs().min(top)
        }
        _ => mean,
    })
}

/// `value` with as many decimals as show two digits of `detail`.
fn rounded(value: f64, detail: f64) -> String {
    let decimals = if detail > 0.0 { 1.0 - libm::log10(detail).floor() } else { 0.0 };
    if !(-12.0..=12.0).contains(&decimals) {
        return format!("{value:.2e}");
    }
    let text = format!("{value:.*}", decimals as usize);
    if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.').into() } else { text }
}

impl CobwebModel {
    /// The tree down to `max_depth` as indented text: each concept's size, and the attributes
    /// that most set it apart from its parent.
    pub fn outline(&self, max_depth: usize) -> String {
        let (mut text, mut path) = (String::new(), Vec::<Concept<'_>>::new());
        for concept in self.concepts(max_depth) {
            path.truncate(concept.depth);
            let is_new = path.last().is_none_or(|parent| parent.cluster().is_none());
            let cluster =
                concept.cluster().filter(|_| is_new).map(|own| format!("cluster {own}, "));
            let (indent, n) = ("  ".repeat(concept.depth), concept.n_rows());
            let rows = if n == 1 { "row" } else { "rows" };
            let mut line = format!("{indent}{}{n} {rows}", cluster.unwrap_or_default());
            if let Some(parent) = path.last() {
                let columns = concept.distinctive_columns(parent).into_iter().take(N_SHOWN);
                let phrases: Vec<String> = columns.map(|column| concept.phrase(column)).collect();
                line = format!("{line}: {}", phrases.join(", "));
            }
            // A line break or an escape in a name must not reshape the outline.
            text.extend(
                line.chars().map(|own| if own.is_control() { ' ' } else { own }).chain(['\n']),
            );
            path.push(concept);
        }
        text
    }
}

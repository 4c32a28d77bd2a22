//! The methods of a comparison, each with its grid of settings.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use serde_value::Value;

use crate::table::Table;
use crate::{Control, Data, DataKind, Error, Method};

/// Far above real use; it stops a slip of the keyboard from running for days.
const MAX_SETTINGS: usize = 10_000;

/// The commands whose names are not their methods' tags.
const COMMAND_NAMES: [(&str, &str); 2] = [("gmm", "gaussianmixture"), ("fcm", "fuzzycmeans")];

/// One fit that a [`Contender`] is asked for.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Task<'a> {
    /// The data set's name.
    pub name: &'a str,
    /// The rows to cluster.
    pub data: Data<'a>,
    /// Which of the data set's rows these are, when they are a bootstrap sample.
    pub rows: Option<&'a [usize]>,
    /// The number of true classes, if they are known.
    pub k: Option<usize>,
    /// The seed of this run.
    pub seed: u64,
}

/// A method with all its settings. A closure of the same signature as `cluster` is one.
pub trait Contender: Sync {
    /// Each row's cluster, or -1 for noise.
    fn cluster(&self, task: &Task<'_>, control: &Control) -> Result<Vec<i32>, Error>;

    /// Whether the seed matters. If not, it is run once for each data set.
    fn is_random(&self) -> bool {
        true
    }

    /// Whether it takes [`Task::k`], which the results then say.
    fn is_given_k(&self) -> bool {
        false
    }

    /// Text that changes whenever its results would, so that a journal's runs are not reused.
    fn version(&self) -> String {
        String::new()
    }
}

impl<F: Fn(&Task<'_>, &Control) -> Result<Vec<i32>, Error> + Sync> Contender for F {
    fn cluster(&self, task: &Task<'_>, control: &Control) -> Result<Vec<i32>, Error> {
        self(task, control)
    }
}

/// A named method: one [`Contender`], or one for each point of a grid.
pub struct Entry<'a> {
    pub(super) name: String,
    pub(super) settings: Vec<(String, Box<dyn Contender + 'a>)>,
}

impl<'a> Entry<'a> {
    /// A method with one setting.
    pub fn new(name: impl Into<String>, contender: impl Contender + 'a) -> Self {
        Self::grid(name, [("", contender)])
    }

    /// A method with several settings, each with the text that stands for it in tables.
    pub fn grid(
        name: impl Into<String>,
        settings: impl IntoIterator<Item = (impl Into<String>, impl Contender + 'a)>,
    ) -> Self {
        let boxed = settings.into_iter().map(|(text, own)| (text.into(), Box::new(own) as Box<_>));
        Self { name: name.into(), settings: boxed.collect() }
    }

    /// One of clust's methods, with these very settings but for the seed.
    pub fn method(name: impl Into<String>, method: impl Into<Method>) -> Self {
        Self::new(name, BuiltIn { method: method.into(), is_given_k: false })
    }

    /// Labels that were found elsewhere, by the name of their data set.
    pub fn labels(name: impl Into<String>, labels: BTreeMap<String, Vec<i32>>) -> Self {
        Self::new(name, Stored(labels))
    }

    /// One of clust's methods and a grid, as in `dbscan eps=0.3,0.5 min_samples=5` or
    /// `kmeans k=2..8`. A method that needs k and is given none takes it from the truth.
    ///
    /// It is named for the method and the settings that have one value.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let faulty = |problem: String| Error::Undefined {
            what: "the method",
            reason: format!("in {text:?}, {problem}"),
        };
        let mut words = text.split_whitespace();
        let mut name = words.next().unwrap_or_default().to_lowercase();
        let tag = COMMAND_NAMES.iter().find(|pair| pair.0 == name).map_or(&*name, |pair| pair.1);
        let first = BTreeMap::from([(word("method"), word(tag))]);
        let (mut grid, mut has_k) = (vec![(Vec::new(), first)], false);
        for setting in words {
            let (key, values) = (setting.split_once('='))
                .ok_or_else(|| faulty(format!("write {setting:?} as NAME=VALUE,VALUE")))?;
            let (key, values) = (key.replace('-', "_"), expand(values));
            if values.is_empty() || grid.len() * values.len() > MAX_SETTINGS {
                return Err(faulty(format!("the grid must have from 1 to {MAX_SETTINGS} points")));
            } else if key == "seed" || grid[0].1.contains_key(&word(&key)) {
                return Err(faulty(format!("{key} is already set")));
            }
            has_k |= key == "k";
            if values.len() == 1 {
                name += &format!(" {key}={}", values[0]);
            }
            let points = grid
                .iter()
                .flat_map(|point| values.iter().map(move |value| (point.clone(), value)));
            let extended = points.map(|((mut texts, mut fields), value)| {
                texts.extend((values.len() > 1).then(|| format!("{key}={value}")));
                fields.insert(word(&key), scalar(value));
                (texts, fields)
            });
            grid = extended.collect();
        }
        let setting = |(texts, fields): (Vec<String>, _)| {
            let method: Method =
                Value::Map(fields).deserialize_into().map_err(|error| faulty(error.to_string()))?;
            let is_given_k = !has_k && method.with_k(2).is_some() && !is_cut_by_height(&method);
            Ok((texts.join(" "), BuiltIn { method, is_given_k }))
        };
        Ok(Self::grid(name, grid.into_iter().map(setting).collect::<Result<Vec<_>, Error>>()?))
    }

    /// The same method with each setting wrapped, as for timing, logging or running elsewhere.
    pub fn map<'b, C: Contender + 'b>(
        self,
        wrap: impl Fn(Box<dyn Contender + 'a>) -> C,
    ) -> Entry<'b> {
        Entry::grid(self.name, self.settings.into_iter().map(|(text, own)| (text, wrap(own))))
    }

    /// The same method under another name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }
}

fn word(text: &str) -> Value {
    Value::String(text.to_owned())
}

/// The values between commas, with `2..4` as 2, 3 and 4.
fn expand(values: &str) -> Vec<String> {
    let expanded =
        values.split(',').filter(|value| !value.is_empty()).flat_map(|value| {
            match value
                .split_once("..")
                .map(|(low, high)| (low.parse::<u64>(), high.parse::<u64>()))
            {
                Some((Ok(low), Ok(high))) => {
                    (low..=high).take(MAX_SETTINGS + 1).map(|n| n.to_string()).collect()
                }
                _ => vec![value.to_owned()],
            }
        });
    expanded.collect()
}

fn scalar(text: &str) -> Value {
    let whole = text.parse().map(Value::U64).ok();
    let other = || text.parse().map(Value::F64).ok().or(text.parse().map(Value::Bool).ok());
    whole.or_else(other).unwrap_or_else(|| word(text))
}

fn fields(method: &Method) -> BTreeMap<Value, Value> {
    match serde_value::to_value(method) {
        Ok(Value::Map(fields)) => fields,
        _ => BTreeMap::new(),
    }
}

fn is_cut_by_height(method: &Method) -> bool {
    matches!(fields(method).get(&word("height")), Some(Value::Option(Some(_))))
}

struct BuiltIn {
    method: Method,
    is_given_k: bool,
}

impl Contender for BuiltIn {
    fn cluster(&self, task: &Task<'_>, control: &Control) -> Result<Vec<i32>, Error> {
        let mut fields = fields(&self.method);
        fields.entry(word("seed")).and_modify(|seed| *seed = Value::U64(task.seed));
        let mut method: Method =
            Value::Map(fields).deserialize_into().expect("settings read as they were written");
        if self.is_given_k {
            let k = task.k.ok_or(Error::parameter(
                "k",
                "unknown",
                "given, as in k=3, or come from a truth",
            ))?;
            method = method.with_k(k).unwrap_or(method);
        }
        let model = match (method.takes(), task.data) {
            (DataKind::Table, Data::Points(points)) => {
                method.fit_with(&Table::from_points(points)?, control)
            }
            _ => method.fit_with(task.data, control),
        };
        Ok(model?.labels().to_vec())
    }

    fn is_random(&self) -> bool {
        fields(&self.method).contains_key(&word("seed"))
    }

    fn is_given_k(&self) -> bool {
        self.is_given_k
    }

    fn version(&self) -> String {
        format!("{:?}", self.method)
    }
}

struct Stored(BTreeMap<String, Vec<i32>>);

impl Contender for Stored {
    fn cluster(&self, task: &Task<'_>, _: &Control) -> Result<Vec<i32>, Error> {
        let reason = match (self.0.get(task.name), task.rows) {
            (Some(labels), None) => return Ok(labels.clone()),
            (None, _) => "no labels were given for this data set",
            _ => "stored labels cannot be fitted again",
        };
        Err(Error::Undefined { what: "the clustering", reason: reason.into() })
    }

    fn is_random(&self) -> bool {
        false
    }

    fn version(&self) -> String {
        BuildHasherDefault::<DefaultHasher>::new().hash_one(&self.0).to_string()
    }
}

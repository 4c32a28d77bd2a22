//! What a concept knows of its rows, and how well that predicts them.
//!
//! A score is the sum, over attributes, of G times the rows that have a value. Category utility
//! is the children's scores less their parent's, over the rows and the children.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_2_SQRT_PI;

use super::schema::{Instance, LISTED, Schema};

/// Of one nominal attribute: the rows with a value, and the sum of the squared counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Tally {
    pub(super) n: f64,
    squares: f64,
}

impl Tally {
    /// With one more row, of a category that had `count`.
    fn with(self, count: u32) -> Self {
        Self { n: self.n + 1.0, squares: self.squares + 2.0 * f64::from(count) + 1.0 }
    }

    /// With other rows, given the sum of the products of the two's counts.
    fn plus(self, other: Self, products: f64) -> Self {
        Self { n: self.n + other.n, squares: self.squares + other.squares + 2.0 * products }
    }

    pub(super) fn score(self) -> f64 {
        self.squares / self.n.max(1.0)
    }
}

/// Of one numeric attribute: the rows with a value, their mean and their summed squared deviations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Spread {
    pub(super) n: f64,
    pub(super) mean: f64,
    squares: f64,
}

impl Spread {
    fn plus(self, other: Self) -> Self {
        let (n, apart) = (self.n + other.n, other.mean - self.mean);
        let shift = apart * (other.n / n.max(1.0));
        let squares = self.squares + other.squares + apart * shift * self.n;
        Self { n, mean: self.mean + shift, squares }
    }

    fn with(self, value: Option<f64>) -> Self {
        value.map_or(self, |mean| self.plus(Self { n: 1.0, mean, squares: 0.0 }))
    }

    pub(super) fn sd(self) -> f64 {
        (self.squares / self.n.max(1.0)).sqrt()
    }

    pub(super) fn score(self, acuity: f64) -> f64 {
        self.n * (FRAC_2_SQRT_PI / 4.0) / self.sd().max(acuity)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Counts {
    pub(super) n_rows: usize,
    pub(super) score: f64,
    pub(super) tallies: Vec<Tally>,
    pub(super) spreads: Vec<Spread>,
    listed: Vec<u32>,
    /// By attribute and category, those that are not listed.
    others: BTreeMap<(u32, u32), u32>,
}

impl Counts {
    /// Of `n_rows` equal rows.
    pub(super) fn of(schema: &Schema, instance: &Instance, n_rows: u32) -> Self {
        let n = f64::from(n_rows);
        let tally = |_| Tally { n, squares: n * n };
        let spread = |mean| Spread { n, mean, squares: 0.0 };
        let mut counts = Self {
            n_rows: n_rows as usize,
            tallies: instance
                .categories
                .iter()
                .map(|own| own.map(tally).unwrap_or_default())
                .collect(),
            spreads: instance
                .numbers
                .iter()
                .map(|own| own.map(spread).unwrap_or_default())
                .collect(),
            listed: vec![0; schema.listed.last().map_or(0, |range| range.end)],
            ..Self::default()
        };
        for (at, category) in instance.categories.iter().enumerate() {
            category.iter().for_each(|&category| *counts.count_mut(schema, at, category) = n_rows);
        }
        counts.rescore(schema);
        counts
    }

    fn count(&self, schema: &Schema, at: usize, category: u32) -> u32 {
        let listed = self.listed[schema.listed[at].clone()].get(category as usize);
        listed.or_else(|| self.others.get(&(at as u32, category))).copied().unwrap_or(0)
    }

    fn count_mut(&mut self, schema: &Schema, at: usize, category: u32) -> &mut u32 {
        let listed = self.listed[schema.listed[at].clone()].get_mut(category as usize);
        listed.unwrap_or_else(|| self.others.entry((at as u32, category)).or_default())
    }

    /// The categories of one attribute that have rows, with their counts, in order.
    pub(super) fn categories(
        &self,
        schema: &Schema,
        at: usize,
    ) -> impl Iterator<Item = (u32, u32)> {
        let listed = (0..).zip(self.listed[schema.listed[at].clone()].iter().copied());
        let others = self.others.range((at as u32, 0)..=(at as u32, u32::MAX));
        listed.filter(|&(_, count)| count > 0).chain(others.map(|(key, &count)| (key.1, count)))
    }

    fn rescore(&mut self, schema: &Schema) {
        let nominal: f64 = self.tallies.iter().map(|tally| tally.score()).sum();
        self.score = nominal + numeric_score(schema, self.spreads.iter().copied());
    }

    /// Whether all its rows equal this one.
    pub(super) fn is_only(&self, schema: &Schema, instance: &Instance) -> bool {
        let n = self.n_rows as f64;
        let mut categories = instance.categories.iter().zip(&self.tallies).enumerate();
        let mut numbers = instance.numbers.iter().zip(&self.spreads);
        categories.all(|(at, (category, tally))| {
            category.map_or(tally.n == 0.0, |own| f64::from(self.count(schema, at, own)) == n)
        }) && numbers.all(|(number, spread)| {
            number.map_or(spread.n == 0.0, |mean| *spread == Spread { n, mean, squares: 0.0 })
        })
    }

    pub(super) fn add(&mut self, schema: &Schema, instance: &Instance) {
        for (at, category) in instance.categories.iter().enumerate() {
            let Some(category) = *category else { continue };
            let count = self.count_mut(schema, at, category);
            let before = std::mem::replace(count, *count + 1);
            self.tallies[at] = self.tallies[at].with(before);
        }
        self.spreads.iter_mut().zip(&instance.numbers).for_each(|(own, &new)| *own = own.with(new));
        self.n_rows += 1;
        self.rescore(schema);
    }

    pub(super) fn absorb(&mut self, schema: &Schema, other: &Self) {
        self.tallies =
            (0..self.tallies.len()).map(|at| self.joint_tally(schema, other, at)).collect();
        self.listed.iter_mut().zip(&other.listed).for_each(|(own, more)| *own += more);
        other.others.iter().for_each(|(&key, more)| *self.others.entry(key).or_default() += more);
        self.spreads.iter_mut().zip(&other.spreads).for_each(|(own, &more)| *own = own.plus(more));
        self.n_rows += other.n_rows;
        self.rescore(schema);
    }

    fn joint_tally(&self, schema: &Schema, other: &Self, at: usize) -> Tally {
        let [own, more] = [self, other].map(|counts| &counts.listed[schema.listed[at].clone()]);
        let product = |(a, b): (&u32, &u32)| u64::from(*a) * u64::from(*b);
        let mut products: u64 = own.iter().zip(more).map(product).sum();
        let (few, many) =
            if self.others.len() < other.others.len() { (self, other) } else { (other, self) };
        if !few.others.is_empty() {
            let others = few.others.range((at as u32, 0)..=(at as u32, u32::MAX));
            products += others
                .filter_map(|(key, a)| Some(product((a, many.others.get(key)?))))
                .sum::<u64>();
        }
        self.tallies[at].plus(other.tallies[at], products as f64)
    }

    /// The score that it would have with one more row.
    pub(super) fn score_with(&self, schema: &Schema, instance: &Instance) -> f64 {
        let tallies = self.tallies.iter().zip(&instance.categories).enumerate();
        let nominal = tallies.map(|(at, (&tally, category))| {
            category.map_or(tally, |category| tally.with(self.count(schema, at, category))).score()
        });
        let spreads = self.spreads.iter().zip(&instance.numbers).map(|(own, &new)| own.with(new));
        nominal.sum::<f64>() + numeric_score(schema, spreads)
    }

    /// The score that it would have with another concept's rows and one more, or else any
    /// number from that up to `needed`.
    pub(super) fn score_merged(
        &self,
        schema: &Schema,
        other: &Self,
        instance: &Instance,
        needed: f64,
    ) -> f64 {
        let exact = |at| self.joint_tally(schema, other, at);
        if !self.others.is_empty() && !other.others.is_empty() {
            // Cauchy and Schwarz's bound mostly spares a pass over a column's many categories.
            let bound = |at: usize| match schema.listed[at].len() {
                LISTED => {
                    let (own, more) = (self.tallies[at], other.tallies[at]);
                    own.plus(more, (own.squares * more.squares).sqrt())
                }
                _ => exact(at),
            };
            let highest = self.score_joint(schema, other, instance, bound);
            if highest < needed {
                return highest;
            }
        }
        self.score_joint(schema, other, instance, exact)
    }

    fn score_joint(
        &self,
        schema: &Schema,
        other: &Self,
        instance: &Instance,
        joint_tally: impl Fn(usize) -> Tally,
    ) -> f64 {
        let nominal = instance.categories.iter().enumerate().map(|(at, category)| {
            let tally = joint_tally(at);
            let count =
                |category| self.count(schema, at, category) + other.count(schema, at, category);
            category.map_or(tally, |category| tally.with(count(category))).score()
        });
        let spreads = self.spreads.iter().zip(&other.spreads).zip(&instance.numbers);
        let spreads = spreads.map(|((own, &more), &new)| own.plus(more).with(new));
        nominal.sum::<f64>() + numeric_score(schema, spreads)
    }
}

fn numeric_score(schema: &Schema, spreads: impl Iterator<Item = Spread>) -> f64 {
    spreads.zip(&schema.scales).map(|(spread, scale)| spread.score(scale.acuity)).sum()
}

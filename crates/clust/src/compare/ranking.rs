//! Ranks across data sets, and whether their differences could be chance.
//!
//! # Reference
//! Demšar (2006), "Statistical Comparisons of Classifiers over Multiple Data Sets",
//! Journal of Machine Learning Research 7, 1-30.

use serde::Serialize;

use crate::metrics::Direction;

/// Up to this many data sets, Wilcoxon's test counts every assignment of signs.
const EXACT_SETS: usize = 200;

/// The methods' standing by one index. A method with no score on a set ranks last there.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Ranking {
    /// The index's name.
    pub index: String,
    /// Each method's mean rank; 1 is best, and ties share their ranks.
    pub mean_ranks: Vec<f64>,
    /// `None` with a single method or data set.
    pub friedman: Option<Friedman>,
    /// Every pair of methods, likewise.
    pub pairs: Vec<Pair>,
}

/// Friedman's test that all methods rank alike, corrected for ties.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Friedman {
    /// It is about chi-squared, with one degree of freedom less than the methods.
    pub statistic: f64,
    /// The chance of a larger one if they do.
    pub p: f64,
}

/// Wilcoxon's two-sided signed-rank test of two methods across the data sets.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Pair {
    /// The two methods.
    pub methods: [String; 2],
    /// The data sets on which each is the better.
    pub wins: [usize; 2],
    /// The test's own p-value.
    pub p: f64,
    /// The p-value after Holm's correction for the number of pairs.
    pub p_holm: f64,
}

impl Ranking {
    /// From `scores` by data set, then by method. Panics if there are no methods.
    pub fn new(
        index: &str,
        direction: Direction,
        methods: &[String],
        scores: &[Option<f64>],
    ) -> Self {
        let sign = if direction == Direction::Higher { -1.0 } else { 1.0 };
        let losses: Vec<f64> =
            scores.iter().map(|score| score.map_or(f64::INFINITY, |x| sign * x)).collect();
        let (k, n_sets) = (methods.len(), losses.len() / methods.len());
        let all: Vec<f64> = losses.chunks(k).flat_map(ranks).collect();
        let mean_rank =
            |method: usize| all[method..].iter().step_by(k).sum::<f64>() / n_sets as f64;
        let mean_ranks: Vec<f64> = (0..k).map(mean_rank).collect();
        if k < 2 || n_sets < 2 {
            return Self { index: index.to_owned(), mean_ranks, friedman: None, pairs: Vec::new() };
        }
        let squares = |ranks: &[f64]| {
            ranks.iter().map(|rank| (rank - (k + 1) as f64 / 2.0).powi(2)).sum::<f64>()
        };
        let between = (k - 1) as f64 * (n_sets as f64).powi(2) * squares(&mean_ranks);
        let statistic = if between > 0.0 { between / squares(&all) } else { 0.0 };
        let pair = |(a, b): (usize, usize)| {
            let unequal = losses.chunks(k).filter(|set| set[a] != set[b]);
            let gains: Vec<f64> = unequal.map(|set| set[b] - set[a]).collect();
            let (n_wins, p) = (gains.iter().filter(|&&gain| gain > 0.0).count(), wilcoxon(&gains));
            Pair {
                methods: [a, b].map(|at| methods[at].clone()),
                wins: [n_wins, gains.len() - n_wins],
                p,
                p_holm: p,
            }
        };
        let mut pairs: Vec<Pair> =
            (0..k).flat_map(|a| (a + 1..k).map(move |b| (a, b))).map(pair).collect();
        pairs.sort_by(|a, b| a.p.total_cmp(&b.p));
        let mut highest = 0.0_f64;
        for (n_left, pair) in (1..=pairs.len()).rev().zip(&mut pairs) {
            highest = highest.max(pair.p * n_left as f64);
            pair.p_holm = highest.min(1.0);
        }
        let friedman = Some(Friedman { statistic, p: chi_squared_tail(statistic, k - 1) });
        Self { index: index.to_owned(), mean_ranks, friedman, pairs }
    }
}

/// From 1 for the least, with ties at their mean.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let rank =
        |value| sorted.partition_point(|x| x < value) + sorted.partition_point(|x| x <= value) + 1;
    values.iter().map(|value| rank(value) as f64 / 2.0).collect()
}

fn wilcoxon(gains: &[f64]) -> f64 {
    let ranks = ranks(&gains.iter().map(|gain| gain.abs()).collect::<Vec<_>>());
    let total: f64 = ranks.iter().sum();
    let positive: f64 =
        ranks.iter().zip(gains).filter(|(_, gain)| **gain > 0.0).map(|pair| pair.0).sum();
    let lesser = positive.min(total - positive);
    if gains.len() > EXACT_SETS {
        let variance = ranks.iter().map(|rank| rank * rank).sum::<f64>() / 4.0;
        return libm::erfc((total / 2.0 - lesser) / (2.0 * variance).sqrt());
    }
    // The chance of each sum of doubled ranks, which are whole, up to the one observed.
    let mut chances = vec![0.0; (2.0 * lesser) as usize + 1];
    chances[0] = 1.0;
    for step in ranks.iter().map(|rank| (2.0 * rank) as usize) {
        for sum in (0..chances.len()).rev() {
            chances[sum] =
                (chances[sum] + sum.checked_sub(step).map_or(0.0, |rest| chances[rest])) / 2.0;
        }
    }
    (2.0 * chances.iter().sum::<f64>()).min(1.0)
}

/// The closed form for whole degrees of freedom.
fn chi_squared_tail(statistic: f64, freedom: usize) -> f64 {
    let (half, offset) = (statistic / 2.0, (freedom % 2) as f64 / 2.0);
    if half == 0.0 {
        return 1.0;
    }
    let term = |power: f64| (power * half.ln() - half - libm::lgamma(power + 1.0)).exp();
    let start = if offset > 0.0 { libm::erfc(half.sqrt()) } else { 0.0 };
    (start + (0..freedom / 2).map(|nth| term(nth as f64 + offset)).sum::<f64>()).min(1.0)
}

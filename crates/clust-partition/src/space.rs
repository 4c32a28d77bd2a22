//! Dense or sparse rows of numbers, as the methods that have centres see them.

use clust_core::kernel::{ClusterSums, Rows, nearest};
use clust_core::sparse::SparseRows;
use clust_core::{AnyPoints, Control, Data, Error, NOISE, Points, Values};

use crate::KMeansMetric;
use crate::draw::Urn;
use crate::kmeans::sparse::SparseSpace;

/// Centres are given row by row, with all their columns.
pub(crate) enum Space<'a> {
    Dense(Rows<'a>),
    Sparse(Box<SparseSpace<'a>>),
}

/// Each row's nearest centre, and its squared distance to it.
pub(crate) struct Assignment {
    pub labels: Vec<u32>,
    pub distances: Vec<f64>,
}

impl<'a> Space<'a> {
    pub fn new(data: Data<'a>, metric: KMeansMetric, control: &Control) -> Result<Self, Error> {
        Ok(match data.sparse() {
            Some(rows) => Self::Sparse(Box::new(SparseSpace::new(rows, metric, control))),
            None => Self::Dense(metric.rows(data.points()?, control)),
        })
    }

    /// Fails unless centres can be fitted to the rows.
    pub fn check(&self) -> Result<(), Error> {
        match self {
            Self::Dense(rows) => rows.check_magnitude()?,
            Self::Sparse(rows) => rows.check_magnitude()?,
        }
        if (0..self.n_rows()).all(|row| self.weight(row) == 0.0) {
            return Err(no_direction());
        }
        Ok(())
    }

    pub fn urn(&self) -> Urn<'_> {
        match self {
            Self::Dense(rows) => Urn::of(rows),
            Self::Sparse(rows) => rows.urn(),
        }
    }

    pub fn n_rows(&self) -> usize {
        self.urn().n_rows
    }

    pub fn n_columns(&self) -> usize {
        match self {
            Self::Dense(rows) => rows.n_columns(),
            Self::Sparse(rows) => rows.n_columns(),
        }
    }

    #[inline]
    pub fn weight(&self, row: usize) -> f64 {
        self.urn().weight(row)
    }

    pub fn metric(&self) -> KMeansMetric {
        match self {
            Self::Dense(rows) if rows.is_unit() => KMeansMetric::Cosine,
            Self::Dense(_) => KMeansMetric::Euclidean,
            Self::Sparse(rows) => rows.metric(),
        }
    }

    /// The rows that have no direction, under cosine.
    pub fn zero_rows(&self) -> impl Iterator<Item = usize> {
        let n_rows = if self.metric() == KMeansMetric::Cosine { self.n_rows() } else { 0 };
        (0..n_rows).filter(move |&row| match self {
            Self::Dense(rows) => rows.lacks_direction(row),
            Self::Sparse(rows) => rows.is_zero(row),
        })
    }

    /// Labels as users see them.
    pub fn publish(&self, labels: Vec<u32>) -> Vec<i32> {
        let mut labels: Vec<i32> = labels.into_iter().map(|label| label as i32).collect();
        self.zero_rows().for_each(|row| labels[row] = NOISE);
        labels
    }

    /// A row as a centre.
    pub fn centre_at(&self, row: usize) -> Vec<f64> {
        match self {
            Self::Dense(rows) => rows.gather([row]),
            Self::Sparse(rows) => rows.centre_at(row),
        }
    }

    pub fn mean_variance(&self) -> f64 {
        match self {
            Self::Dense(rows) => rows.mean_variance(),
            Self::Sparse(rows) => rows.mean_variance(),
        }
    }

    pub fn nearest(&self, centres: &[f64]) -> Result<Vec<u32>, Error> {
        match self {
            Self::Dense(rows) => nearest(rows, centres),
            Self::Sparse(rows) => rows.nearest(&rows.pack(centres)?),
        }
    }

    pub fn assign(&self, centres: &[f64]) -> Result<Assignment, Error> {
        match self {
            Self::Dense(rows) => {
                let labels = nearest(rows, centres)?;
                Ok(Assignment { distances: rows.squared_distances(&labels, centres), labels })
            }
            Self::Sparse(rows) => {
                let centres = rows.pack(centres)?;
                let labels = rows.nearest(&centres)?;
                Ok(Assignment { distances: rows.squared_distances(&labels, &centres), labels })
            }
        }
    }

    /// The weighted sum of one value for each row.
    pub fn total(&self, values: &[f64]) -> f64 {
        let weights = self.urn().weights;
        crate::reduce::sum(values, weights.unwrap_or(values), values, |value, weight, _| {
            if weights.is_some() { weight * value } else { value }
        })
    }

    /// Each cluster's total weight.
    pub fn cluster_weights(&self, labels: &[u32], k: usize) -> Vec<f64> {
        self.urn().cluster_weights(labels, k)
    }

    /// Moves each centre the given share of the way to its rows' mean.
    pub fn pull(&self, labels: &[u32], shares: &[f64], centres: &mut [f64]) {
        match self {
            Self::Dense(rows) => {
                let mut means = centres.to_vec();
                ClusterSums::of(rows, labels, shares.len())
                    .write_means(rows.control().level(), &mut means);
                let width = rows.n_columns();
                for ((centre, mean), &share) in
                    centres.chunks_mut(width).zip(means.chunks(width)).zip(shares)
                {
                    let step = |value: f64, mean: f64| {
                        if share == 1.0 { mean } else { value + share * (mean - value) }
                    };
                    centre
                        .iter_mut()
                        .zip(mean)
                        .for_each(|(value, &mean)| *value = step(*value, mean));
                }
            }
            Self::Sparse(rows) => {
                rows.pull(labels, &self.cluster_weights(labels, shares.len()), shares, centres);
            }
        }
    }

    /// Writes every row's squared distance to every centre, row by row, through `finish`.
    pub fn cross_distances(
        &self,
        centres: &[f64],
        out: &mut [f64],
        finish: impl Fn(f64) -> f64 + Sync,
    ) -> Result<(), Error> {
        match self {
            Self::Dense(rows) => rows.cross_distances(centres, out, finish),
            Self::Sparse(rows) => {
                rows.cross_distances(&rows.pack(centres)?, out)?;
                out.iter_mut().for_each(|value| *value = finish(*value));
                Ok(())
            }
        }
    }
}

pub(crate) fn no_direction() -> Error {
    let reason = "every row that counts is all zero, so none has a direction".into();
    Error::Undefined { what: "cosine k-means", reason }
}

/// The numbers of rows and columns.
pub(crate) fn shape(data: Data<'_>) -> Result<(usize, usize), Error> {
    match data.sparse() {
        Some(rows) => Ok((rows.n_rows(), rows.n_columns())),
        None => data.points().map(|points| (points.n_rows(), points.n_columns())),
    }
}

/// A copy of some rows, without weights.
pub(crate) enum Sample {
    Singles(Vec<f32>, usize),
    Doubles(Vec<f64>, usize),
    Sparse(SparseRows),
}

impl Sample {
    pub fn new(data: Data<'_>, rows: &[usize]) -> Result<Self, Error> {
        fn copy<T: Copy>(values: &[T], width: usize, rows: &[usize]) -> Vec<T> {
            let mut copy = Vec::with_capacity(rows.len() * width);
            rows.iter().for_each(|row| copy.extend_from_slice(&values[row * width..][..width]));
            copy
        }
        if let Some(sparse) = data.sparse() {
            return Ok(Self::Sparse(sparse.select(rows.iter().copied())));
        }
        let points: AnyPoints<'_> = data.points()?;
        let width = points.n_columns();
        Ok(match points.values() {
            Values::F32(values) => Self::Singles(copy(values, width, rows), width),
            Values::F64(values) => Self::Doubles(copy(values, width, rows), width),
        })
    }

    pub fn data(&self) -> Result<Data<'_>, Error> {
        Ok(match self {
            Self::Singles(values, width) => Points::new(values, *width)?.into(),
            Self::Doubles(values, width) => Points::new(values, *width)?.into(),
            Self::Sparse(rows) => rows.into(),
        })
    }
}

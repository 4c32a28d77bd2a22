//! Coordinates in bandwidths from the middle of the data, so that no offset or unit costs digits.

use std::f64::consts::TAU;

use clust_core::{AnyPoints, Error, MAX_MAGNITUDE};

pub(super) struct Units {
    /// Each column's median, which unlike its mean moves exactly with a shift.
    origin: Vec<f64>,
    pub(super) bandwidth: f64,
    /// The logarithm of what a sum of kernels is divided by to give a density.
    log_total: f64,
}

impl Units {
    /// For training rows, with the default bandwidth if none is given.
    pub(super) fn new(
        values: &[f64],
        n_columns: usize,
        bandwidth: Option<f64>,
    ) -> Result<Self, Error> {
        let n_rows = values.len() / n_columns;
        let (mut origin, mut sds, mut reach) = (Vec::new(), 0.0, 0.0_f64);
        for first in 0..n_columns {
            let column = || values[first..].iter().step_by(n_columns).copied();
            let median =
                *column().collect::<Vec<_>>().select_nth_unstable_by(n_rows / 2, f64::total_cmp).1;
            let top = column().fold(0.0, |top, x| (x - median).abs().max(top));
            if top > 0.0 {
                let offsets = || column().map(|x| (x - median) / top);
                let mean = offsets().sum::<f64>() / n_rows as f64;
                sds += top
                    * (offsets().map(|x| (x - mean).powi(2)).sum::<f64>() / n_rows as f64).sqrt();
            }
            origin.push(median);
            reach = reach.max(top);
        }
        let usual =
            sds / n_columns as f64 * libm::pow(n_rows as f64, -1.0 / (n_columns + 4) as f64);
        // Equal rows are one cluster at any bandwidth.
        let bandwidth =
            bandwidth.unwrap_or(if usual > 0.0 { usual.min(MAX_MAGNITUDE) } else { 1.0 });
        if reach / bandwidth > MAX_MAGNITUDE / 2.0 {
            return Err(Error::parameter(
                "bandwidth",
                format!("{bandwidth:e}"),
                "above 1e-99 of the data's range",
            ));
        }
        let log_volume = n_columns as f64 * (libm::log(bandwidth) + libm::log(TAU) / 2.0);
        Ok(Self { origin, bandwidth, log_total: libm::log(n_rows as f64) + log_volume })
    }

    /// Rows in these units. One that is too far to hold is moved in, and is still far from all.
    pub(super) fn place(&self, mut values: Vec<f64>) -> Vec<f64> {
        for (value, origin) in values.iter_mut().zip(self.origin.iter().cycle()) {
            *value = ((*value - origin) / self.bandwidth).clamp(-MAX_MAGNITUDE, MAX_MAGNITUDE);
        }
        values
    }

    pub(super) fn place_points(&self, points: AnyPoints<'_>) -> Result<Vec<f64>, Error> {
        Error::check_count("columns, as in the model", self.origin.len(), points.n_columns())?;
        Ok(self.place(points.gather(0..points.n_rows())))
    }

    /// A row in the data's own units.
    pub(super) fn restore(&self, row: &[f64]) -> Vec<f64> {
        row.iter()
            .zip(&self.origin)
            .map(|(value, origin)| origin + value * self.bandwidth)
            .collect()
    }

    pub(super) fn log_density(&self, sum: f64) -> f64 {
        libm::log(sum) - self.log_total
    }

    /// The sum of kernels that gives `density`.
    pub(super) fn sum_of(&self, density: f64) -> f64 {
        libm::exp(libm::log(density) + self.log_total)
    }
}

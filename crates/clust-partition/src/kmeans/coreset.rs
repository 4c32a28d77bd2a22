//! A weighted sample that stands in for many rows while centres are being moved about.

use clust_core::{MAX_MAGNITUDE, Random};

use super::lloyd::Lloyd;

/// Enough rows to tell a good arrangement of centres from a poor one.
const ROWS_PER_CLUSTER: usize = 100;
const LEAST_ROWS: usize = 8192;

pub(super) struct Coreset {
    pub values: Vec<f64>,
    pub weights: Vec<f64>,
}

impl Coreset {
    /// `None` if the rows are few enough to use them all.
    ///
    /// A row's chance rises with its share of the SSE and of its cluster's weight,
    /// so that outliers and small clusters, which a uniform sample would miss, are kept.
    pub fn draw(lloyd: &Lloyd<'_>, random: &mut Random) -> Option<Self> {
        let (rows, k) = (lloyd.rows, lloyd.k());
        let size = LEAST_ROWS.max(ROWS_PER_CLUSTER * k);
        if rows.n_rows() <= 2 * size {
            return None;
        }
        let labels = lloyd.assigner.labels();
        let distances = rows.squared_distances(&labels, &lloyd.centres);
        let sse: f64 = distances.iter().enumerate().map(|(row, d)| rows.weight(row) * d).sum();
        let cluster_weights: Vec<f64> = (0..k).map(|cluster| lloyd.sums.weight(cluster)).collect();
        let total: f64 = cluster_weights.iter().sum();

        let (mut picked, mut weights) = (Vec::new(), Vec::new());
        for (row, (&label, distance)) in labels.iter().zip(distances).enumerate() {
            let weight = rows.weight(row);
            let shares = weight / total
                + weight / (k as f64 * cluster_weights[label as usize])
                + weight * distance / sse.max(f64::MIN_POSITIVE);
            let chance = (shares * size as f64 / 3.0).min(1.0);
            if weight > 0.0 && random.uniform() < chance {
                picked.push(row);
                weights.push((weight / total / chance).min(MAX_MAGNITUDE));
            }
        }
        Some(Self { values: rows.gather(picked), weights })
    }
}

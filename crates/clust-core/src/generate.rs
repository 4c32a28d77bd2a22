//! Seeded data sets with known clusters. The same seed gives the same values everywhere.
//!
//! ```
//! let sample = clust_core::generate::moons(200, 0.05, 7)?;
//! assert_eq!((sample.points().n_rows(), sample.labels[199]), (200, 1));
//! # Ok::<(), clust_core::Error>(())
//! ```

use std::f64::consts::{PI, TAU};

use crate::{Error, MAX_ROWS, NOISE, Points, Random, memory};

/// Rows with their true classes, class by class.
#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    values: Vec<f64>,
    n_columns: usize,
    /// Each row's class, or -1 for noise.
    pub labels: Vec<i32>,
}

impl Sample {
    /// The rows.
    pub fn points(&self) -> Points<'_, f64> {
        Points::new(&self.values, self.n_columns).expect("generators give valid points")
    }

    /// Adds `share` times as many rows, from 0 to 1, of uniform noise in the bounding box.
    pub fn with_noise(mut self, share: f64, seed: u64) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&share) {
            return Err(Error::parameter("the share of noise", share, "from 0 to 1"));
        }
        let span = |column: usize| {
            let cells = self.values[column..].iter().step_by(self.n_columns);
            cells.fold([f64::MAX, f64::MIN], |[low, high], &x| [low.min(x), high.max(x)])
        };
        let (spans, mut random): (Vec<_>, _) =
            ((0..self.n_columns).map(span).collect(), Random::new(!seed));
        for _ in 0..(share * self.labels.len() as f64).round() as usize {
            self.values
                .extend(spans.iter().map(|[low, high]| low + (high - low) * random.uniform()));
            self.labels.push(NOISE);
        }
        Ok(self)
    }

    /// Classes of the given sizes: `place(class, share of the way through it, row)` writes a
    /// row, and Gaussian noise of standard deviation `spread` is added.
    fn new(
        sizes: &[usize],
        n_columns: usize,
        spread: f64,
        random: &mut Random,
        place: impl Fn(usize, f64, &mut [f64]),
    ) -> Result<Self, Error> {
        let n_rows = sizes.iter().fold(0, |sum: usize, &size| sum.saturating_add(size));
        if !(0.0..=1e90).contains(&spread) {
            return Err(Error::parameter("the spread", spread, "from 0 to 1e90"));
        } else if n_rows > MAX_ROWS / 2 {
            return Err(Error::parameter("the number of rows", n_rows, "below 2^30"));
        } else if n_rows == 0 || n_columns == 0 {
            return Err(Error::Empty);
        }
        let mut values =
            memory::zeros(n_rows as u128 * n_columns as u128, "the sample", "ask for less")?;
        let (mut rows, mut labels) =
            (values.chunks_exact_mut(n_columns), Vec::with_capacity(n_rows));
        for (class, &size) in sizes.iter().enumerate() {
            for (nth, row) in (0..size).zip(&mut rows) {
                place(class, nth as f64 / size as f64, row);
                for value in row {
                    // Box and Muller's transform.
                    *value += spread
                        * (2.0 * random.exponential()).sqrt()
                        * libm::cos(TAU * random.uniform());
                }
                labels.push(class as i32);
            }
        }
        Ok(Self { values, n_columns, labels })
    }
}

fn even_sizes(n_rows: usize, k: usize) -> Result<Vec<usize>, Error> {
    match k {
        0 => Err(Error::parameter("k", 0, "at least 1")),
        _ if k > n_rows => Err(Error::TooFewRows { k, n_rows }),
        _ if n_rows > MAX_ROWS / 2 => {
            Err(Error::parameter("the number of rows", n_rows, "below 2^30"))
        }
        _ => Ok((0..k).map(|class| (n_rows + k - 1 - class) / k).collect()),
    }
}

fn on_circle(radius: f64, angle: f64) -> [f64; 2] {
    let (sine, cosine) = libm::sincos(angle);
    [radius * cosine, radius * sine]
}

/// `k` Gaussian blobs of equal size, with centres uniform from -10 to 10 in each column.
pub fn blobs(
    n_rows: usize,
    n_columns: usize,
    k: usize,
    spread: f64,
    seed: u64,
) -> Result<Sample, Error> {
    let (sizes, mut random) = (even_sizes(n_rows, k)?, Random::new(seed));
    let mut centres = memory::zeros(k as u128 * n_columns as u128, "the sample", "ask for less")?;
    centres.fill_with(|| 20.0 * random.uniform() - 10.0);
    Sample::new(&sizes, n_columns, spread, &mut random, |class, _, row| {
        row.copy_from_slice(&centres[class * n_columns..][..n_columns]);
    })
}

/// `k` concentric rings of equal size, with radii 1, 2, 3 and so on.
pub fn rings(n_rows: usize, k: usize, spread: f64, seed: u64) -> Result<Sample, Error> {
    Sample::new(&even_sizes(n_rows, k)?, 2, spread, &mut Random::new(seed), |class, share, row| {
        row.copy_from_slice(&on_circle(class as f64 + 1.0, TAU * share));
    })
}

/// Two interlocking half circles of radius 1.
pub fn moons(n_rows: usize, spread: f64, seed: u64) -> Result<Sample, Error> {
    Sample::new(&even_sizes(n_rows, 2)?, 2, spread, &mut Random::new(seed), |class, share, row| {
        let [x, y] = on_circle(1.0, PI * share);
        row.copy_from_slice(&if class == 0 { [x, y] } else { [1.0 - x, 0.5 - y] });
    })
}

/// Gaussian blobs of the given sizes, evenly spaced on a circle with neighbours 4 apart.
pub fn skewed(sizes: &[usize], spread: f64, seed: u64) -> Result<Sample, Error> {
    let step = TAU / sizes.len().max(2) as f64;
    Sample::new(sizes, 2, spread, &mut Random::new(seed), |class, _, row| {
        row.copy_from_slice(&on_circle(2.0 / libm::sin(step / 2.0), step * class as f64));
    })
}

/// Three far groups of three close blobs, 100 rows each: a test of whether an index sees 3 or 9.
pub fn nine_blobs(seed: u64) -> Sample {
    const GROUPS: [[f64; 2]; 3] = [[0.0, 0.0], [100.0, 0.0], [50.0, 87.0]];
    const OFFSETS: [[f64; 2]; 3] = [[0.0, 0.0], [5.0, 0.0], [2.5, 4.5]];
    let place = |class: usize, _, row: &mut [f64]| {
        row.copy_from_slice(&[0, 1].map(|axis| GROUPS[class / 3][axis] + OFFSETS[class % 3][axis]));
    };
    Sample::new(&[100; 9], 2, 1.0, &mut Random::new(seed), place).expect("the settings are valid")
}

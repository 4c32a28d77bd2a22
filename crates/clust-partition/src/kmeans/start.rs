//! k-means' starting centres, for methods that go on in their own way.

use clust_core::kernel::{Frame, Packed};
use clust_core::{AnyPoints, Control, Error, Random, parallel};

use super::{Init, KMeans, seeding};

impl KMeans {
    /// The centres that a single run on `points` starts from, row by row.
    pub fn starting_centres(
        &self,
        points: AnyPoints<'_>,
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        self.check(points.n_rows(), points.n_columns())?;
        parallel::enter(self.cost(points.n_rows(), points.n_columns()), || {
            let (rows, mut random) = (self.metric.rows(points, control), Random::new(self.seed));
            rows.check_magnitude()?;
            if (0..rows.n_rows()).all(|row| rows.weight(row) == 0.0) {
                return Err(Error::Empty);
            }
            match &self.init {
                Init::PlusPlus => {
                    let packed = Packed::new(&rows, Frame::new(&rows, 0.0), None)?;
                    seeding::plus_plus(&rows, &packed, self.k, &mut random, control)
                }
                Init::Random => Ok(seeding::random(&rows, self.k, &mut random)),
                Init::Centres(given) => Ok(given.clone()),
            }
        })
    }
}

//! How well a dendrogram keeps the dissimilarities that it was built from.

use std::ops::Range;

use super::Dendrogram;
use crate::distance::{Dissimilarity, Source};
use crate::{Control, Error, parallel};

const ROWS: usize = 16;
const TARGETS: usize = 512;

impl Dendrogram {
    /// The correlation, over all pairs of rows, of their dissimilarity with the height at
    /// which they join. It takes quadratic time and linear memory.
    pub fn cophenetic_correlation<'a>(
        &self,
        source: impl Into<Source<'a>>,
        control: &Control,
    ) -> Result<f64, Error> {
        self.correlate(&*source.into(), control)
    }

    fn correlate(&self, source: &dyn Dissimilarity, control: &Control) -> Result<f64, Error> {
        source.check_square()?;
        let n_rows = self.n_rows();
        Error::check_count("rows, as in the dendrogram", n_rows, source.n_rows())?;
        let undefined = |reason: &str| Error::Undefined {
            what: "the cophenetic correlation",
            reason: reason.to_owned(),
        };
        if n_rows < 3 {
            return Err(undefined("it takes at least three rows"));
        }
        // In leaf order, two rows join in the latest merge among the gaps between them.
        let (starts, mut gaps) = (self.starts(), vec![0; n_rows]);
        for (at, merge) in self.merges().iter().enumerate() {
            gaps[starts[merge.right as usize] as usize] = at;
        }
        let sorted = source.select(&self.leaf_order());
        // Sums are taken about one pair and in units of the top, so that none cancels or overflows.
        let origin = [sorted.get(0, n_rows - 1)?, self.height(self.root())];
        let scale = origin[1].max(origin[0]).max(f64::MIN_POSITIVE).recip();
        let band = |rows: Range<usize>| {
            let (mut sums, mut latest) = ([0.0; 5], [0; ROWS]);
            let (rows, mut block): (Vec<usize>, _) = (rows.collect(), vec![0.0; ROWS * TARGETS]);
            for first in (rows[0]..n_rows).step_by(TARGETS) {
                control.check()?;
                let targets = first..n_rows.min(first + TARGETS);
                let block = &mut block[..rows.len() * targets.len()];
                sorted.fill(&rows, targets.clone(), block)?;
                for ((&row, line), latest) in
                    rows.iter().zip(block.chunks(targets.len())).zip(&mut latest)
                {
                    for (target, distance) in targets.clone().zip(line).filter(|pair| pair.0 > row)
                    {
                        *latest = gaps[target].max(*latest);
                        let x = (distance - origin[0]) * scale;
                        let y = (self.merges()[*latest].height - origin[1]) * scale;
                        sums = add(sums, [x, y, x * x, y * y, x * y]);
                    }
                }
            }
            Ok(sums)
        };
        let bands = parallel::enter(n_rows.saturating_mul(n_rows), || {
            parallel::map(parallel::ranges(n_rows, ROWS), band)
        });
        let [x, y, xx, yy, xy] = (bands.into_iter())
            .try_fold([0.0; 5], |total, sums: Result<_, Error>| {
                sums.map(|sums| add(total, sums))
            })?;
        let n_pairs = n_rows as f64 * (n_rows - 1) as f64 / 2.0;
        let spreads = [xx - x * x / n_pairs, yy - y * y / n_pairs];
        if spreads.iter().any(|&spread| spread <= 0.0) {
            return Err(undefined("all pairs are equally far apart, or join at one height"));
        }
        Ok(((xy - x * y / n_pairs) / (spreads[0].sqrt() * spreads[1].sqrt())).clamp(-1.0, 1.0))
    }
}

fn add(a: [f64; 5], b: [f64; 5]) -> [f64; 5] {
    std::array::from_fn(|at| a[at] + b[at])
}

//! The first prototypes.

use std::ops::Range;

use clust_core::distance::Dissimilarity;
use clust_core::table::Table;
use clust_core::{Control, Error, Random};

use super::PrototypeInit;
use super::centres::{Centres, Geometry};
use super::tally::Tally;
use crate::draw::Urn;
use crate::reduce::{approach, first_least};

pub(super) struct Starts<'a> {
    table: &'a Table,
    geometry: &'a Geometry,
    /// The prototype of all rows, which fills the gaps of a start.
    typical: Vec<f64>,
    /// 0 for a row of only gaps, and otherwise 1.
    weights: Vec<f64>,
    control: &'a Control,
}

impl<'a> Starts<'a> {
    pub fn new(
        table: &'a Table,
        geometry: &'a Geometry,
        control: &'a Control,
    ) -> Result<Self, Error> {
        let one = Centres::new(geometry, &vec![0.0; geometry.width()]);
        let typical = Tally::new(one, table, &vec![0; table.n_rows()])?.centres.values();
        let weights =
            table.rows().map(|row| f64::from(row.iter().any(|cell| !cell.is_nan()))).collect();
        Ok(Self { table, geometry, typical, weights, control })
    }

    pub fn draw(
        &self,
        init: &PrototypeInit,
        k: usize,
        random: &mut Random,
    ) -> Result<Centres<'a>, Error> {
        let urn = Urn { n_rows: self.weights.len(), weights: Some(&self.weights) };
        let rows = match init {
            PrototypeInit::Prototypes(values) => return Ok(self.filled(values.iter().copied())),
            PrototypeInit::Cao => self.cao(k)?,
            PrototypeInit::Huang => self.huang(k, random)?,
            PrototypeInit::PlusPlus => urn.spread(self, k, random, self.control)?,
            PrototypeInit::Random => urn.distinct(k, random),
        };
        Ok(self.at_rows(&urn.padded(rows, k)))
    }

    fn filled(&self, values: impl Iterator<Item = f64>) -> Centres<'a> {
        let fill = |(value, &typical): (f64, &f64)| if value.is_nan() { typical } else { value };
        Centres::new(
            self.geometry,
            &values.zip(self.typical.iter().cycle()).map(fill).collect::<Vec<_>>(),
        )
    }

    fn at_rows(&self, rows: &[usize]) -> Centres<'a> {
        self.filled(rows.iter().flat_map(|&row| self.table.row(row)).copied())
    }

    fn costs_at(&self, centre: &Centres<'_>) -> Result<Vec<f64>, Error> {
        Ok(centre.assign(self.table, self.control)?.1)
    }

    /// The densest row, then each time the row with the greatest density times cost.
    fn cao(&self, k: usize) -> Result<Vec<usize>, Error> {
        // Whole counts, so that equal densities are equal to the bit.
        let is_plain = self.geometry.categorical.is_empty();
        let mut densities: Vec<f64> =
            self.weights.iter().map(|weight| weight * f64::from(is_plain)).collect();
        for &at in &self.geometry.categorical {
            let mut counts = vec![0.0; self.table.columns()[at].categories().len()];
            let cells = || self.table.cells(at).enumerate().filter(|(_, code)| !code.is_nan());
            cells().for_each(|(_, code)| counts[code as usize] += 1.0);
            cells().for_each(|(row, code)| densities[row] += counts[code as usize]);
        }
        let mut rows = vec![first_least(densities.iter().map(|density| -density))];
        let mut nearest = vec![f64::INFINITY; densities.len()];
        while rows.len() < k {
            approach(&mut nearest, &self.costs_at(&self.at_rows(&rows[rows.len() - 1..]))?);
            let row =
                first_least(densities.iter().zip(&nearest).map(|(density, cost)| -density * cost));
            if nearest[row] == 0.0 {
                break;
            }
            rows.push(row);
        }
        Ok(rows)
    }

    /// Draws each column's value from a random row, then takes the nearest row unlike those before.
    fn huang(&self, k: usize, random: &mut Random) -> Result<Vec<usize>, Error> {
        let (n, mut rows) = (self.weights.len(), Vec::new());
        let mut nearest = self.weights.clone();
        while rows.len() < k && nearest.iter().any(|&cost| cost > 0.0) {
            let drawn = self
                .filled((0..self.geometry.width()).map(|at| self.table.row(random.below(n))[at]));
            let if_new = |(cost, &near): (f64, &f64)| if near > 0.0 { cost } else { f64::INFINITY };
            let row = first_least(self.costs_at(&drawn)?.into_iter().zip(&nearest).map(if_new));
            approach(&mut nearest, &self.costs_at(&self.at_rows(&[row]))?);
            rows.push(row);
        }
        Ok(rows)
    }
}

/// The targets' costs with the rows as prototypes.
impl Dissimilarity for Starts<'_> {
    fn n_rows(&self) -> usize {
        self.weights.len()
    }

    fn fill(&self, rows: &[usize], targets: Range<usize>, block: &mut [f64]) -> Result<(), Error> {
        let (centres, len) = (self.at_rows(rows), targets.len());
        self.control.level().vectorize(
            #[inline(always)]
            || {
                for (at, target) in self.table.rows().skip(targets.start).take(len).enumerate() {
                    centres.costs(target, |row, cost| block[row * len + at] = cost);
                }
            },
        );
        Ok(())
    }
}

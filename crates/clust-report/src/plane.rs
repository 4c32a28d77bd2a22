//! Rows laid out in two dimensions.

use clust::distance::{Dissimilarity, Metric};
use clust::{AnyPoints, Control, Error};
use clust_core::parallel;
use nalgebra::{DMatrix, DVector};

/// The most columns of which the covariance is decomposed, and the landmarks of a scaling.
const MAX_ORDER: usize = 250;

/// The rows that principal axes are estimated from.
const AXIS_ROWS: usize = 4000;

pub(crate) struct Plane {
    /// The place of each sampled row.
    pub(crate) places: Vec<[f64; 2]>,
    pub(crate) titles: [String; 2],
    /// What the axes are, as the end of a sentence.
    pub(crate) about: String,
    /// How any point is placed, if the layout is a projection.
    pub(crate) projection: Option<Projection>,
}

pub(crate) struct Projection {
    origin: DVector<f64>,
    /// Two rows, one for each axis.
    pub(crate) axes: DMatrix<f64>,
}

impl Projection {
    pub(crate) fn place(&self, point: &[f64]) -> [f64; 2] {
        let place = &self.axes * (DVector::from_column_slice(point) - &self.origin);
        [place[0], place[1]]
    }
}

impl Plane {
    /// Lays out `rows`. `is_linear` asks for a projection however many the columns are.
    pub(crate) fn new(
        source: &dyn Dissimilarity,
        rows: &[usize],
        names: &dyn Fn(usize) -> String,
        is_linear: bool,
        control: &Control,
    ) -> Result<Self, Error> {
        let Some(measured) = source.as_points() else { return Self::scaled(source, rows, control) };
        let (points, width) = (measured.points(), measured.points().n_columns());
        let is_euclidean =
            matches!(measured.metric(), Metric::Euclidean | Metric::SquaredEuclidean);
        if width <= 2 {
            let projection =
                Projection { origin: DVector::zeros(width), axes: DMatrix::identity(2, width) };
            let titles = [names(0), if width == 2 { names(1) } else { String::new() }];
            let mut plane =
                Self::projected(points, rows, projection, titles, "the columns themselves".into());
            if width == 1 {
                let mut random = clust_core::Random::new(0);
                plane.places.iter_mut().for_each(|place| place[1] = random.uniform());
                plane.about = "the column itself, spread upwards at random".into();
            }
            Ok(plane)
        } else if is_linear || (is_euclidean && width <= MAX_ORDER) {
            Ok(Self::principal(points, rows))
        } else {
            Self::scaled(source, rows, control)
        }
    }

    fn projected(
        points: AnyPoints<'_>,
        rows: &[usize],
        projection: Projection,
        titles: [String; 2],
        about: String,
    ) -> Self {
        let places = rows.iter().map(|&row| projection.place(&points.gather([row]))).collect();
        Self { places, titles, about, projection: Some(projection) }
    }

    fn principal(points: AnyPoints<'_>, rows: &[usize]) -> Self {
        let width = points.n_columns();
        let n_rows = if width > MAX_ORDER { MAX_ORDER } else { AXIS_ROWS };
        let values = points.gather(rows.iter().copied().step_by(rows.len().div_ceil(n_rows)));
        let mut sample = DMatrix::from_vec(width, values.len() / width, values);
        let origin = sample.column_mean();
        sample.column_iter_mut().for_each(|mut point| point -= &origin);
        sample /= sample.amax().max(f64::MIN_POSITIVE);
        // With more columns than rows, the rows' products have the same leading values.
        let (mut axes, variances) = if width > MAX_ORDER {
            let (mixes, variances) = leading(sample.tr_mul(&sample));
            (mixes * sample.transpose(), variances)
        } else {
            leading(&sample * sample.transpose())
        };
        axes.row_iter_mut().for_each(|mut axis| axis /= axis.norm().max(f64::MIN_POSITIVE));
        let shares = variances
            .map(|variance| 100.0 * variance / sample.norm_squared().max(f64::MIN_POSITIVE));
        let titles = [0, 1].map(|at| {
            format!("principal component {} ({:.0}% of the variance)", at + 1, shares[at])
        });
        let about = format!(
            "the first two principal components of {width} columns, so clusters that overlap here may lie apart"
        );
        Self::projected(points, rows, Projection { origin, axes }, titles, about)
    }

    /// Classical scaling of some landmarks, against which the other rows are placed
    /// (de Silva and Tenenbaum, 2004).
    fn scaled(
        source: &dyn Dissimilarity,
        rows: &[usize],
        control: &Control,
    ) -> Result<Self, Error> {
        let landmarks = rows.iter().step_by(rows.len().div_ceil(MAX_ORDER));
        let order: Vec<usize> = landmarks.chain(rows).copied().collect();
        let (sorted, n_marks) = (source.select(&order), order.len() - rows.len());
        let to_landmarks = |rows: std::ops::Range<usize>| {
            let mut block = DMatrix::zeros(n_marks, rows.len());
            control.check()?;
            sorted.fill(&rows.collect::<Vec<_>>(), 0..n_marks, block.as_mut_slice()).map(|()| block)
        };
        let among = to_landmarks(0..n_marks)?;
        let unit = if among.amax() > 0.0 { among.amax() } else { 1.0 };
        let squares = among.map(|distance| (distance / unit).powi(2));
        let (means, grand) = (squares.column_mean(), squares.mean());
        let products = DMatrix::from_fn(n_marks, n_marks, |a, b| {
            (means[a] + means[b] - grand - squares[(a, b)]) / 2.0
        });
        let (axes, values) = leading(products);
        let factors =
            values.map(|value| if value > 1e-9 { -0.5 * unit / value.sqrt() } else { 0.0 });
        let bands = parallel::map(parallel::ranges(rows.len(), 64), |band| {
            let block = to_landmarks(n_marks + band.start..n_marks + band.end)?;
            let place = |line: DVector<f64>| {
                let place = &axes * (line.map(|distance| (distance / unit).powi(2)) - &means);
                [place[0] * factors[0], place[1] * factors[1]]
            };
            Ok(block.column_iter().map(|line| place(line.into_owned())).collect::<Vec<_>>())
        });
        Ok(Self {
            places: bands.into_iter().collect::<Result<Vec<_>, Error>>()?.concat(),
            titles: [1, 2].map(|number| format!("scaling axis {number}")),
            about: "two axes that keep the dissimilarities as well as they can (classical scaling)"
                .into(),
            projection: None,
        })
    }
}

/// The two greatest eigenvalues of a symmetric matrix, and their vectors as rows.
fn leading(matrix: DMatrix<f64>) -> (DMatrix<f64>, [f64; 2]) {
    let (mut axes, mut values) = (DMatrix::zeros(2, matrix.nrows()), [0.0; 2]);
    let Some(eigen) = matrix.try_symmetric_eigen(f64::EPSILON, 100_000) else {
        return (axes, values);
    };
    let mut order: Vec<usize> = (0..eigen.eigenvalues.len()).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    for (axis, &at) in order.iter().take(2).enumerate() {
        let vector = eigen.eigenvectors.column(at);
        axes.set_row(axis, &(vector * vector[vector.iamax()].signum()).transpose());
        values[axis] = eigen.eigenvalues[at].max(0.0);
    }
    (axes, values)
}

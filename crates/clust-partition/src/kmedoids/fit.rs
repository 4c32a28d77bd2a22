//! A whole fit: the rows to search among, a start, and the search.

use clust_core::distance::{Dissimilarity, Precomputed};
use clust_core::{Control, Error, Exemplars, Random, memory, parallel};

use super::alternate::alternate;
use super::problem::{Assignment, Problem, Solution};
use super::swap::Swaps;
use super::{KMedoids, KMedoidsModel, MedoidAlgorithm, MedoidInit, starts};

/// Up to this many columns, computing a distance again is about as quick as storing it.
const CHEAP_COLUMNS: usize = 96;
/// The most dissimilarities that are stored: 4 GB.
const MAX_STORED: usize = 1 << 29;
/// The fewest rows that FasterPAM's start looks at.
const START_ROWS: usize = 512;

pub(super) fn fit(
    params: &KMedoids,
    source: &dyn Dissimilarity,
    control: &Control,
) -> Result<KMedoidsModel, Error> {
    source.check_square()?;
    params.check(source.n_rows())?;
    let points = source.as_points().map(|source| source.points());
    let weights =
        points.and_then(|points| points.weights()).or_else(|| source.as_sparse()?.rows().weights());
    let weights = weights.map_or_else(|| vec![1.0; source.n_rows()], <[f64]>::to_vec);
    let is_cheap = source.is_stored()
        || source.as_gower().is_some()
        || points.is_some_and(|points| points.n_columns() <= CHEAP_COLUMNS);
    let cost = params.cost(source.n_rows(), points.map_or(8, |points| points.n_columns()));
    let search = Search { params, is_cheap };
    let problem = Problem { source, weights: &weights, control };
    let (solution, assignment) = parallel::enter(cost, || search.over_samples(problem))?;

    let (k, Assignment { labels, cost, n_repeated }) = (params.k, assignment);
    Ok(KMedoidsModel {
        medoids: Exemplars::new(source, solution.medoids, (0..k as i32).collect()),
        cost,
        n_iter: solution.outcome.n_iter,
        warnings: solution.outcome.warnings(k, n_repeated),
        labels,
    })
}

struct Search<'a> {
    params: &'a KMedoids,
    is_cheap: bool,
}

impl Search<'_> {
    /// Without sampling, the one sample is every row that counts.
    fn over_samples(&self, problem: Problem<'_>) -> Result<(Solution, Assignment), Error> {
        let (params, mut random) = (self.params, Random::new(self.params.seed));
        let counted: Vec<usize> =
            (0..problem.n_rows()).filter(|&row| problem.weights[row] > 0.0).collect();
        crate::checks::clusters(params.k, counted.len())?;
        let sample = params.sample.filter(|&size| size < counted.len());
        let given = if let MedoidInit::Rows(rows) = &params.init { &rows[..] } else { &[] };
        let mut best: Option<(Solution, Assignment)> = None;
        for _ in 0..sample.map_or(1, |_| params.n_samples) {
            let mut rows = match sample {
                Some(size) => {
                    random.distinct(size, counted.len()).iter().map(|&at| counted[at]).collect()
                }
                None => counted.clone(),
            };
            rows.extend(given.iter().chain(best.iter().flat_map(|best| &best.0.medoids)));
            rows.sort_unstable();
            rows.dedup();
            let given = given.iter().map(|row| rows.partition_point(|other| other < row)).collect();
            let mut solution = match rows.len() == problem.n_rows() {
                true => self.run(problem, given, &mut random)?,
                false => problem.among(&rows, |sample| self.run(sample, given, &mut random))?,
            };
            solution.medoids.iter_mut().for_each(|medoid| *medoid = rows[*medoid]);
            let assignment = problem.assign(&solution.medoids)?;
            best =
                best.filter(|best| best.1.cost <= assignment.cost).or(Some((solution, assignment)));
        }
        Ok(best.expect("n_samples was checked to be at least 1"))
    }

    fn run(
        &self,
        problem: Problem<'_>,
        given: Vec<usize>,
        random: &mut Random,
    ) -> Result<Solution, Error> {
        let stored = if self.is_cheap { None } else { store(problem)? };
        let stored = stored.as_deref().map(Precomputed::condensed).transpose()?;
        let source = stored.as_ref().map_or(problem.source, |stored| stored);
        let problem = Problem { source, ..problem };

        let KMedoids { k, algorithm, .. } = *self.params;
        let start_rows = START_ROWS.max(10 * k);
        let medoids = match (&self.params.init, algorithm) {
            (MedoidInit::Rows(_), _) => given,
            (MedoidInit::Random, _) => random.distinct(k, problem.n_rows()),
            (MedoidInit::Auto, MedoidAlgorithm::ParkJun) => starts::park_jun(problem, k)?,
            (MedoidInit::Auto, MedoidAlgorithm::Sd) => starts::sd(problem, k)?,
            (MedoidInit::Auto, MedoidAlgorithm::FasterPam) if problem.n_rows() > start_rows => {
                let rows = random.distinct(start_rows, problem.n_rows());
                let build = |sample: Problem<'_>| starts::build(sample, k);
                problem.among(&rows, build)?.into_iter().map(|at| rows[at]).collect()
            }
            _ => starts::build(problem, k)?,
        };
        match algorithm {
            MedoidAlgorithm::FasterPam => {
                Swaps::new(problem, medoids)?.eagerly(self.params.passes())
            }
            MedoidAlgorithm::Pam => Swaps::new(problem, medoids)?.steeply(self.params.passes()),
            _ => alternate(problem, medoids, self.params.passes()),
        }
    }
}

/// The upper triangle, row by row, if there is room for it twice over.
fn store(problem: Problem<'_>) -> Result<Option<Vec<f64>>, Error> {
    const BAND: usize = 64;
    let n = problem.n_rows();
    let len = n * (n - 1) / 2;
    if !(1..=MAX_STORED).contains(&len) || !memory::is_available(16 * len as u128) {
        return Ok(None);
    }
    // The search only adds distances up, and labels are given by the source itself.
    let all: Vec<usize> = (0..n).collect();
    let quick = problem.source.as_points().map(|points| points.select_for_sums(&all));
    let source = quick.as_ref().map_or(problem.source, |quick| quick);
    let mut values = vec![0.0; len];
    let mut rest = &mut values[..];
    let bands = parallel::ranges(n, BAND).map(|rows| {
        let len = rows.clone().map(|row| n - 1 - row).sum();
        (rows.collect::<Vec<usize>>(), rest.split_off_mut(..len).expect("the lengths add up"))
    });
    let job = |block: &mut Vec<f64>, (rows, mut out): (Vec<usize>, &mut [f64])| {
        problem.control.report("distances", rows[0], n)?;
        block.resize(rows.len() * (n - rows[0]), 0.0);
        source.fill(&rows, rows[0]..n, block)?;
        for (at, line) in block.chunks(n - rows[0]).enumerate() {
            let line = &line[at + 1..];
            out.split_off_mut(..line.len()).expect("the lengths add up").copy_from_slice(line);
        }
        Ok(())
    };
    parallel::map_with(bands, Vec::new, job).into_iter().collect::<Result<(), Error>>()?;
    Ok(Some(values))
}

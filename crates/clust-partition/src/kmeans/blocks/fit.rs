//! The work that is done between steps.

use clust_core::kernel::{ClusterSums, check_magnitude};
use clust_core::{Control, Error, Points, Random};

use super::statistics::{Answer, Pick, Survey, foreign};
use super::step::Task;
use super::{Engine, Step};
use crate::kmeans::Run;
use crate::kmeans::fit::choose;
use crate::kmeans::lloyd::{Iterate, Stop, move_to_means};
use crate::space::no_direction;
use crate::{Init, KMeans, KMeansMetric, KMeansModel};

/// The draws of k-means||, of which the first is by weight alone.
const ROUNDS: usize = 4;
const ROWS_PER_CLUSTER: usize = 2;
const LEAST_ROWS: usize = 32;

impl KMeans {
    /// Fits rows that an `engine` holds [in blocks](super). The model has no labels.
    pub fn fit_blocks(&self, engine: Engine<'_>, control: &Control) -> Result<KMeansModel, Error> {
        let blocks = Blocks::new(self, engine)?;
        let plain = |seed, progress: &Control| blocks.run(seed, progress);
        let run = choose(self, false, &plain, &|| plain(self.seed, control), control)?;
        Ok(KMeansModel::unlabelled(self.metric, blocks.width(), blocks.survey.n_zero_rows, run))
    }

    /// The centres that a single run of [`Self::fit_blocks`] starts from, row by row.
    pub fn starting_centres_of_blocks(
        &self,
        engine: Engine<'_>,
        control: &Control,
    ) -> Result<Vec<f64>, Error> {
        Blocks::new(self, engine)?.start(self.seed, control)
    }
}

/// The numbers of rows and columns, if centres can be fitted to the blocks.
pub fn shape(engine: Engine<'_>) -> Result<(usize, usize), Error> {
    survey(KMeansMetric::Euclidean, engine).map(|survey| (survey.n_rows, survey.mean.len()))
}

fn survey(metric: KMeansMetric, engine: Engine<'_>) -> Result<Survey, Error> {
    let step =
        Step { metric, magnitude: 0.0, centres: Vec::new(), remaining: 0, task: Task::Survey };
    let Answer::Survey(survey) = engine(&step)?.0 else { return Err(foreign()) };
    check_magnitude(survey.magnitude)?;
    match (survey.has_weight, survey.n_zero_rows) {
        (true, _) => Ok(survey),
        (false, 0) => Err(Error::weightless()),
        (false, _) => Err(no_direction()),
    }
}

struct Blocks<'a> {
    params: &'a KMeans,
    engine: Engine<'a>,
    survey: Survey,
    magnitude: f64,
}

impl<'a> Blocks<'a> {
    fn new(params: &'a KMeans, engine: Engine<'a>) -> Result<Self, Error> {
        let survey = survey(params.metric, engine)?;
        let given = params.check(survey.n_rows, survey.mean.len())?;
        let magnitude =
            if params.metric == KMeansMetric::Cosine { 1.0 } else { survey.magnitude.max(given) };
        Ok(Self { params, engine, survey, magnitude })
    }

    fn width(&self) -> usize {
        self.survey.mean.len()
    }

    fn ask(&self, task: Task, centres: &[f64], remaining: usize) -> Result<Answer, Error> {
        let (metric, magnitude) = (self.params.metric, self.magnitude);
        Ok((self.engine)(&Step { metric, magnitude, centres: centres.to_vec(), remaining, task })?
            .0)
    }

    fn picks(&self, task: Task, centres: &[f64]) -> Result<Vec<Pick>, Error> {
        match self.ask(task, centres, 1)? {
            Answer::Picks { picks, .. } => Ok(picks),
            _ => Err(foreign()),
        }
    }

    fn sums(
        &self,
        loans: Vec<(usize, usize)>,
        centres: &[f64],
        remaining: usize,
    ) -> Result<ClusterSums, Error> {
        match self.ask(Task::Sums { loans }, centres, remaining)? {
            Answer::Sums(sums) if sums.has_shape(centres.len() / self.width(), self.width()) => {
                Ok(sums)
            }
            _ => Err(foreign()),
        }
    }

    /// At least k rows, which repeat if too few count.
    fn draw(
        &self,
        rounds: usize,
        count: usize,
        seed: u64,
        progress: &Control,
    ) -> Result<Vec<f64>, Error> {
        let (mut drawn, mut random) = (Vec::new(), Random::new(seed));
        for round in 0..rounds {
            progress.report("seeding", round, rounds)?;
            let picks = self.picks(Task::Draw { count, seed: random.seed() }, &drawn)?;
            drawn.extend(picks.into_iter().flat_map(|pick| pick.values));
        }
        let len = drawn.len().max(self.params.k * self.width());
        Ok(drawn.into_iter().cycle().take(len).collect())
    }

    fn start(&self, seed: u64, progress: &Control) -> Result<Vec<f64>, Error> {
        let KMeans { k, n_init, metric, .. } = *self.params;
        let count = match &self.params.init {
            Init::Centres(given) => return self.params.given(given, self.width()),
            Init::Random => return self.draw(1, k, seed, progress),
            Init::PlusPlus => LEAST_ROWS.max(ROWS_PER_CLUSTER * k),
        };
        // Each drawn row gives way to the mean of the rows that are nearest to it.
        let mut means = self.draw(ROUNDS, count, seed, progress)?;
        let sums = self.sums(Vec::new(), &means, 1)?;
        sums.write_means(progress.level(), &mut means);
        let mut weights: Vec<f64> =
            (0..means.len() / self.width()).map(|at| sums.weight(at)).collect();
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        let method = KMeans { n_init: n_init.map(|_| 1), metric, seed, ..KMeans::new(k) };
        let points = Points::new(&means, self.width())?.weighted(&weights)?;
        Ok(method.fit_with(points, &progress.silent())?.centres)
    }

    fn run(&self, seed: u64, progress: &Control) -> Result<Run, Error> {
        let KMeans { max_iter, tol, .. } = *self.params;
        let variance = self.survey.squares / self.survey.n_rows as f64 / self.width() as f64;
        let centres = self.start(seed, progress)?;
        let sums = self.sums(Vec::new(), &centres, max_iter)?;
        let mut lloyd = Spread { blocks: self, control: progress, centres, sums };
        let outcome = lloyd.run(Stop { max_iter, shift: tol * variance, gain: -1.0 }, progress)?;
        let Answer::Sse(sse) = self.ask(Task::Sse, &lloyd.centres, 1)? else {
            return Err(foreign());
        };
        let n_empty = lloyd.empty_clusters().len();
        Ok(Run { centres: lloyd.centres, labels: Vec::new(), sse, outcome, n_empty })
    }
}

/// Lloyd's iteration, spread over blocks.
struct Spread<'a> {
    blocks: &'a Blocks<'a>,
    control: &'a Control,
    centres: Vec<f64>,
    sums: ClusterSums,
}

impl Spread<'_> {
    /// The centres that `sums` give, and how they differ from the present ones.
    fn means(&self, sums: &ClusterSums) -> (Vec<f64>, (f64, f64)) {
        let (mut means, is_unit) =
            (self.centres.clone(), self.blocks.params.metric == KMeansMetric::Cosine);
        let change =
            move_to_means(sums, &mut means, self.blocks.width(), is_unit, self.control.level());
        (means, change)
    }
}

impl Iterate for Spread<'_> {
    fn update(&mut self) -> Result<(f64, f64), Error> {
        let empty = self.empty_clusters();
        let (means, change) = if empty.is_empty() {
            self.means(&self.sums)
        } else {
            let farthest =
                self.blocks.picks(Task::Farthest { count: empty.len() }, &self.centres)?;
            let loans = farthest.iter().map(|pick| pick.row).zip(empty).collect();
            self.means(&self.blocks.sums(loans, &self.centres, 1)?)
        };
        self.centres = means;
        Ok(change)
    }

    fn follow(&mut self, remaining: usize) -> Result<bool, Error> {
        self.sums = self.blocks.sums(Vec::new(), &self.centres, remaining)?;
        // Blocks need not remember labels, so moves are told by the means.
        Ok(self.means(&self.sums).0 != self.centres)
    }

    fn empty_clusters(&self) -> Vec<usize> {
        self.sums.empty_clusters()
    }
}

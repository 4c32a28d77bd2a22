//! The sections about one clustering.

use clust::distance::Source;
use clust::metrics::Scorer;
use clust::table::Table;
use clust::{Control, Data, Error, Model};

use crate::plot::{Axis, Plot, Ticks, WIDE};
use crate::scene::Scene;
use crate::scores::{self, SILHOUETTE_ROWS};
use crate::text::{count, whole};
use crate::{Figure, Report, Score, pictures, profile};

/// The most clusters that are described.
const LISTED_CLUSTERS: usize = 300;

/// A clustering, with whatever else is known about it.
#[derive(Clone)]
pub struct Subject<'a> {
    pub(crate) data: Data<'a>,
    pub(crate) labels: &'a [i32],
    pub(crate) model: Option<&'a Model>,
    pub(crate) table: Option<&'a Table>,
    pub(crate) truth: Option<&'a [i32]>,
    pub(crate) scores: Vec<Score>,
    pub(crate) row_name: Option<&'a (dyn Fn(usize) -> String + 'a)>,
}

impl<'a> Subject<'a> {
    /// The data as the method saw it, and each row's cluster: from 0, or -1 for noise.
    pub fn new(data: impl Into<Data<'a>>, labels: &'a [i32]) -> Self {
        let data = data.into();
        let (table, scores) = (data.table().ok(), Vec::new());
        Self { data, labels, model: None, table, truth: None, scores, row_name: None }
    }

    /// The model that was fitted on this data, which adds its method's own picture.
    #[must_use]
    pub fn model(self, model: &'a Model) -> Self {
        Self { model: Some(model), ..self }
    }

    /// The same rows before any scaling, so that clusters are described in their names and units.
    #[must_use]
    pub fn table(self, table: &'a Table) -> Self {
        Self { table: Some(table), ..self }
    }

    /// Each row's true class, or a negative number where it is unknown.
    #[must_use]
    pub fn truth(self, truth: &'a [i32]) -> Self {
        Self { truth: Some(truth), ..self }
    }

    /// Scores to show before those that the report takes itself.
    #[must_use]
    pub fn scores(self, scores: Vec<Score>) -> Self {
        Self { scores, ..self }
    }

    /// What to call each row, where a small dendrogram has room.
    #[must_use]
    pub fn row_names(self, name: &'a (dyn Fn(usize) -> String + 'a)) -> Self {
        Self { row_name: Some(name), ..self }
    }

    /// The title of an axis that shows a column as the method saw it.
    pub(crate) fn column_name(&self, at: usize) -> String {
        let Some(table) = self.table.filter(|table| at < table.columns().len()) else {
            return format!("column_{}", at + 1);
        };
        let is_same = |row: usize| {
            self.data
                .points()
                .is_ok_and(|points| points.gather([row])[at] as f32 == table.row(row)[at] as f32)
        };
        let is_as_given = (0..table.n_rows().min(20)).all(is_same);
        format!("{}{}", table.columns()[at].name(), if is_as_given { "" } else { " (scaled)" })
    }

    fn check(&self) -> Result<(), Error> {
        let n_rows = self.data.n_rows();
        let lens =
            [Some(self.labels.len()), self.table.map(Table::n_rows), self.truth.map(<[i32]>::len)];
        lens.into_iter()
            .flatten()
            .try_for_each(|len| Error::check_count("rows, as in the data", n_rows, len))?;
        if let Some(label) =
            self.labels.iter().find(|&&label| label < -1 || i64::from(label) > n_rows as i64)
        {
            return Err(Error::parameter("a label", label, "from -1 to the number of rows"));
        }
        if let Some((model, points)) = self.model.zip(self.data.points().ok()) {
            Error::check_count("columns, as in the model", model.n_columns(), points.n_columns())?;
        }
        Ok(())
    }
}

impl Report {
    /// Adds the scatter plot, the clusters' traits, the method's picture, silhouettes and scores.
    pub fn clustering(mut self, subject: &Subject<'_>, control: &Control) -> Result<Self, Error> {
        subject.check()?;
        let (source, control) = (Source::from(subject.data), &control.silent());
        source.check_square()?;
        let scene = Scene::new(subject, &*source, control)?;
        let (n_rows, n_members) = (subject.labels.len(), scene.sizes.iter().sum::<usize>());
        let n_clusters = scene.sizes.iter().filter(|&&size| size > 0).count();
        let noise = if n_members < n_rows {
            format!(", {} of them noise", whole(n_rows - n_members))
        } else {
            String::new()
        };
        self.element(
            "h2",
            &format!("{} in {}{noise}", count(n_clusters, "cluster"), count(n_rows, "row")),
        );
        self.figure(scene.scatter());

        let silhouettes = silhouettes(&scene)?;
        if n_clusters > 0 {
            self.clusters(&scene, &silhouettes)?;
        }
        if let Some((title, figure)) = pictures::draw(&scene)? {
            self.element("h2", title);
            self.figure(figure);
        }
        if !silhouettes.is_empty() {
            self.element("h2", "Silhouettes");
            self.figure(silhouette_plot(&scene, &silhouettes, n_members));
        }
        scores::add(&mut self, &scene)?;
        Ok(self)
    }

    fn clusters(&mut self, scene: &Scene<'_>, silhouettes: &[(i32, f64)]) -> Result<(), Error> {
        let Scene { subject, sizes, .. } = scene;
        let mut listed: Vec<usize> = (0..sizes.len()).filter(|&at| sizes[at] > 0).collect();
        listed.sort_by_key(|&at| std::cmp::Reverse(sizes[at]));
        let n_unlisted = listed.split_off(listed.len().min(LISTED_CLUSTERS)).len();
        listed.sort_unstable();
        let points = subject.data.points().ok();
        let numbered =
            points.filter(|_| subject.table.is_none()).map(Table::from_points).transpose()?;
        let weights = points.and_then(|points| points.weights());
        let traits = (subject.table.or(numbered.as_ref()))
            .map(|table| profile::traits(table, subject.labels, weights, &listed));

        let last = if traits.is_some() { "what sets it apart" } else { "" };
        let mut rows =
            vec![["cluster", "rows", "share", "silhouette", last].map(String::from).to_vec()];
        for (nth, &label) in listed.iter().enumerate() {
            let own: Vec<f64> = silhouettes
                .iter()
                .filter(|pair| pair.0 == label as i32)
                .map(|pair| pair.1)
                .collect();
            rows.push(vec![
                format!("{}{label}", scene.style(label as i32).swatch()),
                whole(sizes[label]),
                format!("{:.1}%", 100.0 * sizes[label] as f64 / subject.labels.len() as f64),
                if own.is_empty() {
                    String::new()
                } else {
                    format!("{:.2}", own.iter().sum::<f64>() / own.len() as f64)
                },
                traits.as_ref().map(|traits| traits[nth].clone()).unwrap_or_default(),
            ]);
        }
        self.element("h2", "The clusters");
        self.table(&rows, |at| (1..4).contains(&at));
        if traits.is_some() {
            self.aside("Means and shares are of all rows, in the columns' own units, with the most unusual first.");
        }
        if n_unlisted > 0 {
            self.aside(&format!("{} not listed.", count(n_unlisted, "smaller cluster")));
        }
        Ok(())
    }
}

/// The label and silhouette of some clustered rows, by label and then from the highest.
fn silhouettes(scene: &Scene<'_>) -> Result<Vec<(i32, f64)>, Error> {
    let rows = scene.sample(SILHOUETTE_ROWS);
    let labels: Vec<i32> = rows.iter().map(|&row| scene.subject.labels[row]).collect();
    let values =
        match Scorer::new(&*scene.source.select(&rows)).control(scene.control).silhouettes(&labels)
        {
            Err(Error::Undefined { .. }) => Vec::new(),
            values => values?,
        };
    let mut pairs: Vec<(i32, f64)> =
        labels.into_iter().zip(values).filter_map(|(label, value)| Some((label, value?))).collect();
    pairs.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    Ok(pairs)
}

fn silhouette_plot(scene: &Scene<'_>, silhouettes: &[(i32, f64)], n_members: usize) -> Figure {
    let (len, least) =
        (silhouettes.len() as f64, silhouettes.iter().fold(0.0, |least, pair| pair.1.min(least)));
    let x = Axis::new("rows, cluster by cluster", [0.0, len]).ticks(Ticks::None);
    let (mut plot, mut start) = (Plot::new(WIDE, x, Axis::new("silhouette", [least, 1.0])), 0.0);
    for cluster in silhouettes.chunk_by(|a, b| a.0 == b.0) {
        let end = start + cluster.len() as f64;
        let tops = cluster
            .iter()
            .zip(0..)
            .flat_map(|(pair, nth)| [0.0, 1.0].map(|side| [start + f64::from(nth) + side, pair.1]));
        plot.area(tops.chain([[end, 0.0], [start, 0.0]]), scene.style(cluster[0].0).colour);
        if (end - start) / len > 0.025 {
            plot.label(
                [start.midpoint(end), least],
                [0.0, 12.0],
                "middle",
                &cluster[0].0.to_string(),
            );
        }
        start = end;
    }
    let sample = if silhouettes.len() < n_members {
        format!(" Taken among {} rows.", whole(silhouettes.len()))
    } else {
        String::new()
    };
    let reading = "Each row is a bar. Near 1 it sits well inside its cluster; below 0 it is nearer to another.";
    plot.finish("silhouettes", format!("{reading}{sample}"))
}

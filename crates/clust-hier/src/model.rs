//! A tree with a cut, and what the three methods share in making one.

use clust_core::distance::Dissimilarity;
use clust_core::kernel::check_magnitude;
use clust_core::{Control, Data, Error, Exemplars, Warning};
use serde::{Deserialize, Serialize};

use crate::{Dendrogram, Linkage};

/// The result of a hierarchical method. A new row joins its nearest training row's cluster.
///
/// Saving keeps the training rows and their labels, but not the dendrogram.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hierarchy {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) linkage: Option<Linkage>,
    exemplars: Exemplars,
    #[serde(skip)]
    dendrogram: Option<Dendrogram>,
}

impl Hierarchy {
    pub(crate) fn new(
        source: &dyn Dissimilarity,
        labels: Vec<i32>,
        dendrogram: Option<Dendrogram>,
    ) -> Self {
        Self { linkage: None, exemplars: Exemplars::all(source, labels), dendrogram }
    }

    /// Each training row's cluster. Clusters are numbered in the order of their first rows.
    pub fn labels(&self) -> &[i32] {
        self.exemplars.labels()
    }

    /// The number of clusters.
    pub fn n_clusters(&self) -> usize {
        self.exemplars.n_clusters()
    }

    /// The length of a new row: its columns, or its distances to the training rows.
    pub fn n_columns(&self) -> usize {
        self.exemplars.n_columns()
    }

    /// Always empty: these methods neither iterate nor fall short of k.
    pub fn warnings(&self) -> &[Warning] {
        &[]
    }

    /// The linkage, if AGNES built the tree.
    pub fn linkage(&self) -> Option<Linkage> {
        self.linkage
    }

    /// The training rows that it keeps.
    pub fn exemplars(&self) -> &Exemplars {
        &self.exemplars
    }

    /// The whole tree, unless the model was loaded or DIANA [stopped](crate::Diana::stop) early.
    pub fn dendrogram(&self) -> Option<&Dendrogram> {
        self.dendrogram.as_ref()
    }

    /// The labels at another number of clusters.
    pub fn cut(&self, k: usize) -> Result<Vec<i32>, Error> {
        let reason = "the model was loaded or stopped early, so it has no tree; fit again".into();
        self.dendrogram().ok_or(Error::Undefined { what: "another cut", reason })?.cut(k)
    }

    /// Labels new rows.
    pub fn predict<'a>(&self, data: impl Into<Data<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(data, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    pub fn predict_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        self.exemplars.predict(data.into(), control)
    }
}

/// Fails for a source that no tree can be built on.
pub(crate) fn check_source(source: &dyn Dissimilarity, control: &Control) -> Result<(), Error> {
    control.check()?;
    source.check_square()?;
    let Some(source) = source.as_points() else { return Ok(()) };
    if source.points().weights().is_some() {
        return Err(Error::parameter("each row", "weighted", "unweighted in a hierarchy"));
    }
    check_magnitude(source.points().magnitude())
}

/// Where a tree is cut: at a height if there is one, and else into k clusters.
#[derive(Clone, Copy)]
pub(crate) struct Cut {
    pub(crate) k: usize,
    pub(crate) height: Option<f64>,
}

impl Cut {
    pub(crate) fn check(self, source: &dyn Dissimilarity) -> Result<(), Error> {
        match (self.height, self.k, source.n_rows()) {
            (Some(height), ..) if height.is_nan() || height < 0.0 => {
                Err(Error::parameter("height", height, "0 or more"))
            }
            (None, 0, _) => Err(Error::parameter("k", 0, "at least 1")),
            (None, k, n_rows) if k > n_rows && n_rows > 0 => Err(Error::TooFewRows { k, n_rows }),
            _ => Ok(()),
        }
    }

    pub(crate) fn apply(
        self,
        source: &dyn Dissimilarity,
        tree: Dendrogram,
    ) -> Result<Hierarchy, Error> {
        let labels = self.height.map_or_else(|| tree.cut(self.k), |height| tree.cut_at(height))?;
        Ok(Hierarchy::new(source, labels, Some(tree)))
    }
}

/// The public functions of a method that has `k`, `height`, `build` and `build_and_cut`.
macro_rules! hierarchical {
    ($method:ident) => {
        impl $method {
            /// Cuts the tree into `k` clusters; 2 by default.
            #[must_use]
            pub fn k(self, k: usize) -> Self {
                Self { k, height: None, ..self }
            }

            /// Cuts the tree at a height instead. A merge exactly there is made.
            #[must_use]
            pub fn height(self, height: f64) -> Self {
                Self { height: Some(height), ..self }
            }

            /// Builds the tree and cuts it.
            pub fn fit<'a>(&self, source: impl Into<Source<'a>>) -> Result<Hierarchy, Error> {
                self.fit_with(source, &Control::new())
            }

            /// As [`Self::fit`], with progress and cancellation.
            pub fn fit_with<'a>(
                &self,
                source: impl Into<Source<'a>>,
                control: &Control,
            ) -> Result<Hierarchy, Error> {
                let (source, cut) = (source.into(), Cut { k: self.k, height: self.height });
                cut.check(&*source)?;
                self.build_and_cut(&*source, cut, control)
            }

            /// The whole tree alone, with no cut and no copy of the rows.
            pub fn tree<'a>(
                &self,
                source: impl Into<Source<'a>>,
                control: &Control,
            ) -> Result<Dendrogram, Error> {
                self.build(&*source.into(), control)
            }

            /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
            pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
                n_rows.saturating_mul(n_rows).saturating_mul(n_columns / 4 + 2)
            }
        }
    };
}
pub(crate) use hierarchical;

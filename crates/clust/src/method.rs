//! Any method's settings, and any kind of input.

use serde::{Deserialize, Serialize};

use crate::{AnyPoints, Control, Error, Model, Points};

/// What a [`Method`] is fitted on, or a [`Model`] labels.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Data<'a> {
    /// Rows of numbers.
    Points(AnyPoints<'a>),
}

impl<'a> From<AnyPoints<'a>> for Data<'a> {
    fn from(points: AnyPoints<'a>) -> Self {
        Self::Points(points)
    }
}

impl<'a, T> From<Points<'a, T>> for Data<'a> {
    fn from(points: Points<'a, T>) -> Self {
        Self::Points(points.into())
    }
}

/// The settings of any method. In JSON, `method` names it and settings left out are defaults.
///
/// ```
/// let method: clust::Method = serde_json::from_str(r#"{"method": "kmeans", "k": 3}"#)?;
/// assert_eq!(method, clust::KMeans::new(3).into());
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Method {
    /// k-means.
    #[cfg(feature = "partition")]
    KMeans(crate::KMeans),
}

impl Method {
    /// Clusters `data`.
    pub fn fit<'a>(&self, data: impl Into<Data<'a>>) -> Result<Model, Error> {
        self.fit_with(data, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    #[cfg_attr(not(feature = "partition"), allow(unused_variables))]
    pub fn fit_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Model, Error> {
        let Data::Points(points) = data.into();
        match *self {
            #[cfg(feature = "partition")]
            Self::KMeans(ref method) => method.fit_with(points, control).map(Model::KMeans),
        }
    }

    /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
    #[cfg_attr(not(feature = "partition"), allow(unused_variables))]
    pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
        match *self {
            #[cfg(feature = "partition")]
            Self::KMeans(ref method) => method.cost(n_rows, n_columns),
        }
    }
}

#[cfg(feature = "partition")]
impl From<crate::KMeans> for Method {
    fn from(method: crate::KMeans) -> Self {
        Self::KMeans(method)
    }
}

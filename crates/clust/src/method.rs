//! Any method's settings.

use crate::distance::{Metric, PointDistances};
use crate::sparse::SparseDistances;
use crate::{Control, Data, Error, Method, Model};

/// Declares [`Method`] and what is the same for every variant.
macro_rules! methods {
    ($($(#[$doc:meta])* $feature:literal $name:ident: $input:ident $(, k = $k:ident)?;)*) => {
        /// The settings of any method. In JSON, `method` names it and settings left out are defaults.
        ///
        /// ```
        /// let method: clust::Method = serde_json::from_str(r#"{"method": "kmeans", "k": 3}"#)?;
        /// assert_eq!(method, clust::KMeans::new(3).into());
        /// # Ok::<(), serde_json::Error>(())
        /// ```
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(tag = "method", rename_all = "lowercase")]
        #[non_exhaustive]
        pub enum Method {
            $($(#[$doc])* #[cfg(feature = $feature)] $name($crate::$name),)*
        }

        #[allow(unused_variables, reason = "features may leave no variant that uses them")]
        impl Method {
            pub(crate) fn fit_any(
                &self,
                data: $crate::Data<'_>,
                control: &$crate::Control,
            ) -> Result<Model, $crate::Error> {
                match *self {$(
                    #[cfg(feature = $feature)]
                    Self::$name(ref method) => {
                        let input = $crate::method::input!($input, data);
                        method.fit_with(input, control).map(Model::from)
                    }
                )*}
            }

            /// Roughly the simple operations that a fit takes, to judge whether threads are worth waking.
            pub fn cost(&self, n_rows: usize, n_columns: usize) -> usize {
                match *self {$(
                    #[cfg(feature = $feature)]
                    Self::$name(ref method) => method.cost(n_rows, n_columns),
                )*}
            }

            /// What it is fitted on. A method that takes distances takes any [`Data`](crate::Data).
            pub fn takes(&self) -> $crate::DataKind {
                match *self {$(
                    #[cfg(feature = $feature)]
                    Self::$name(_) => $crate::method::input!($input),
                )*}
            }

            /// The same settings with `k` clusters, unless the method finds their number itself.
            pub fn with_k(&self, k: usize) -> Option<Self> {
                match *self {$(
                    #[cfg(feature = $feature)]
                    Self::$name(ref method) => None$(.or(Some(method.clone().$k(k).into())))?,
                )*}
            }
        }

        $(#[cfg(feature = $feature)]
        impl From<$crate::$name> for Method {
            fn from(method: $crate::$name) -> Self {
                Self::$name(method)
            }
        })*
    };
}
pub(crate) use methods;

/// The data in the form that a line of the registry names, or without data, that form's kind.
macro_rules! input {
    (points) => {
        $crate::DataKind::Points
    };
    (rows) => {
        $crate::DataKind::Points
    };
    (mixed) => {
        $crate::DataKind::Table
    };
    (table) => {
        $crate::DataKind::Table
    };
    (source) => {
        $crate::DataKind::Distances
    };
    (points, $data:ident) => {
        $crate::method::plain_rows($data)?.points()?
    };
    (rows, $data:ident) => {
        $crate::method::plain_rows($data)?
    };
    (table, $data:ident) => {
        $data.table()?
    };
    ($any:ident, $data:ident) => {
        $data
    };
}
pub(crate) use input;

impl Method {
    /// Clusters `data`.
    pub fn fit<'a>(&self, data: impl Into<Data<'a>>) -> Result<Model, Error> {
        self.fit_with(data, &Control::new())
    }

    /// As [`Self::fit`], with progress and cancellation.
    pub fn fit_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Model, Error> {
        self.fit_any(data.into(), control)
    }
}

/// The rows for a method with a geometry of its own, which would ignore any other metric.
#[allow(dead_code, reason = "features may leave no such method")]
pub(crate) fn plain_rows(data: Data<'_>) -> Result<Data<'_>, Error> {
    let Data::Distances(source) = data else { return Ok(data) };
    let dense = source.as_points().map(PointDistances::metric);
    match dense.or_else(|| source.as_sparse().map(SparseDistances::metric)) {
        None | Some(Metric::Euclidean) => Ok(data),
        Some(metric) => Err(Error::parameter("the metric", metric, "euclidean for this method")),
    }
}

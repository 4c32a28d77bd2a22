//! Any fitted model.

use crate::{Control, Data, Error, Model};

/// Declares [`Model`] and what is the same for every variant.
macro_rules! models {
    ($($(#[$doc:meta])* $feature:literal $name:ident($model:ident): $input:ident $(, cost = $cost:ident)? $(, keeps = $keeps:ident)?;)*) => {
        /// The result of any [`Method`]. It is validated as it is deserialised.
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(tag = "method", rename_all = "lowercase")]
        #[non_exhaustive]
        #[allow(clippy::large_enum_variant, reason = "programs hold few models")]
        pub enum Model {
            $($(#[$doc])* #[cfg(feature = $feature)] $name($crate::$model),)*
        }

        #[allow(unused_variables, reason = "features may leave no variant that uses them")]
        impl Model {
            /// Each training row's cluster, or -1 for none. It may be empty once saved and loaded.
            pub fn labels(&self) -> &[i32] {
                match *self { $(#[cfg(feature = $feature)] Self::$name(ref model) => model.labels(),)* }
            }

            /// The number of clusters.
            pub fn n_clusters(&self) -> usize {
                match *self { $(#[cfg(feature = $feature)] Self::$name(ref model) => model.n_clusters(),)* }
            }

            /// The length of a new row: its columns, or its distances to the training rows.
            pub fn n_columns(&self) -> usize {
                match *self { $(#[cfg(feature = $feature)] Self::$name(ref model) => model.n_columns(),)* }
            }

            /// What the fit found worth a word.
            pub fn warnings(&self) -> &[$crate::Warning] {
                match *self { $(#[cfg(feature = $feature)] Self::$name(ref model) => model.warnings(),)* }
            }

            /// What the fit minimised, for methods that have such a sum.
            pub fn cost(&self) -> Option<f64> {
                match *self {$(
                    #[cfg(feature = $feature)]
                    Self::$name(ref model) => None$(.or(Some(model.$cost())))?,
                )*}
            }

            /// The training rows that it holds, if it labels new rows by the nearest of them.
            pub fn exemplars(&self) -> Option<&$crate::Exemplars> {
                match *self {$(
                    #[cfg(feature = $feature)]
                    Self::$name(ref model) => $crate::model::kept!($input, model).ok()$(.or(model.$keeps()))?,
                )*}
            }

            /// What new rows are given as.
            pub fn takes(&self) -> $crate::DataKind {
                match *self {$(
                    #[cfg(feature = $feature)]
                    Self::$name(ref model) => {
                        $crate::model::kept!($input, model).map_or_else(|kind| kind, $crate::Exemplars::takes)
                    }
                )*}
            }

            pub(crate) fn predict_any(
                &self,
                data: $crate::Data<'_>,
                control: &$crate::Control,
            ) -> Result<Vec<i32>, $crate::Error> {
                match *self {$(
                    #[cfg(feature = $feature)]
                    Self::$name(ref model) => {
                        model.predict_with($crate::method::input!($input, data), control)
                    }
                )*}
            }
        }

        $(#[cfg(feature = $feature)]
        impl From<$crate::$model> for Model {
            fn from(model: $crate::$model) -> Self {
                Self::$name(model)
            }
        })*
    };
}
pub(crate) use models;

/// A model's exemplars, or else the kind of data that it takes.
macro_rules! kept {
    (exemplars, $model:ident) => {
        Ok::<_, $crate::DataKind>($model.exemplars())
    };
    ($input:ident, $model:ident) => {
        Err::<&$crate::Exemplars, _>($crate::method::input!($input))
    };
}
pub(crate) use kept;

impl Model {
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
        self.predict_any(data.into(), control)
    }
}

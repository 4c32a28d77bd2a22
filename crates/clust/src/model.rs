//! Any fitted model.

use serde::{Deserialize, Serialize};

use crate::{Control, Data, Error, Warning};

/// The result of any [`Method`](crate::Method). It is validated as it is deserialised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "method", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Model {
    /// k-means.
    #[cfg(feature = "partition")]
    KMeans(crate::KMeansModel),
}

/// Evaluates an expression that every kind of model supports.
macro_rules! with_model {
    ($any:expr, |$model:ident| $body:expr) => {
        match *$any {
            #[cfg(feature = "partition")]
            Model::KMeans(ref $model) => $body,
        }
    };
}

impl Model {
    /// Each training row's cluster, or -1 for none. Empty once saved and loaded.
    pub fn labels(&self) -> &[i32] {
        with_model!(self, |model| model.labels())
    }

    /// The number of clusters.
    pub fn n_clusters(&self) -> usize {
        with_model!(self, |model| model.n_clusters())
    }

    /// The number of columns that the model was fitted on.
    pub fn n_columns(&self) -> usize {
        with_model!(self, |model| model.n_columns())
    }

    /// What the fit found worth a word.
    pub fn warnings(&self) -> &[Warning] {
        with_model!(self, |model| model.warnings())
    }

    /// Labels new rows.
    pub fn predict<'a>(&self, data: impl Into<Data<'a>>) -> Result<Vec<i32>, Error> {
        self.predict_with(data, &Control::new())
    }

    /// As [`Self::predict`], with cancellation.
    #[cfg_attr(not(feature = "partition"), allow(unused_variables))]
    pub fn predict_with<'a>(
        &self,
        data: impl Into<Data<'a>>,
        control: &Control,
    ) -> Result<Vec<i32>, Error> {
        let Data::Points(points) = data.into();
        with_model!(self, |model| model.predict_with(points, control))
    }
}

#[cfg(feature = "partition")]
impl From<crate::KMeansModel> for Model {
    fn from(model: crate::KMeansModel) -> Self {
        Self::KMeans(model)
    }
}

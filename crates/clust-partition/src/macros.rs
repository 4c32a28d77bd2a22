//! What several methods' settings and models would each spell out.

/// A chained setter for each field. With `Some(type)`, the field is optional and the value is not.
macro_rules! setters {
    () => {};
    ($(#[$doc:meta])* $field:ident: Some($type:ty); $($rest:tt)*) => {
        $(#[$doc])*
        #[must_use]
        pub fn $field(self, $field: $type) -> Self {
            Self { $field: Some($field), ..self }
        }
        setters!($($rest)*);
    };
    ($(#[$doc:meta])* $field:ident: $type:ty; $($rest:tt)*) => {
        $(#[$doc])*
        #[must_use]
        pub fn $field(self, $field: $type) -> Self {
            Self { $field, ..self }
        }
        setters!($($rest)*);
    };
}

/// The methods of a model that predicts by its field `kmeans`.
macro_rules! like_kmeans {
    () => {
        /// The centres, as a model that also gives distances to them.
        pub fn kmeans(&self) -> &$crate::KMeansModel {
            &self.kmeans
        }

        /// Each training row's cluster. Empty once loaded.
        pub fn labels(&self) -> &[i32] {
            self.kmeans.labels()
        }

        /// The centres, row by row.
        pub fn centres(&self) -> &[f64] {
            self.kmeans.centres()
        }

        /// The number of centres.
        pub fn n_clusters(&self) -> usize {
            self.kmeans.n_clusters()
        }

        /// The length of a row.
        pub fn n_columns(&self) -> usize {
            self.kmeans.n_columns()
        }

        /// The training rows' weighted sum of squared distances to their centres.
        pub fn sse(&self) -> f64 {
            self.kmeans.sse()
        }

        /// What the fit found worth a word.
        pub fn warnings(&self) -> &[clust_core::Warning] {
            self.kmeans.warnings()
        }

        /// Each row's nearest centre, the lowest among equals.
        pub fn predict<'a>(
            &self,
            rows: impl Into<clust_core::Data<'a>>,
        ) -> Result<Vec<i32>, clust_core::Error> {
            self.kmeans.predict(rows)
        }

        /// As [`Self::predict`], with cancellation.
        pub fn predict_with<'a>(
            &self,
            rows: impl Into<clust_core::Data<'a>>,
            control: &clust_core::Control,
        ) -> Result<Vec<i32>, clust_core::Error> {
            self.kmeans.predict_with(rows, control)
        }
    };
}

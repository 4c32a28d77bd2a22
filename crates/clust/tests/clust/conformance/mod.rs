//! Every method keeps the five promises, through the facade and the saved-model file.

mod auto;
mod density;
mod hierarchy;
mod kmeans;
mod partition;
mod prob;

use clust::{AnyPoints, Control, Error, Method, Model, SavedModel};
use clust_testkit::conformance::{Subject, Traits};

/// A method, given the unit that its lengths are in.
struct Any(fn(f64) -> Method, Traits);

impl Subject for Any {
    type Model = Model;

    fn fit(&self, points: AnyPoints, unit: f64, control: &Control) -> Result<Model, Error> {
        self.0(unit).fit_with(points, control)
    }

    fn labels(&self, model: &Model) -> Vec<i32> {
        model.labels().to_vec()
    }

    fn predict(&self, model: &Model, points: AnyPoints) -> Result<Vec<i32>, Error> {
        model.predict(points)
    }

    fn save(&self, model: &Model) -> String {
        SavedModel::new(model.clone()).to_json()
    }

    fn load(&self, saved: &str) -> Result<Model, Error> {
        Ok(SavedModel::from_json(saved)?.model().clone())
    }

    fn traits(&self) -> Traits {
        self.1
    }
}

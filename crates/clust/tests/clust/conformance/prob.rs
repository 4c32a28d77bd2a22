use clust::table::{Column, ColumnType, Table};
use clust::{
    AnyPoints, Cobweb, Control, Covariance, Error, FuzzyCMeans, GaussianMixture, Method, Model,
};
use clust_testkit::conformance::Subject;
use clust_testkit::conforms;

use super::{Any, Traits};

conforms!(fuzzy, Any(|_| FuzzyCMeans::new(3).max_iter(30).into(), Traits::default()));
conforms!(crisper, Any(|_| FuzzyCMeans::new(3).m(1.3).max_iter(9).into(), Traits::default()));
conforms!(full, Any(|_| GaussianMixture::new(3).n_init(2).into(), Traits::default()));
conforms!(tied, Any(|_| mixture(Covariance::Tied), Traits::default()));
conforms!(diagonal, Any(|_| mixture(Covariance::Diagonal), Traits::default()));
conforms!(spherical, Any(|_| mixture(Covariance::Spherical), Traits::default()));
conforms!(
    cobweb,
    OnTable(Any(|_| Cobweb::new().into(), Traits { agreement: 0.95, ..Traits::default() }))
);

fn mixture(covariance: Covariance) -> Method {
    GaussianMixture::new(3).covariance(covariance).into()
}

/// Hands the points over as a table.
struct OnTable(Any);

fn table(points: AnyPoints) -> Result<Table, Error> {
    let columns =
        (0..points.n_columns()).map(|at| Column::new(at.to_string(), ColumnType::Interval));
    Table::new(columns.collect(), points.gather(0..points.n_rows()))
}

impl Subject for OnTable {
    type Model = Model;

    fn fit(&self, points: AnyPoints, unit: f64, control: &Control) -> Result<Model, Error> {
        self.0.0(unit).fit_with(&table(points)?, control)
    }

    fn labels(&self, model: &Model) -> Vec<i32> {
        self.0.labels(model)
    }

    fn predict(&self, model: &Model, points: AnyPoints) -> Result<Vec<i32>, Error> {
        model.predict(&table(points)?)
    }

    fn save(&self, model: &Model) -> String {
        self.0.save(model)
    }

    fn load(&self, saved: &str) -> Result<Model, Error> {
        self.0.load(saved)
    }

    fn traits(&self) -> Traits {
        self.0.traits()
    }
}

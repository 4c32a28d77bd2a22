//! Every method and every kind of model, a line each.

// feature, the settings' type: what it is fitted on (`points`, `table` or `source`; `rows` for
// points or sparse rows; `mixed` for a table or points),
// and the setter of k if it has one. The type needs `fit_with` and `cost`.
crate::method::methods! {
    /// k-means.
    "partition" KMeans: rows, k = k;
    /// Mini-batch k-means.
    "partition" MiniBatch: rows, k = k;
    /// ISODATA.
    "partition" Isodata: points;
    /// k-medoids.
    "partition" KMedoids: source, k = k;
    /// k-modes.
    "partition" KModes: mixed, k = k;
    /// k-prototypes.
    "partition" KPrototypes: mixed, k = k;
    /// AGNES.
    "hier" Agnes: source, k = k;
    /// DIANA.
    "hier" Diana: source, k = k;
    /// Genie.
    "hier" Genie: source, k = k;
    /// DBSCAN.
    "density" Dbscan: source;
    /// OPTICS.
    "density" Optics: source;
    /// HDBSCAN.
    "density" Hdbscan: source;
    /// DENCLUE.
    "density" Denclue: points;
    /// STING.
    "density" Sting: points;
    /// Fuzzy c-means.
    "prob" FuzzyCMeans: points, k = k;
    /// A Gaussian mixture.
    "prob" GaussianMixture: points, k = k;
    /// COBWEB.
    "prob" Cobweb: table;
    /// The method, scaling and number of clusters chosen from the data.
    "auto" Auto: mixed, k = k;
}

// feature, variant(type): what it labels (`points`, `table`, or `exemplars` if it has a getter
// of that name), and the getter of what the fit minimised, if any, or of the rows that it
// may keep. The type needs `labels`,
// `n_clusters`, `n_columns`, `warnings` and `predict_with`.
crate::model::models! {
    /// Centres of k-means.
    "partition" KMeans(KMeansModel): rows, cost = sse;
    /// Centres of mini-batch k-means.
    "partition" MiniBatch(MiniBatchModel): rows, cost = sse;
    /// Centres of ISODATA.
    "partition" Isodata(IsodataModel): rows, cost = sse;
    /// Medoids.
    "partition" KMedoids(KMedoidsModel): exemplars, cost = cost;
    /// Modes, or prototypes of modes and means.
    "partition" Prototypes(PrototypeModel): mixed, cost = cost;
    /// A cut tree, of AGNES, DIANA or Genie.
    "hier" Hierarchy(Hierarchy): exemplars;
    /// Core rows of DBSCAN.
    "density" Dbscan(DbscanModel): exemplars;
    /// The order of OPTICS.
    "density" Optics(OpticsModel): exemplars;
    /// Clusters of HDBSCAN.
    "density" Hdbscan(HdbscanModel): exemplars;
    /// The density of DENCLUE.
    "density" Denclue(DenclueModel): exemplars;
    /// Cells of STING.
    "density" Sting(StingModel): points;
    /// Centres of fuzzy c-means.
    "prob" FuzzyCMeans(FuzzyModel): points, cost = objective;
    /// The components of a Gaussian mixture.
    "prob" GaussianMixture(MixtureModel): points;
    /// COBWEB's tree of concepts.
    "prob" Cobweb(CobwebModel): table;
    /// What `auto` chose.
    "auto" Auto(AutoModel): mixed, keeps = exemplars;
}

#[cfg(feature = "partition")]
impl Model {
    /// The centres, of a model that labels rows as k-means does.
    pub fn as_kmeans(&self) -> Option<&crate::KMeansModel> {
        match self {
            Self::KMeans(model) => Some(model),
            Self::MiniBatch(model) => Some(model.kmeans()),
            Self::Isodata(model) => Some(model.kmeans()),
            _ => None,
        }
    }
}

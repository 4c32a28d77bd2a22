//! Every method and every kind of model, a line each.

// feature, the settings' type: what it is fitted on (`points`, `table` or `source`),
// and the setter of k if it has one. The type needs `fit_with` and `cost`.
crate::method::methods! {
    /// k-means.
    "partition" KMeans: points, k = k;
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
}

// feature, variant(type): what it labels (`points`, `table`, or `exemplars` if it has a getter
// of that name), and the getter of what the fit minimised, if any. The type needs `labels`,
// `n_clusters`, `n_columns`, `warnings` and `predict_with`.
crate::model::models! {
    /// Centres of k-means.
    "partition" KMeans(KMeansModel): points, cost = sse;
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
}

//! The commands, a file each.

mod auto;
mod choose_k;
mod cobweb;
mod compare;
mod completions;
mod density;
mod distance;
mod hierarchy;
mod kmeans;
mod partition;
mod predict;
mod score;
mod soft;
mod tendency;

use anyhow::Result;
use clap::Subcommand;

use crate::console::Console;
use crate::fit::Fit;

#[derive(Subcommand)]
pub enum Command {
    /// Choose the scaling, the method and the number of clusters
    Auto(Fit<auto::Options>),
    /// k-means: k round clusters about their means
    Kmeans(Fit<kmeans::Options>),
    /// Mini-batch k-means: for files larger than memory
    Minibatch(Fit<partition::minibatch::Options>),
    /// ISODATA: k-means that splits, merges and discards clusters
    Isodata(Fit<partition::isodata::Options>),
    /// k-medoids: k clusters about typical rows, for any columns or dissimilarity
    Kmedoids(Fit<partition::kmedoids::Options>),
    /// k-modes: k clusters of rows of categories
    Kmodes(Fit<partition::prototypes::Modes>),
    /// k-prototypes: k clusters of rows of numbers and categories
    Kprototypes(Fit<partition::prototypes::Prototypes>),
    /// AGNES: a tree that merges the closest clusters
    Agnes(Fit<hierarchy::Options<hierarchy::AgnesOptions>>),
    /// DIANA: a tree that splits the widest cluster
    Diana(Fit<hierarchy::Options<hierarchy::DianaOptions>>),
    /// Genie: a tree of clusters of any shape, robust to outliers
    Genie(Fit<hierarchy::Options<hierarchy::GenieOptions>>),
    /// DBSCAN: dense regions of any shape, and noise
    Dbscan(Fit<density::dbscan::Options>),
    /// OPTICS: an order of the rows that shows clusters at every radius
    Optics(Fit<density::optics::Options>),
    /// HDBSCAN: dense regions of differing density, with no radius to choose
    Hdbscan(Fit<density::hdbscan::Options>),
    /// DENCLUE: the hills of a smooth density
    Denclue(Fit<density::denclue::Options>),
    /// STING: regions of grid cells, for very many rows in few columns
    Sting(Fit<density::sting::Options>),
    /// Fuzzy c-means: every row belongs to every cluster, to a degree
    Fcm(Fit<soft::Fuzzy>),
    /// A Gaussian mixture: ellipsoids, with each row's probabilities
    Gmm(Fit<soft::Mixture>),
    /// COBWEB: a tree of concepts, from categories, numbers and gaps
    Cobweb(Fit<cobweb::Options>),
    /// Label new rows with a saved model
    Predict(predict::Predict),
    /// Score labels by the data, and against known classes
    Score(score::Score),
    /// Try a range of k and recommend one
    ChooseK(choose_k::ChooseK),
    /// Compare methods over settings, data sets and seeds
    Compare(compare::Compare),
    /// Tell whether the rows are far from uniform noise
    Tendency(tendency::Tendency),
    /// Write the dissimilarities between rows
    Distance(distance::Distance),
    /// Print the script that completes commands in a shell
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::Auto(command) => command.run(console),
            Self::Kmeans(command) => command.run(console),
            Self::Minibatch(command) => command.run(console),
            Self::Isodata(command) => command.run(console),
            Self::Kmedoids(command) => command.run(console),
            Self::Kmodes(command) => command.run(console),
            Self::Kprototypes(command) => command.run(console),
            Self::Agnes(command) => command.run(console),
            Self::Diana(command) => command.run(console),
            Self::Genie(command) => command.run(console),
            Self::Dbscan(command) => command.run(console),
            Self::Optics(command) => command.run(console),
            Self::Hdbscan(command) => command.run(console),
            Self::Denclue(command) => command.run(console),
            Self::Sting(command) => command.run(console),
            Self::Fcm(command) => command.run(console),
            Self::Gmm(command) => command.run(console),
            Self::Cobweb(command) => command.run(console),
            Self::Predict(command) => command.run(console),
            Self::Score(command) => command.run(console),
            Self::ChooseK(command) => command.run(console),
            Self::Compare(command) => command.run(console),
            Self::Tendency(command) => command.run(console),
            Self::Distance(command) => command.run(console),
            Self::Completions(command) => command.run(console),
        }
    }
}

//! The commands, a file each.

mod choose_k;
mod distance;
mod hierarchy;
mod kmeans;
mod predict;
mod score;
mod tendency;

use anyhow::Result;
use clap::Subcommand;

use crate::console::Console;
use crate::fit::Fit;

#[derive(Subcommand)]
pub enum Command {
    /// k-means: k round clusters about their means
    Kmeans(Fit<kmeans::Options>),
    /// AGNES: a tree that merges the closest clusters
    Agnes(Fit<hierarchy::Options<hierarchy::AgnesOptions>>),
    /// DIANA: a tree that splits the widest cluster
    Diana(Fit<hierarchy::Options<hierarchy::DianaOptions>>),
    /// Genie: a tree of clusters of any shape, robust to outliers
    Genie(Fit<hierarchy::Options<hierarchy::GenieOptions>>),
    /// Label new rows with a saved model
    Predict(predict::Predict),
    /// Score labels by the data, and against known classes
    Score(score::Score),
    /// Try a range of k and recommend one
    ChooseK(choose_k::ChooseK),
    /// Tell whether the rows are far from uniform noise
    Tendency(tendency::Tendency),
    /// Write the dissimilarities between rows
    Distance(distance::Distance),
}

impl Command {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::Kmeans(command) => command.run(console),
            Self::Agnes(command) => command.run(console),
            Self::Diana(command) => command.run(console),
            Self::Genie(command) => command.run(console),
            Self::Predict(command) => command.run(console),
            Self::Score(command) => command.run(console),
            Self::ChooseK(command) => command.run(console),
            Self::Tendency(command) => command.run(console),
            Self::Distance(command) => command.run(console),
        }
    }
}

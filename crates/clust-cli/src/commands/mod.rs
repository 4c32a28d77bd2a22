//! The commands, a file each.

mod distance;
mod kmeans;
mod predict;

use anyhow::Result;
use clap::Subcommand;

use crate::console::Console;
use crate::fit::Fit;

#[derive(Subcommand)]
pub enum Command {
    /// k-means: k round clusters about their means
    Kmeans(Fit<kmeans::Options>),
    /// Label new rows with a saved model
    Predict(predict::Predict),
    /// Write the dissimilarities between rows
    Distance(distance::Distance),
}

impl Command {
    pub fn run(self, console: &Console) -> Result<()> {
        match self {
            Self::Kmeans(command) => command.run(console),
            Self::Predict(command) => command.run(console),
            Self::Distance(command) => command.run(console),
        }
    }
}

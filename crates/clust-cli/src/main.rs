//! The `clust` command.
//!
//! Each command is a file in `commands`. A method's file only declares its options and
//! turns them into a [`clust::Method`]; [`fit`] does the rest for all of them.

mod commands;
mod console;
mod data;
mod fit;
mod outputs;
mod report;
mod summary;

use std::io::ErrorKind;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::commands::Command;
use crate::console::{Console, printable};

/// Cluster analysis of tables, as they were saved.
#[derive(Parser)]
#[command(
    name = "clust",
    version,
    after_help = "Example: clust kmeans iris.csv -k 3 -o labelled.csv"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Threads to use; results do not depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", display_order = 100)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

fn main() -> ExitCode {
    let Err(error) = run(Cli::parse()) else { return ExitCode::SUCCESS };
    let is_closed = |error: &std::io::Error| error.kind() == ErrorKind::BrokenPipe;
    if error.chain().any(|cause| cause.downcast_ref().is_some_and(is_closed)) {
        // The reader, such as `head`, has all that it wants.
        return ExitCode::SUCCESS;
    }
    console::remark("error", &printable(&error.to_string()));
    let is_cancelled =
        matches!(error.downcast_ref(), Some(clust_io::Error::Core(clust::Error::Cancelled)));
    ExitCode::from(if is_cancelled { 130 } else { 2 })
}

fn run(cli: Cli) -> Result<()> {
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global()?;
    }
    cli.command.run(&Console::new())
}

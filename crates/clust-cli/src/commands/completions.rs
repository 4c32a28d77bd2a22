//! `clust completions`.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::Cli;
use crate::console::Console;

#[derive(Args)]
#[command(after_help = "Example, for ~/.bashrc: source <(clust completions bash)")]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, console: &Console) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "clust", &mut script);
        console.print(&String::from_utf8(script)?)
    }
}

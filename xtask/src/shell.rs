//! Running cargo, and Python in environments of our own.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the repository")
}

pub fn target() -> PathBuf {
    root().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

pub fn run(command: &mut Command) -> Outcome {
    let words = [command.get_program()].into_iter().chain(command.get_args());
    let line = words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    let status = command.status().map_err(|error| format!("cannot run `{line}`: {error}"))?;
    if status.success() { Ok(()) } else { Err(format!("`{line}` failed ({status})").into()) }
}

pub fn cargo(arguments: &str) -> Command {
    let mut command = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    command.current_dir(root()).args(arguments.split(' '));
    command
}

/// A virtual environment under `target`.
pub struct Python(PathBuf);

impl Python {
    /// The environment with the packages of `xtask/requirements/{name}.txt`, made if need be.
    pub fn with(name: &str) -> Outcome<Self> {
        let python = Self(target().join("python").join(name));
        let requirements = root().join(format!("xtask/requirements/{name}.txt"));
        let (wanted, stamp) = (std::fs::read(&requirements)?, python.0.join("requirements.txt"));
        if std::fs::read(&stamp).ok().as_ref() != Some(&wanted) {
            let system = if cfg!(windows) { "python" } else { "python3" };
            run(Command::new(system).args(["-m", "venv"]).arg(&python.0))?;
            run(python.module("pip install --quiet --requirement").arg(requirements))?;
            std::fs::write(stamp, wanted)?;
        }
        Ok(python)
    }

    pub fn command(&self) -> Command {
        let program = if cfg!(windows) { "Scripts/python" } else { "bin/python" };
        let mut command = Command::new(self.0.join(program));
        command.current_dir(root());
        command
    }

    pub fn module(&self, arguments: &str) -> Command {
        let mut command = self.command();
        command.arg("-m").args(arguments.split(' '));
        command
    }
}

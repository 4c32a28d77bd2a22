//! The repository's chores. Each sets up what it needs under `target`.

mod shell;

use std::process::{Command, ExitCode};

use shell::{Outcome, Python, cargo, root, run, target};

const USAGE: &str = "usage: cargo xtask TASK
  test             check formatting, lints and types, and run every test
  fixtures [NAME]  regenerate the data sets and the oracles' answers (needs R)
  bench [FILTER]   race clust against its peers; --help lists the options";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("test", [])) => test(),
        Some(("fixtures", [])) => fixtures(""),
        Some(("fixtures", [name])) => fixtures(name),
        Some(("bench", options)) => bench(options),
        _ => Err(USAGE.into()),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}

fn test() -> Outcome {
    run(&mut cargo("fmt --all --check"))?;
    run(&mut cargo("clippy --locked --workspace --all-targets --all-features -- -D warnings"))?;
    run(&mut cargo("clippy --locked --package clust --no-default-features -- -D warnings"))?;
    run(&mut cargo("test --locked --all-features"))?;

    let python = Python::with("test")?;
    run(&mut python.module("ruff format --check"))?;
    run(&mut python.module("ruff check"))?;
    run(&mut python.module("mypy"))
}

/// Runs the scripts whose names contain `filter`, each with the fixtures' folder as its argument.
fn fixtures(filter: &str) -> Outcome {
    let python = Python::with("oracles")?;
    let entries = std::fs::read_dir(root().join("xtask/fixtures"))?;
    let mut scripts = entries.map(|entry| Ok(entry?.path())).collect::<Outcome<Vec<_>>>()?;
    scripts.retain(|path| {
        path.file_name().is_some_and(|name| name.to_string_lossy().contains(filter))
    });
    scripts.sort();
    for script in scripts {
        let mut interpreter = match script.extension().and_then(|ending| ending.to_str()) {
            Some("py") => python.command(),
            Some("R") => Command::new("Rscript"),
            _ => continue,
        };
        run(interpreter.arg(script).arg(root().join("fixtures")))?;
    }
    Ok(())
}

fn bench(options: &[String]) -> Outcome {
    run(&mut cargo("build --release --package clust-cli --package clust-benches"))?;
    let python = Python::with("peers")?;
    let mut race = python.module("race");
    // The caller's folder stays current, so that relative paths in the options work.
    race.current_dir(std::env::current_dir()?).env("PYTHONPATH", root().join("benches"));
    run(race.env("CARGO_TARGET_DIR", target()).args(options))
}

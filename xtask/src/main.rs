//! The repository's chores. Each sets up what it needs under `target`.

mod shell;

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::process::{Command, ExitCode};

use shell::{Outcome, Python, cargo, root, run, target};

const PYTHON_SOURCE: &str = "crates/clust-py/python";

const USAGE: &str = "usage: cargo xtask TASK
  test                check formatting, lints and types, and run every test
  fixtures [NAME]     regenerate the data sets and the oracles' answers (needs R)
  python [--release]  build the extension into crates/clust-py/python, for PYTHONPATH
  bench [FILTER]      race clust against its peers; --help lists the options
  suite METHOD FOLDER score a method on a folder of the clustering benchmark suite
  reproduce           rerun the published experiments into docs (needs R)
  refit               refit the selector of `auto` on generated data";

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let outcome = match arguments.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("test", [])) => test(),
        Some(("fixtures", [])) => fixtures(""),
        Some(("fixtures", [name])) => fixtures(name),
        Some(("python", [])) => python("dev", "debug"),
        Some(("python", [flag])) if flag == "--release" => python("release", "release"),
        Some(("bench", options)) => bench(options),
        Some(("suite", options)) => against_peers("race.suite", options),
        Some(("reproduce", [])) => {
            against_peers("reproduce", &[root().join("docs").display().to_string()])
        }
        Some(("refit", options)) => against_peers("selector", options),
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
    // One choice of packages and features, so that nothing is compiled twice.
    let packages = "--locked --workspace --exclude clust-benches --exclude xtask --all-features";
    run(&mut cargo(&format!("build {packages} --lib --tests")))?;
    place_extension("debug")?;
    run(&mut cargo(&format!("test {packages}")))?;

    let python = Python::with("test")?;
    run(&mut python.module("ruff format --check"))?;
    run(&mut python.module("ruff check"))?;
    run(&mut python.module("mypy"))?;
    run(&mut python.module("pytest --quiet"))
}

fn python(profile: &str, folder: &str) -> Outcome {
    run(&mut cargo(&format!("build --package clust-py --profile {profile}")))?;
    place_extension(folder)
}

/// Copies the extension from a folder of `target` to where Python imports it.
fn place_extension(folder: &str) -> Outcome {
    let built = target().join(folder).join(format!("{DLL_PREFIX}_clust{DLL_SUFFIX}"));
    let name = if cfg!(windows) { "_clust.pyd" } else { "_clust.abi3.so" };
    let placed = root().join(PYTHON_SOURCE).join("clust").join(name);
    // Writing over a library would crash a process that has it loaded.
    std::fs::remove_file(&placed).ok();
    std::fs::copy(built, placed)?;
    Ok(())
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
    against_peers("race", options)
}

/// Runs a Python module of `benches` or `xtask` where both clust and its peers can be imported.
fn against_peers(module: &str, options: &[String]) -> Outcome {
    python("release", "release")?;
    let python = Python::with("peers")?;
    let mut race = python.module(module);
    // Where these are set, they hold the peers' BLAS to old, slow kernels.
    race.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
    let paths =
        std::env::join_paths(["benches", "xtask", PYTHON_SOURCE].map(|path| root().join(path)))?;
    // The caller's folder stays current, so that relative paths in the options work.
    race.current_dir(std::env::current_dir()?).env("PYTHONPATH", paths);
    run(race.env("CARGO_TARGET_DIR", target()).args(options))
}

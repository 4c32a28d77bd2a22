//! Runs one Rust contestant of the race, and prints its measurement as JSON.
//!
//! The arguments are the contestant's name and the path of a case's JSON file.

mod case;
mod density;
mod fit;
mod hierarchy;
mod indices;
mod linfa;
mod measure;
mod prob;

use case::{Case, Outcome};

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [name, path] = &arguments[..] else { return Err("usage: racer NAME CASE.json".into()) };
    let case = Case::read(path)?;
    let measurement = match name.as_str() {
        "fit" => fit::fit(&case)?,
        "predict" => fit::predict(&case)?,
        "density" => density::fit(&case)?,
        "index" => indices::index(&case)?,
        "choose-k" => indices::choose_k(&case)?,
        "nearest" => indices::nearest(&case)?,
        "linkage" => hierarchy::linkage(&case)?,
        "kodama" => hierarchy::kodama(&case)?,
        "linfa-kmeans" => linfa::kmeans(&case)?,
        "mixture" => prob::mixture(&case)?,
        "fuzzy" => prob::fuzzy(&case)?,
        _ => return Err(format!("no contestant is called {name}").into()),
    };
    println!("{}", serde_json::to_string(&measurement)?);
    Ok(())
}

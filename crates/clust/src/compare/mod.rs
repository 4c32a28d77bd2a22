//! Comparing methods over parameter grids, data sets and seeds.
//!
//! ```
//! use clust::compare::{Comparison, DataSet, Entry};
//!
//! let moons = clust::generate::moons(200, 0.05, 0)?;
//! let results = Comparison::new()
//!     .data(DataSet::new("moons", moons.points()).truth(&moons.labels))
//!     .method(Entry::parse("kmeans")?)
//!     .method(Entry::parse("genie gini_threshold=0.1,0.3")?)
//!     .run()?;
//! assert_eq!(results.cell("moons", "genie").unwrap().scores[0].unwrap().mean, 1.0);
//! println!("{}", results.to_markdown());
//! # Ok::<(), clust::Error>(())
//! ```
//!
//! A method of your own joins as a [`Contender`], and an index of your own as a [`Judge`].

mod data_set;
mod entry;
mod export;
mod journal;
mod judge;
mod ranking;
mod results;
mod runner;
mod settings;
mod stability;
mod tables;

pub use data_set::DataSet;
pub use entry::{Contender, Entry, Task};
pub use judge::{Judge, built_in_index};
pub use ranking::{Friedman, Pair, Ranking};
pub use results::{Cell, IndexInfo, Results, Run, Spread};
pub use settings::{Comparison, Reduce};
pub use tables::TextTable;

//! One self-contained HTML page about a clustering, a choice of k or a comparison.
//!
//! ```
//! use clust::{Control, KMeans, Method};
//! use clust_report::{Report, Subject};
//!
//! let sample = clust::generate::blobs(300, 4, 3, 1.0, 0)?;
//! let model = Method::from(KMeans::new(3)).fit(sample.points())?;
//! let subject = Subject::new(sample.points(), model.labels()).model(&model);
//! let report = Report::new("k-means").clustering(&subject, &Control::new())?;
//! assert!(report.to_html().contains("<svg"));
//! assert_eq!(report.figures().next().unwrap().name, "clusters");
//! # Ok::<(), clust::Error>(())
//! ```
//!
//! Plots are drawn from a sample of the rows, so the page's size does not grow with the data.

mod clustering;
mod comparison;
mod curves;
mod page;
mod palette;
mod pictures;
mod plane;
mod plot;
mod profile;
mod scene;
mod scores;
mod text;

pub use clustering::Subject;
pub use curves::Curve;
pub use page::Report;
pub use plot::Figure;
pub use scores::Score;

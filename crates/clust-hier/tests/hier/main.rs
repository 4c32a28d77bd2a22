//! The hierarchies against their definitions, their oracles and their pitfalls.

mod definitions;
mod naive;
mod oracles;
mod pitfalls;

use clust_core::Control;
use clust_core::distance::{Dissimilarity, Source};
use clust_hier::{Agnes, Dendrogram, Linkage};

fn agnes<'a>(source: impl Into<Source<'a>>, linkage: Linkage) -> Dendrogram {
    Agnes::new(linkage).tree(source, &Control::new()).unwrap()
}

fn heights(tree: &Dendrogram) -> Vec<f64> {
    tree.merges().iter().map(|merge| merge.height).collect()
}

fn full_matrix(source: &dyn Dissimilarity) -> Vec<f64> {
    let rows: Vec<usize> = (0..source.n_rows()).collect();
    let mut matrix = vec![0.0; rows.len() * rows.len()];
    source.fill(&rows, 0..rows.len(), &mut matrix).unwrap();
    matrix
}

#[track_caller]
fn assert_all_close(found: &[f64], expected: &[f64], tolerance: f64) {
    assert_eq!(found.len(), expected.len());
    found.iter().zip(expected).for_each(|(&a, &b)| clust_testkit::assert_close(a, b, tolerance));
}

//! The kernel's reductions on one thread, at every instruction set of this machine.
#![allow(missing_docs, reason = "criterion's macros define public functions")]

use clust_core::kernel::{Assigner, ClusterSums, Coverage, Frame, Packed, Rows, nearest};
use clust_core::simd::Level;
use clust_core::{Control, parallel};
use clust_testkit::Matrix;
use criterion::{Criterion, Throughput, criterion_group, criterion_main};

const N_ROWS: usize = 8192;
const K: usize = 100;

fn kernels(criterion: &mut Criterion) {
    for n_columns in [3, 8, 50, 784] {
        let matrix = Matrix::grid(N_ROWS, n_columns, 1 << 20, 0);
        for level in Level::available() {
            let rows = Rows::new(matrix.points().into(), &Control::new().at_level(level));
            let name = format!("{n_columns} columns/{}", level.name());
            parallel::serially(|| reductions(criterion, &name, &rows));
        }
    }
}

fn reductions(criterion: &mut Criterion, name: &str, rows: &Rows<'_>) {
    let mut group = criterion.benchmark_group(name);
    group.throughput(Throughput::Elements(N_ROWS as u64));
    let pack = || Packed::new(rows, Frame::new(rows, 0.0), None).unwrap();
    let (centres, packed) = (rows.gather(0..K), pack());
    let labels = nearest(rows, &centres).unwrap();
    let mut assigner = Assigner::new(rows, pack());

    group.bench_function("pack", |bench| bench.iter(pack));
    group.bench_function("nearest", |bench| bench.iter(|| assigner.start(&centres)));
    group.bench_function("sums", |bench| bench.iter(|| ClusterSums::of(rows, &labels, K)));
    group.bench_function("sse", |bench| bench.iter(|| rows.sse(&labels, &centres)));
    group.bench_function("coverage", |bench| {
        bench.iter(|| Coverage::new(rows, &packed, &rows.gather([0])).add_best(&rows.gather(1..7)))
    });
}

criterion_group!(benches, kernels);
criterion_main!(benches);

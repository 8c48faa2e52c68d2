//! What the executor itself costs: graphs of empty jobs, and wide work on next to nothing.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, Throughput};
use frameweave_benches::{Result, cores, lattice};
use frameweave_jobs::{Graph, Pool, Workers};

/// Name, layers and width: 1,000 jobs each.
const SHAPES: [(&str, u64, u64); 3] = [("chain", 1000, 1), ("lattice", 20, 50), ("fan", 1, 1000)];

fn main() -> Result {
    let mut criterion = Criterion::default().configure_from_args();
    let pool = Pool::new(cores().get())?;
    graphs(&mut criterion, &pool)?;
    chunks(&mut criterion, &pool);
    criterion.final_summary();
    Ok(())
}

fn graphs(criterion: &mut Criterion, pool: &Pool) -> Result {
    // So little work leaves the workers asleep, unless there is jitter.
    let modes = [
        ("serial", Workers::SERIAL, None),
        ("default", pool.workers(), None),
        ("awake", pool.workers(), Some(Duration::ZERO)),
    ];
    for (shape, layers, width) in SHAPES {
        let plan = lattice(layers, width)?;
        let mut group = criterion.benchmark_group(shape);
        group.throughput(Throughput::Elements(layers * width));
        group.bench_function("compile", |bencher| bencher.iter(|| Graph::new(&plan)));
        for (mode, workers, jitter) in modes {
            let mut graph = Graph::new(&plan);
            graph.set_jitter(jitter);
            group.bench_function(mode, |bencher| {
                bencher.iter(|| graph.run(workers, &()).expect("empty jobs do not fail"));
            });
        }
    }
    Ok(())
}

fn chunks(criterion: &mut Criterion, pool: &Pool) {
    let mut group = criterion.benchmark_group("chunks");
    for count in [16, 1024] {
        let items = vec![0_u8; count];
        group.throughput(Throughput::Elements(count as u64));
        for (mode, workers) in [("serial", Workers::SERIAL), ("workers", pool.workers())] {
            group.bench_function(BenchmarkId::new(mode, count), |bencher| {
                bencher.iter(|| workers.for_each(&items[..], 1, |_, chunk| _ = black_box(chunk)));
            });
        }
    }
}

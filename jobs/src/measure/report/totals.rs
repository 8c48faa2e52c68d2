//! Each job's times, added up over every frame.

use std::cmp::Reverse;
use std::sync::Arc;

use indexmap::IndexMap;

use crate::measure::clock::Nanos;
use crate::measure::timeline::{Call, Cost, Timeline, Topology, VertexInfo};

/// Of the jobs that have left the graph, only this many with the most time are remembered. A
/// program may make up new names for as long as it runs.
pub(super) const MOST_DEPARTED: usize = 1024;

/// The sum of some calls of one job.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Total {
    pub(super) calls: u64,
    pub(super) elapsed: Nanos,
    pub(super) cost: Cost,
}

impl Total {
    pub(super) fn add(&mut self, info: &VertexInfo, call: Call) {
        let elapsed = call.interval.elapsed;
        let cost = if info.waits { Cost { waited: elapsed, ..Cost::default() } } else { call.cost };
        self.calls += 1;
        self.elapsed += elapsed;
        self.cost = self.cost.plus(cost);
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct JobTotal {
    pub(super) total: Total,
    pub(super) frames: usize,
    latest_frame: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Totals {
    /// The latest graph's jobs in serial order, and then those that have left. Jobs are matched by
    /// path, since compiling the graph again renumbers its vertices.
    pub(super) jobs: IndexMap<String, JobTotal>,
    topology: Arc<Topology>,
    /// For each vertex of `topology`, its place in `jobs`.
    places: Vec<usize>,
}

impl Totals {
    pub(super) fn add(&mut self, number: u64, timeline: &Timeline) {
        let run = &timeline.run;
        if !Arc::ptr_eq(&self.topology, &run.topology) {
            self.follow(&run.topology);
        }
        for (vertex, call) in run.steps.iter().filter_map(|step| Some((step.vertex, step.call?))) {
            let job = &mut self.jobs[self.places[vertex as usize]];
            job.total.add(run.topology.info(vertex), call);
            job.frames += usize::from(std::mem::replace(&mut job.latest_frame, number) != number);
        }
    }

    fn follow(&mut self, topology: &Arc<Topology>) {
        let mut departed = std::mem::take(&mut self.jobs);
        self.places.clear();
        for VertexInfo { path, .. } in &topology.vertices {
            let place = self.jobs.get_index_of(path).unwrap_or_else(|| {
                let known = departed.swap_remove_entry(path);
                let (path, job) = known.unwrap_or_else(|| (path.clone(), JobTotal::default()));
                self.jobs.insert_full(path, job).0
            });
            self.places.push(place);
        }
        departed.sort_by_cached_key(|_, job| Reverse(job.total.elapsed));
        self.jobs.extend(departed.into_iter().take(MOST_DEPARTED));
        self.topology = Arc::clone(topology);
    }
}

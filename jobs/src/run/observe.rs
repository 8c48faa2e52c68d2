//! Fills a timeline from the meters and the log of a graph's last run.

use std::iter;
use std::sync::Arc;
use std::time::Duration;

use super::compile::{Dependency, shown};
use super::vertex::{Role, Vertex};
use super::{Graph, calibration};
use crate::measure::timeline::{Detail, InEdge, LoggedStep, Timeline, Topology, VertexInfo};

impl<C> Graph<C> {
    /// Sets how much the following runs record for their timelines.
    pub fn set_detail(&mut self, detail: Detail) {
        self.log.detail = detail;
    }

    /// The time of all threads together in the last run, without waits.
    pub fn work(&self) -> Duration {
        let working =
            self.vertices.iter().zip(&self.topology.vertices).filter(|(_, info)| !info.waits);
        Duration::from_nanos(working.map(|(vertex, _)| vertex.meter.cost().work()).sum())
    }

    /// Replaces what `timeline` holds with the last run. Once it has grown, this does not allocate.
    pub fn read_timeline(&self, timeline: &mut Timeline) {
        // The steps of each outermost repeating group are brought together, in the order they ran.
        let heads = |vertex| iter::successors(Some(vertex), |&it| self.vertices[it as usize].head);
        let group_of = |step: &LoggedStep| heads(step.vertex).last();
        let mut repeated = self.log.steps();
        repeated.sort_unstable_by_key(|(number, step)| (group_of(step), *number));
        let mut repeated = &repeated[..];

        let unrepeated = (0..).zip(&self.vertices).filter(|(_, vertex)| vertex.head.is_none());
        let steps = unrepeated.flat_map(|(index, vertex)| {
            let once = LoggedStep { vertex: index, call: vertex.meter.only_call() };
            let own = repeated.iter().take_while(|(_, step)| group_of(step) == Some(index)).count();
            let rounds;
            (rounds, repeated) = repeated.split_at(own);
            (!vertex.repeats()).then_some(once).into_iter().chain(rounds.iter().map(|it| it.1))
        });
        timeline.refill(&self.topology, self.last_run, steps, &self.log.chunks());
        timeline.measure_machine = calibration::machine;
    }
}

pub(super) fn topology_of<C>(vertices: &[Vertex<C>], dependencies: &[Dependency]) -> Arc<Topology> {
    let info = |vertex: &Vertex<C>| VertexInfo {
        path: vertex.path.clone(),
        color: vertex.color,
        is_condition: matches!(vertex.role, Role::Gate { .. } | Role::LoopHead { .. }),
        on_main_thread: vertex.needs_main_thread(),
        waits: matches!(&vertex.role, Role::Job(job) if job.waits),
        remedy: if let Role::Job(job) = &vertex.role { job.remedy } else { None },
        in_edges: Vec::new(),
    };
    let mut infos: Vec<_> = vertices.iter().map(info).collect();

    let mut edges: Vec<_> = dependencies.iter().map(|it| (it.to, it.from, it.cause)).collect();
    for (head, vertex) in (0..).zip(vertices) {
        if let Role::LoopHead { body, tail, .. } = &vertex.role {
            edges.extend(body.iter().map(|&first| (first, head, None)));
            edges.push((head, *tail, None));
        }
    }
    edges.sort_by_key(|&(to, from, _)| (to, from));
    for edge in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (to, from, _) = edge[0];
        let keys = edge.iter().filter_map(|&(_, _, cause)| cause.map(shown)).collect();
        infos[to as usize].in_edges.push(InEdge { from, keys });
    }
    Arc::new(Topology { vertices: infos })
}

//! From what a run noted to its timeline.

use std::sync::Arc;
use std::time::Duration;

use super::Graph;
use super::compile::{Dependency, shown};
use super::vertex::{Role, Vertex};
use crate::measure::timeline::{Detail, Inlet, Node, Shape, Timeline, Visit};

impl<C> Graph<C> {
    /// How much the following runs note for their timelines.
    pub fn set_detail(&mut self, detail: Detail) {
        self.log.detail = detail;
    }

    /// The time of all threads together in the last run, without the jobs that only wait.
    pub fn work(&self) -> Duration {
        let working = self.vertices.iter().zip(&self.shape.nodes).filter(|(_, node)| !node.waits);
        Duration::from_nanos(working.map(|(vertex, _)| vertex.meter.cost().work()).sum())
    }

    /// Replaces what `timeline` holds with the last run. Once it has grown, this does not allocate.
    pub fn read_timeline(&self, timeline: &mut Timeline) {
        let repeated = self.log.visits();
        let unrepeated = (0..).zip(&self.vertices).filter(|(_, vertex)| vertex.head.is_none());
        let visits = unrepeated.flat_map(|(index, vertex)| {
            let (once, rounds, tail) = match vertex.role {
                Role::Head { tail, .. } => (None, &repeated[..], tail),
                _ => (Some(Visit { vertex: index, call: vertex.meter.only_call() }), &[][..], 0),
            };
            let own = move |visit: &Visit| (index..=tail).contains(&visit.vertex);
            once.into_iter().chain(rounds.iter().copied().filter(own))
        });
        timeline.refill(&self.shape, self.last_run, visits, &self.log.chunks());
    }
}

pub(super) fn shape_of<C>(vertices: &[Vertex<C>], dependencies: &[Dependency]) -> Arc<Shape> {
    let node = |vertex: &Vertex<C>| Node {
        path: vertex.path.clone(),
        color: vertex.color,
        is_condition: matches!(vertex.role, Role::Gate { .. } | Role::Head { .. }),
        on_main_thread: vertex.needs_main_thread(),
        waits: matches!(&vertex.role, Role::Job(job) if job.waits),
        inlets: Vec::new(),
    };
    let mut nodes: Vec<_> = vertices.iter().map(node).collect();

    let mut edges: Vec<_> = dependencies.iter().map(|it| (it.to, it.from, it.cause)).collect();
    for (head, vertex) in (0..).zip(vertices) {
        if let Role::Head { body, tail, .. } = &vertex.role {
            edges.extend(body.iter().map(|&first| (first, head, None)));
            edges.push((head, *tail, None));
        }
    }
    edges.sort_by_key(|&(to, from, _)| (to, from));
    for edge in edges.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (to, from, _) = edge[0];
        let keys = edge.iter().filter_map(|&(_, _, cause)| cause.map(shown)).collect();
        nodes[to as usize].inlets.push(Inlet { from, keys });
    }
    Arc::new(Shape { nodes })
}

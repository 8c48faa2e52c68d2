//! A graph without its closures, and one run of it with the repeats unrolled.

use std::ops::Range;
use std::sync::Arc;

use super::{Call, LoggedStep};
use crate::Key;

/// The vertices and edges of a graph. Timelines share it, and may outlive the graph.
#[derive(Debug, Default)]
pub(crate) struct Topology {
    pub(crate) vertices: Vec<VertexInfo>,
}

#[derive(Debug)]
pub(crate) struct VertexInfo {
    pub(crate) path: String,
    pub(crate) color: u32,
    pub(crate) is_condition: bool,
    pub(crate) on_main_thread: bool,
    pub(crate) waits: bool,
    /// What a report advises if this job limits scaling, in place of its general advice.
    pub(crate) remedy: Option<&'static str>,
    pub(crate) in_edges: Vec<InEdge>,
}

/// An edge into a vertex. Those that groups add have no keys.
#[derive(Debug)]
pub(crate) struct InEdge {
    pub(crate) from: u32,
    pub(crate) keys: Vec<Key>,
}

/// One execution of a vertex, with its range of the run's edges.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) vertex: u32,
    pub(crate) call: Option<Call>,
    edges: Range<usize>,
}

/// An edge from an earlier step, through one of the later step's in-edges.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepEdge {
    pub(crate) from: usize,
    pub(crate) in_edge: usize,
}

/// One run as a graph with no cycles. Each step stands after all that it waited for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unrolled {
    pub(crate) topology: Arc<Topology>,
    pub(crate) steps: Vec<Step>,
    edges: Vec<StepEdge>,
    /// For each vertex, its latest step so far.
    latest: Vec<Option<usize>>,
}

impl Unrolled {
    pub(crate) fn refill(
        &mut self,
        topology: &Arc<Topology>,
        steps: impl Iterator<Item = LoggedStep>,
    ) {
        self.topology = Arc::clone(topology);
        self.steps.clear();
        self.edges.clear();
        self.latest.clear();
        self.latest.resize(topology.vertices.len(), None);
        for LoggedStep { vertex, call } in steps {
            let first = self.edges.len();
            for (in_edge, InEdge { from, .. }) in topology.info(vertex).in_edges.iter().enumerate()
            {
                self.edges
                    .extend(self.latest[*from as usize].map(|from| StepEdge { from, in_edge }));
            }
            self.latest[vertex as usize] = Some(self.steps.len());
            self.steps.push(Step { vertex, call, edges: first..self.edges.len() });
        }
    }

    /// Roughly the memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        size_of::<Step>() * self.steps.capacity() + size_of::<StepEdge>() * self.edges.capacity()
    }

    pub(crate) fn info(&self, step: usize) -> &VertexInfo {
        self.topology.info(self.steps[step].vertex)
    }

    pub(crate) fn edges_into(&self, step: usize) -> &[StepEdge] {
        &self.edges[self.steps[step].edges.clone()]
    }
}

impl Topology {
    pub(crate) fn info(&self, vertex: u32) -> &VertexInfo {
        &self.vertices[vertex as usize]
    }
}

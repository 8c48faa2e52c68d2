//! A graph without its closures, and one run of it with the repeats unrolled.

use std::ops::Range;
use std::sync::Arc;

use super::{Call, Visit};
use crate::Key;

#[derive(Debug, Default)]
pub(crate) struct Shape {
    /// One for each vertex.
    pub(crate) nodes: Vec<Node>,
}

#[derive(Debug)]
pub(crate) struct Node {
    pub(crate) path: String,
    pub(crate) color: u32,
    pub(crate) is_condition: bool,
    pub(crate) on_main_thread: bool,
    pub(crate) waits: bool,
    pub(crate) inlets: Vec<Inlet>,
}

/// An edge into a node. Those that groups add have no keys.
#[derive(Debug)]
pub(crate) struct Inlet {
    pub(crate) from: u32,
    pub(crate) keys: Vec<Key>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) vertex: u32,
    pub(crate) call: Option<Call>,
    edges: Range<usize>,
}

/// An edge from an earlier step, through one of the later step's inlets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) from: usize,
    pub(crate) inlet: usize,
}

/// One run as a graph with no cycles. Each step stands after all that it waited for.
#[derive(Clone, Debug, Default)]
pub(crate) struct Unrolled {
    pub(crate) shape: Arc<Shape>,
    pub(crate) steps: Vec<Step>,
    edges: Vec<Edge>,
    /// For each vertex, its latest step so far.
    latest: Vec<Option<usize>>,
}

impl Unrolled {
    pub(super) fn refill(&mut self, shape: &Arc<Shape>, visits: impl Iterator<Item = Visit>) {
        self.shape = Arc::clone(shape);
        self.steps.clear();
        self.edges.clear();
        self.latest.clear();
        self.latest.resize(shape.nodes.len(), None);
        for Visit { vertex, call } in visits {
            let first = self.edges.len();
            for (inlet, Inlet { from, .. }) in shape.node(vertex).inlets.iter().enumerate() {
                self.edges.extend(self.latest[*from as usize].map(|from| Edge { from, inlet }));
            }
            self.latest[vertex as usize] = Some(self.steps.len());
            self.steps.push(Step { vertex, call, edges: first..self.edges.len() });
        }
    }

    pub(crate) fn node(&self, step: usize) -> &Node {
        self.shape.node(self.steps[step].vertex)
    }

    pub(crate) fn edges_into(&self, step: usize) -> &[Edge] {
        &self.edges[self.steps[step].edges.clone()]
    }
}

impl Shape {
    pub(crate) fn node(&self, vertex: u32) -> &Node {
        &self.nodes[vertex as usize]
    }
}

//! Lets a view slide over a chunk while testing only the nodes that are near its edges.
//!
//! Now and then a *sweep* tests every node, and notes those within a margin of an edge. Until the
//! view has moved by that margin, no other node that keeps still can enter or leave it. Nor can a
//! noted one, until the view has moved by that node's own distance from an edge.

use std::hint::select_unpredictable;

use glam::Vec4;

use crate::scene::Frustum;

/// Chunks differ in how many frames' motion their margin covers, which spreads their sweeps.
const SWEEP_PERIODS: std::ops::Range<u32> = 24..56;

/// Distances count for this much more, against rounding.
const SAFETY_FACTOR: f32 = 1.05;

/// How the view differs from the last frame's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    None,
    /// No plane turned, and none moved by more than this.
    Shift(f32),
    Other,
}

/// A node near an edge. The cube is a copy, since such nodes lie far apart in memory.
struct NearEdge {
    /// In its chunk.
    index: u16,
    clearance: f32,
    cube: [f32; 4],
}

#[derive(Default)]
pub(super) struct EdgeCache {
    /// How far the planes may move after a sweep, and how far they have.
    allowance: f32,
    travelled: f32,
    /// A limit in time too, or one jump would leave a wide margin for ever.
    frames: u32,
    /// The nearest first.
    near_edge: Vec<NearEdge>,
}

impl EdgeCache {
    /// If the chunk must be swept, the margin within which to [`remember`](Self::note) nodes.
    pub(super) fn sweep(&mut self, motion: Motion, chunk: usize, nodes: usize) -> Option<f32> {
        (self.allowance, self.frames) = match motion {
            Motion::None => return None,
            Motion::Shift(shift) if self.frames > 0 && self.travelled + shift <= self.allowance => {
                (self.travelled, self.frames) = (self.travelled + shift, self.frames - 1);
                return None;
            }
            Motion::Shift(shift) => {
                let frames = SWEEP_PERIODS.start + (chunk % SWEEP_PERIODS.len()) as u32;
                // A quarter more, for a view that gathers speed.
                (shift * frames as f32 * 1.25, frames)
            }
            Motion::Other => (0.0, 0),
        };
        self.travelled = 0.0;
        self.near_edge.clear();
        // Room for all, so that no later frame allocates. Unused pages cost nothing.
        self.near_edge.reserve(nodes);
        Some(self.allowance * SAFETY_FACTOR)
    }

    #[inline]
    pub(super) fn remember(&mut self, index: usize, cube: Vec4, clearance: f32) {
        self.near_edge.push(NearEdge { index: index as u16, clearance, cube: cube.to_array() });
    }

    pub(super) fn end_sweep(&mut self) {
        self.near_edge.sort_unstable_by(|a, b| a.clearance.total_cmp(&b.clearance));
    }

    /// Sets the bits of the nodes that an edge may have reached in `tested`, and of those among
    /// them that are in view in `seen`.
    pub(super) fn test(&self, frustum: &Frustum, tested: &mut [u64], seen: &mut [u64]) {
        let reach = self.travelled * SAFETY_FACTOR;
        for node in self.near_edge.iter().take_while(|node| node.clearance <= reach) {
            let (page, bit) = crate::scene::page_and_bit(node.index.into());
            tested[page] |= bit;
            seen[page] |= select_unpredictable(frustum.touches(node.cube.into()), bit, 0);
        }
    }
}

//! While a camera only pans, a chunk of nodes retests a cached list of those near the view's edges.
//!
//! A *sweep* tests every node of the chunk, and caches those within a safety margin of an edge. No
//! other still node can enter or leave the view until the camera has moved by that margin, and the
//! chunk is then swept again. A cached node is retested only once the camera has moved by that
//! node's own distance from an edge.

use glam::Vec4;

use crate::scene::Frustum;

/// How many frames of motion a margin covers. Chunks take different values, so that their sweeps
/// fall in different frames.
const SWEEP_PERIODS: std::ops::Range<u32> = 24..56;

/// Distances are multiplied by this, to allow for rounding.
const SAFETY_FACTOR: f32 = 1.05;

/// How the view differs from the last frame's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    None,
    /// No plane turned, and none moved by more than this.
    Shift(f32),
    Other,
}

/// A node near an edge of the view. Its bounding cube is copied here, because such nodes lie far
/// apart in memory.
struct NearEdge {
    /// The node's position in its chunk.
    index: u16,
    /// The result of its last test.
    is_seen: bool,
    clearance: f32,
    cube: [f32; 4],
}

#[derive(Default)]
pub(super) struct EdgeCache {
    /// How far the view's planes may move before the next sweep.
    allowance: f32,
    /// How far they have moved since the last sweep.
    travelled: f32,
    /// The frames left until the next sweep. Without this limit, one jump of the camera would leave
    /// a wide margin, and a long list, for ever.
    frames: u32,
    /// Sorted by distance from an edge, nearest first.
    near_edge: Vec<NearEdge>,
}

impl EdgeCache {
    /// Decides whether the chunk must be swept. If so, returns the margin within which the caller
    /// should [`remember`](Self::remember) nodes.
    pub(super) fn sweep(&mut self, motion: Motion, chunk: usize, nodes: usize) -> Option<f32> {
        (self.allowance, self.frames) = match motion {
            Motion::None => return None,
            Motion::Shift(shift) if self.frames > 0 && self.travelled + shift <= self.allowance => {
                (self.travelled, self.frames) = (self.travelled + shift, self.frames - 1);
                return None;
            }
            Motion::Shift(shift) => {
                let frames = SWEEP_PERIODS.start + (chunk % SWEEP_PERIODS.len()) as u32;
                // The margin is a quarter wider than needed, in case the camera speeds up.
                (shift * frames as f32 * 1.25, frames)
            }
            Motion::Other => (0.0, 0),
        };
        self.travelled = 0.0;
        self.near_edge.clear();
        // Reserves room for every node, so that no later frame allocates. Memory that is never
        // touched costs nothing.
        self.near_edge.reserve(nodes);
        Some(self.allowance * SAFETY_FACTOR)
    }

    #[inline]
    pub(super) fn remember(&mut self, index: usize, cube: Vec4, is_seen: bool, clearance: f32) {
        self.near_edge.push(NearEdge {
            index: index as u16,
            is_seen,
            clearance,
            cube: cube.to_array(),
        });
    }

    pub(super) fn end_sweep(&mut self) {
        self.near_edge.sort_unstable_by(|a, b| a.clearance.total_cmp(&b.clearance));
    }

    /// Retests the cached nodes that an edge may have reached, and calls `on_crossing` with each
    /// that has entered or left the view.
    pub(super) fn test(&mut self, frustum: &Frustum, mut on_crossing: impl FnMut(u32)) {
        let reach = self.travelled * SAFETY_FACTOR;
        for node in self.near_edge.iter_mut().take_while(|node| node.clearance <= reach) {
            if frustum.touches(node.cube.into()) != node.is_seen {
                node.is_seen = !node.is_seen;
                on_crossing(node.index.into());
            }
        }
    }
}

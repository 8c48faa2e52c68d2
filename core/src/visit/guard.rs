//! Lets a view slide over a chunk while testing only the nodes that are near its edges.
//!
//! Now and then a *sweep* tests every node, and notes those within a margin of an edge. Until the
//! view has moved by that margin, no other node that keeps still can enter or leave it.

use glam::Vec4;

use crate::camera::Frustum;

/// Chunks differ in how many frames' motion their margin covers, which spreads their sweeps.
const PATIENCE: std::ops::Range<u32> = 24..56;

/// How the view differs from the last frame's.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Motion {
    None,
    /// No plane turned, and none moved by more than this.
    Shift(f32),
    Other,
}

#[derive(Default)]
pub(super) struct Guard {
    /// How much further the planes may move.
    allowance: f32,
    /// A limit in time too, or one jump would leave a wide margin for ever.
    frames: u32,
    /// Each node's index in the chunk, and its cube. Copies, since the nodes lie far apart.
    near_edges: Vec<(u16, [f32; 4])>,
}

impl Guard {
    /// If the chunk must be swept, the margin within which to [`note`](Self::note) nodes.
    pub(super) fn sweep(&mut self, motion: Motion, chunk: usize, nodes: usize) -> Option<f32> {
        (self.allowance, self.frames) = match motion {
            Motion::None => return None,
            Motion::Shift(shift) if self.frames > 0 && shift <= self.allowance => {
                (self.allowance, self.frames) = (self.allowance - shift, self.frames - 1);
                return None;
            }
            Motion::Shift(shift) => {
                let frames = PATIENCE.start + (chunk % PATIENCE.len()) as u32;
                // A quarter more, for a view that gathers speed.
                (shift * frames as f32 * 1.25, frames)
            }
            Motion::Other => (0.0, 0),
        };
        self.near_edges.clear();
        // Room for all, so that no later frame allocates. Unused pages cost nothing.
        self.near_edges.reserve(nodes);
        // A little wider, against rounding.
        Some(self.allowance * 1.05)
    }

    #[inline]
    pub(super) fn note(&mut self, index: usize, cube: Vec4) {
        self.near_edges.push((index as u16, cube.to_array()));
    }

    /// Sets the bits of the noted nodes in `noted`, and of those that are in view in `seen`.
    pub(super) fn test(&self, frustum: &Frustum, noted: &mut [u64], seen: &mut [u64]) {
        for &(index, cube) in &self.near_edges {
            let (page, bit) = crate::scene::page_and_bit(index.into());
            noted[page] |= bit;
            seen[page] |= if frustum.touches(cube.into()) { bit } else { 0 };
        }
    }
}

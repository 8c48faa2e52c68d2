//! The key that orders what a camera draws. Picking uses it too, to find what is on top.

use frameweave_jobs::SortKey;

/// The parts of a camera's picture, in order. Each has 31 bits of the key to itself, so that a key
/// has 33: three passes of the radix sort.
#[derive(Clone, Copy)]
pub(crate) enum Queue {
    BelowZero,
    OpaqueMeshes,
    TransparentMeshes,
    ZeroAndAbove,
}

impl Queue {
    #[inline]
    pub(crate) fn key(self, within: u32) -> SortKey {
        SortKey::from_bits((self as u64) << 31 | u64::from(within & u32::MAX >> 1))
    }
}

/// The key of a node; for a mesh, with its `depth` ahead of the camera.
#[inline]
pub(crate) fn draw_key(global_z: f32, depth: Option<f32>) -> SortKey {
    // Adding 0 turns -0 into 0, which it equals.
    let z = (global_z + 0.0).to_bits();
    match depth.filter(|_| z == 0) {
        Some(depth) => {
            let bits = depth.to_bits();
            let far_first = if depth.is_sign_negative() { bits } else { !bits & u32::MAX >> 1 };
            Queue::TransparentMeshes.key(far_first >> 1)
        }
        None if z >> 31 == 1 => Queue::BelowZero.key(!z),
        None => Queue::ZeroAndAbove.key(z),
    }
}

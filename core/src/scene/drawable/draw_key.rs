//! The key that orders what a camera draws. Picking uses it too, to find what is on top.

use frameweave_jobs::SortKey;

/// The parts of a camera's picture, in drawing order. A key has 2 bits for the part and 31 for the
/// order within it, and 33 bits take three passes of the radix sort.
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

/// The sort key of a node. For a transparent mesh, `depth` is its distance ahead of the camera.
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

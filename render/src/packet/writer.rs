//! How a worker sends instance data to the GPU.

use bytemuck::Pod;
use glam::Vec3;

use crate::packet::buffer_id::BufferId;
use crate::{Look, Quad};

/// Copies instance data straight into memory that the GPU reads. See [`Packet::write`].
///
/// Consecutive writes to neighbouring slots of one buffer become a single GPU copy. So write a run
/// of quads and then its looks, rather than alternating between them.
///
/// [`Packet::write`]: crate::Packet::write
#[derive(Debug, Default)]
pub struct Writer {
    #[cfg(feature = "gpu")]
    pub(crate) staged: super::staging::StagedWrites,
}

impl Writer {
    /// Replaces the quads of the slots from `first_slot` on.
    #[inline]
    pub fn quads(&mut self, first_slot: u32, quads: &[Quad]) {
        self.put(BufferId::Quads, first_slot, quads);
    }

    /// Replaces the looks of the slots from `first_slot` on.
    #[inline]
    pub fn looks(&mut self, first_slot: u32, looks: &[Look]) {
        self.put(BufferId::Looks, first_slot, looks);
    }

    /// Replaces the z axes of the slots from `first_slot` on. Only meshes have one, and a packet
    /// that never writes any spends no memory on them.
    #[inline]
    pub fn z_axes(&mut self, first_slot: u32, axes: &[Vec3]) {
        self.put(BufferId::ZAxes, first_slot, axes);
    }

    #[inline]
    #[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
    pub(crate) fn put<T: Pod>(&mut self, buffer: BufferId, first: u32, items: &[T]) {
        #[cfg(feature = "gpu")]
        self.staged.put(
            buffer,
            u64::from(first) * size_of::<T>() as u64,
            bytemuck::cast_slice(items),
        );
    }
}

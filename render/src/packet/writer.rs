//! How a worker sends instance data to the GPU.

use bytemuck::Pod;
use glam::{Vec3, Vec4};

use crate::packet::buffer_id::{BufferId, Table};
use crate::{Look, Quad};

/// Copies instance data straight into memory that the GPU reads. See [`Packet::write`].
///
/// Consecutive writes to neighbouring slots of one buffer become a single GPU copy. So write a run
/// of quads and then its looks, rather than alternating between them. For slots that lie apart, use
/// the methods that take one item: all of those together cost one copy and one dispatch.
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
        self.put(BufferId::Table(Table::Quads), first_slot, quads);
    }

    /// Replaces the looks of the slots from `first_slot` on.
    #[inline]
    pub fn looks(&mut self, first_slot: u32, looks: &[Look]) {
        self.put(BufferId::Table(Table::Looks), first_slot, looks);
    }

    /// Replaces the z axes of the slots from `first_slot` on. Only meshes have one, and a packet
    /// that never writes any spends no memory on them.
    #[inline]
    pub fn z_axes(&mut self, first_slot: u32, axes: &[Vec3]) {
        self.put(BufferId::Table(Table::ZAxes), first_slot, axes);
    }

    /// Replaces the numbers that materials read, for the slots from `first_slot` on. A packet that
    /// never writes any spends no memory on them.
    #[inline]
    pub fn numbers(&mut self, first_slot: u32, numbers: &[Vec4]) {
        self.put(BufferId::Table(Table::Numbers), first_slot, numbers);
    }

    /// Replaces one slot's numbers.
    #[inline]
    pub fn numbers_of(&mut self, slot: u32, numbers: Vec4) {
        self.scatter(Table::Numbers, slot, numbers);
    }

    /// Replaces one slot's quad.
    #[inline]
    pub fn quad(&mut self, slot: u32, quad: Quad) {
        self.scatter(Table::Quads, slot, quad);
    }

    /// Replaces one slot's look.
    #[inline]
    pub fn look(&mut self, slot: u32, look: Look) {
        self.scatter(Table::Looks, slot, look);
    }

    /// Replaces one slot's z axis.
    #[inline]
    pub fn z_axis(&mut self, slot: u32, axis: Vec3) {
        self.scatter(Table::ZAxes, slot, axis);
    }

    #[inline]
    #[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
    fn scatter<T: Pod>(&mut self, table: Table, slot: u32, item: T) {
        #[cfg(feature = "gpu")]
        self.staged.add_record(table, slot, bytemuck::bytes_of(&item));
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

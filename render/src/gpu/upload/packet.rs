//! Moving what a packet has staged into its buffers.

use glam::Vec3;

use super::packet_buffers::{PacketBuffers, Uniforms, ViewBuffers};
use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::Layouts;
use crate::packet::buffer_id::BufferId;
use crate::{Error, Look, Packet, Quad, Result};

/// Gives `packet` room for this frame, recording the copies that keep what it had.
pub(crate) fn grow_buffers(
    packet: &mut Packet,
    gpu: &Gpu,
    layouts: &Layouts,
    encoder: &mut wgpu::CommandEncoder,
) -> Result<()> {
    if packet.slots > Packet::MAX_SLOTS {
        return Err(Error::TooManySlots { slots: packet.slots });
    }
    let slots = u64::from(packet.slots);
    let axes = written_end::<Vec3>(packet, BufferId::ZAxes);
    let quads = written_end::<Quad>(packet, BufferId::Quads);
    let written = written_end::<Look>(packet, BufferId::Looks).max(quads).max(axes);
    // Such a write would otherwise land in spare capacity or fail obscurely.
    if written > slots {
        return Err(Error::SlotOutOfRange { slot: written - 1, slots: packet.slots });
    }

    let kept = packet.buffers.take().and_then(|buffers| buffers.downcast().ok());
    let mut buffers = kept.unwrap_or_else(|| Box::new(PacketBuffers::new(gpu)));
    buffers.has_z_axes |= axes > 0;
    buffers.grow(gpu, layouts, encoder, slots);
    buffers.lines.grow(gpu, encoder, packet.lines.len() as u64);
    let views = buffers.views.len().max(packet.views.len()).max(packet.order_lengths.len());
    buffers.views.resize_with(views, || ViewBuffers::new(gpu, layouts));
    for (view, sent) in buffers.views.iter_mut().zip(&packet.order_lengths) {
        // Room for every slot, so that it does not grow as more of them come into view.
        view.order.grow(gpu, encoder, sent.map_or(0, |len| slots.max(len.into())));
    }
    // Buffers that failed to allocate are dropped, and the next frame starts from nothing.
    gpu.check()?;
    packet.buffers = Some(buffers);
    Ok(())
}

/// Records the copies of all that `packet` has for the GPU, and moves their blocks to `sent`.
pub(crate) fn record_copies(
    packet: &mut Packet,
    encoder: &mut wgpu::CommandEncoder,
    sent: &mut Vec<wgpu::Buffer>,
) {
    packet.write(|writer| {
        for (index, view) in (0..).zip(&packet.views) {
            writer.put(BufferId::Uniforms(index), 0, &[Uniforms::new(view, &packet.light)]);
        }
        writer.put(BufferId::Lines, 0, &packet.lines);
    });
    packet.uploaded_bytes = 0;
    let Some(buffers) = PacketBuffers::of(packet.buffers.as_deref()) else { return };
    for writer in packet.writers.reserve(0) {
        packet.uploaded_bytes += writer.staged.bytes();
        writer.staged.flush(sent, |block, from, buffer, to| {
            buffers.get(buffer).copy(encoder, block, from, to);
        });
    }
}

/// The slot just past the last one written to `buffer`, a table of `T`, in this frame.
fn written_end<T>(packet: &mut Packet, buffer: BufferId) -> u64 {
    let bytes =
        packet.writers.reserve(0).iter().map(|writer| writer.staged.written_end(buffer)).max();
    bytes.unwrap_or(0) / size_of::<T>() as u64
}

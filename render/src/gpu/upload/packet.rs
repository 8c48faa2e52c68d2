//! Moving what a packet has staged into its buffers.

use glam::Vec3;

use super::packet_buffers::{PacketBuffers, Uniforms, ViewBuffers};
use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::Layouts;
use crate::packet::buffer_id::BufferId;
use crate::{Error, Look, Packet, Quad, Result};

/// Grows the packet's buffers to fit this frame, recording the copies that keep their contents.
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
    // A write past the last slot is refused here. It would otherwise land in spare capacity, or
    // fail with an obscure error from wgpu.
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
        // The order gets room for every slot, so that it need not grow as more of them come into
        // view.
        view.order.grow(gpu, encoder, sent.map_or(0, |len| slots.max(len.into())));
    }
    // If a buffer could not be allocated, all are dropped here, and the next frame makes new ones.
    gpu.check()?;
    packet.buffers = Some(buffers);
    Ok(())
}

/// Stages the packet's uniforms and lines, records the copies of all that is staged, and moves the
/// staging blocks to `sent`.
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
    // Reserving none just returns the writers that there are.
    for writer in packet.writers.reserve(0) {
        packet.uploaded_bytes += writer.staged.bytes();
        writer.staged.flush(sent, |block, from, buffer, to| {
            buffers.get(buffer).copy(encoder, block, from, to);
        });
    }
}

/// The slot just past the last one written in this frame to `buffer`, whose items are `T`.
fn written_end<T>(packet: &mut Packet, buffer: BufferId) -> u64 {
    let bytes =
        packet.writers.reserve(0).iter().map(|writer| writer.staged.written_end(buffer)).max();
    bytes.unwrap_or(0) / size_of::<T>() as u64
}

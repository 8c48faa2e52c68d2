//! Moving what a packet has staged into its buffers.

use super::packet_buffers::{PacketBuffers, Uniforms, ViewBuffers};
use super::scatter::Scatter;
use crate::gpu::device::Gpu;
use crate::gpu::device::layouts::Layouts;
use crate::packet::buffer_id::{BufferId, Table};
use crate::{Error, Packet, Result};

/// Grows the packet's buffers to fit this frame, recording the copies that keep their contents.
pub(crate) fn grow_buffers(
    packet: &mut Packet,
    gpu: &Gpu,
    layouts: &Layouts,
    scatter: &Scatter,
    encoder: &mut wgpu::CommandEncoder,
) -> Result<()> {
    if packet.slots > Packet::MAX_SLOTS {
        return Err(Error::TooManySlots { slots: packet.slots });
    }
    let slots = u64::from(packet.slots);
    let [quads, looks, axes, numbers] = Table::ALL.map(|table| {
        let ends = packet.writers.reserve(0).iter().map(|writer| writer.staged.written_end(table));
        ends.max().unwrap_or(0)
    });
    let written = quads.max(looks).max(axes).max(numbers);
    // A write past the last slot is refused here. It would otherwise land in spare capacity, or
    // fail with an obscure error from wgpu.
    if written > slots {
        return Err(Error::SlotOutOfRange { slot: written - 1, slots: packet.slots });
    }

    let kept = packet.buffers.take().and_then(|buffers| buffers.downcast().ok());
    let mut buffers = kept.unwrap_or_else(|| Box::new(PacketBuffers::new(gpu)));
    buffers.has_z_axes |= axes > 0;
    buffers.has_numbers |= numbers > 0;
    buffers.grow(gpu, layouts, encoder, slots);
    for (table, records) in Table::ALL.into_iter().zip(&mut buffers.records) {
        records.grow(gpu, encoder, records_to_scatter(packet, table, scatter).unwrap_or(0));
    }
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
    gpu: &Gpu,
    scatter: &mut Scatter,
    encoder: &mut wgpu::CommandEncoder,
    sent: &mut Vec<wgpu::Buffer>,
) {
    packet.write(|writer| {
        for (index, view) in (0..).zip(&packet.views) {
            writer.put(BufferId::Uniforms(index), 0, &[Uniforms::new(view, &packet.light)]);
        }
        writer.put(BufferId::Lines, 0, &packet.lines);
    });
    let counts = Table::ALL.map(|table| {
        let count = records_to_scatter(packet, table, scatter);
        let mut offset = 0;
        for writer in packet.writers.reserve(0) {
            let bytes = writer.staged.record_bytes(table) as u64;
            writer.staged.stage_records(table, count.and(Some(offset)));
            offset += bytes;
        }
        count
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
    let mut scattered =
        Table::ALL.into_iter().zip(counts).filter_map(|(it, count)| Some((it, count?))).peekable();
    if scattered.peek().is_some() {
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for (table, count) in scattered {
            let [records, items] = [BufferId::Records(table), BufferId::Table(table)]
                .map(|buffer| &buffers.get(buffer).segments[0]);
            scatter.dispatch(gpu, &mut pass, table, (records, count), items);
        }
    }
}

/// How many records a table has in this frame, or `None` if each must be a copy. A dispatch reaches
/// only the first segment.
fn records_to_scatter(packet: &mut Packet, table: Table, scatter: &Scatter) -> Option<u64> {
    let bytes: usize =
        packet.writers.reserve(0).iter().map(|it| it.staged.record_bytes(table)).sum();
    let count = (bytes / size_of::<u32>() / table.record_words()) as u64;
    (scatter.suits(count) && packet.slots <= packet.segment_slots()).then_some(count)
}

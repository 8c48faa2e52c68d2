//! An array on the GPU that may be larger than the device's limit on a buffer.

use std::ops::Range;

use wgpu::BufferUsages;

use crate::gpu::device::Gpu;

/// Items of one type, cut into segments that each fit a buffer and a binding. All such arrays are
/// cut at the same indices, and every segment but the last is full.
#[derive(Debug)]
pub(crate) struct SegmentedBuffer {
    label: &'static str,
    usage: BufferUsages,
    item_bytes: u64,
    segment_items: u64,
    capacity: u64,
    pub(crate) segments: Vec<wgpu::Buffer>,
}

impl SegmentedBuffer {
    /// Starts with room for one item, since a binding cannot be empty.
    pub(crate) fn new<T>(gpu: &Gpu, label: &'static str, usage: BufferUsages) -> Self {
        Self::of_bytes(gpu, label, usage, size_of::<T>())
    }

    /// As [`new`](Self::new), for items of this many bytes.
    pub(crate) fn of_bytes(
        gpu: &Gpu,
        label: &'static str,
        usage: BufferUsages,
        bytes: usize,
    ) -> Self {
        let usage = usage | BufferUsages::COPY_SRC | BufferUsages::COPY_DST;
        let (item_bytes, segment_items) = (bytes as u64, u64::from(gpu.segment_slots));
        let segments = vec![gpu.buffer(label, item_bytes, usage)];
        Self { label, usage, item_bytes, segment_items, capacity: 1, segments }
    }

    /// Makes room for `count` items, recording the copy that keeps the contents. Returns whether
    /// any buffer is new.
    pub(crate) fn grow(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        count: u64,
    ) -> bool {
        if count <= self.capacity {
            return false;
        }
        // Growing by at least an eighth amortises the copies without doubling a large scene's
        // memory.
        let capacity = count.max(self.capacity + self.capacity / 8);
        for (index, items) in split(self.capacity..capacity, self.segment_items) {
            let grown = gpu.buffer(self.label, items.end * self.item_bytes, self.usage);
            match self.segments.get_mut(index) {
                Some(old) => {
                    encoder.copy_buffer_to_buffer(old, 0, &grown, 0, old.size());
                    *old = grown;
                }
                None => self.segments.push(grown),
            }
        }
        self.capacity = capacity;
        true
    }

    /// Records a copy from the offset `from` of `source` to the bytes `to` of this array.
    pub(crate) fn copy(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        source: &wgpu::Buffer,
        mut from: u64,
        to: Range<u64>,
    ) {
        for (index, Range { start, end }) in split(to, self.segment_items * self.item_bytes) {
            encoder.copy_buffer_to_buffer(source, from, &self.segments[index], start, end - start);
            from += end - start;
        }
    }

    /// Splits `items` by segment, giving each buffer and the range of items in it. Items past the
    /// capacity are left out.
    pub(crate) fn locate(
        &self,
        items: Range<u32>,
    ) -> impl Iterator<Item = (&wgpu::Buffer, Range<u32>)> {
        split(items.start.into()..self.capacity.min(items.end.into()), self.segment_items)
            .map(|(index, part)| (&self.segments[index], part.start as u32..part.end as u32))
    }
}

/// Cuts `range` at the multiples of `step`. Gives the index of each step that it touches, and the
/// range relative to the start of that step.
fn split(mut range: Range<u64>, step: u64) -> impl Iterator<Item = (usize, Range<u64>)> {
    std::iter::from_fn(move || {
        (!range.is_empty()).then(|| {
            let (index, start) = (range.start / step, range.start % step);
            let len = (step - start).min(range.end - range.start);
            range.start += len;
            (index as usize, start..start + len)
        })
    })
}

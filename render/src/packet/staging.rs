//! Staging: a writer copies its data into mapped blocks, and notes where the GPU must copy it to.

use std::fmt::Debug;
use std::ops::Range;
use std::sync::Arc;

use super::buffer_id::{BufferId, Table};

/// Lends mapped blocks to writers. It is all that a packet sees of its renderer.
pub(crate) trait BlockSource: Debug + Send + Sync {
    /// A free block and its mapped memory. If there is none, the next submit returns the error.
    fn take(&self) -> Option<(wgpu::Buffer, wgpu::BufferViewMut)>;

    /// Says how many writers may each hold a block at once.
    fn expect_writers(&self, count: usize);

    /// Takes back a block that is mapped.
    fn give_back(&self, block: wgpu::Buffer);

    /// How many slots the device can bind at once.
    fn segment_slots(&self) -> u32;
}

/// One copy from a block to a buffer. Offsets and the length are in bytes.
#[derive(Debug)]
struct StagedCopy {
    block: usize,
    from: u64,
    buffer: BufferId,
    to: u64,
    len: u64,
}

/// What one writer has written this frame.
#[derive(Debug, Default)]
pub(crate) struct StagedWrites {
    pool: Option<Arc<dyn BlockSource>>,
    blocks: Vec<wgpu::Buffer>,
    /// The last block's memory, while it has room.
    view: Option<wgpu::BufferViewMut>,
    used: usize,
    copies: Vec<StagedCopy>,
    /// By [`Table`]. They are staged at the submit, when it is known how many there are.
    records: [Vec<u8>; Table::ALL.len()],
    /// By [`Table`]: the slot after the highest that has a record.
    record_ends: [u32; Table::ALL.len()],
}

impl StagedWrites {
    /// Sets the source of blocks, if there is none yet.
    pub(crate) fn connect(&mut self, pool: &Arc<dyn BlockSource>) {
        if self.pool.is_none() {
            self.pool = Some(pool.clone());
            // A writer's share of the work varies between frames. Reserving now keeps a steady
            // frame from allocating.
            self.blocks.reserve(128);
            self.copies.reserve(1 << 14);
            self.records.iter_mut().for_each(|records| records.reserve(1 << 18));
        }
    }

    /// Stages `bytes` for the byte offset `to` of `buffer`.
    pub(crate) fn put(&mut self, buffer: BufferId, mut to: u64, mut bytes: &[u8]) {
        let Some(pool) = &self.pool else { return };
        while !bytes.is_empty() {
            let view = match &mut self.view {
                Some(view) => view,
                None => {
                    // The pool has reported the failure, and the next submit returns it.
                    let Some((block, view)) = pool.take() else { return };
                    self.blocks.push(block);
                    self.used = 0;
                    self.view.insert(view)
                }
            };
            let (now, later) = bytes.split_at(bytes.len().min(view.len() - self.used));
            view.slice(self.used..self.used + now.len()).copy_from_slice(now);

            let (block, from, len) = (self.blocks.len() - 1, self.used as u64, now.len() as u64);
            match self.copies.last_mut() {
                Some(last)
                    if (last.block, last.buffer, last.to + last.len) == (block, buffer, to) =>
                {
                    last.len += len;
                }
                _ => self.copies.push(StagedCopy { block, from, buffer, to, len }),
            }
            (to, bytes) = (to + len, later);
            self.used += now.len();
            if self.used == view.len() {
                self.view = None;
            }
        }
    }

    #[inline]
    pub(crate) fn add_record(&mut self, table: Table, slot: u32, item: &[u8]) {
        let (records, end) =
            (&mut self.records[table as usize], &mut self.record_ends[table as usize]);
        records.extend_from_slice(&slot.to_le_bytes());
        records.extend_from_slice(item);
        *end = slot.saturating_add(1).max(*end);
    }

    pub(crate) fn record_bytes(&self, table: Table) -> usize {
        self.records[table as usize].len()
    }

    /// Stages a table's records whole, for the byte `offset` of its buffer of records. With `None`,
    /// it stages each as a copy of its own.
    pub(crate) fn stage_records(&mut self, table: Table, offset: Option<u64>) {
        let mut records = std::mem::take(&mut self.records[table as usize]);
        if let Some(offset) = offset {
            self.put(BufferId::Records(table), offset, &records);
        } else {
            let each = records.chunks(table.record_words() * size_of::<u32>());
            for (&slot, item) in each.filter_map(<[u8]>::split_first_chunk) {
                let to = u64::from(u32::from_le_bytes(slot)) * item.len() as u64;
                self.put(BufferId::Table(table), to, item);
            }
        }
        records.clear();
        (self.records[table as usize], self.record_ends[table as usize]) = (records, 0);
    }

    /// Drops writes that were never submitted. Their blocks are still mapped, so they go straight
    /// back to the pool.
    pub(crate) fn discard(&mut self) {
        self.view = None;
        self.copies.clear();
        self.records.iter_mut().for_each(Vec::clear);
        self.record_ends = Default::default();
        if let Some(pool) = &self.pool {
            self.blocks.drain(..).for_each(|block| pool.give_back(block));
        }
    }

    /// The slot just past the last one written in `table`.
    pub(crate) fn written_end(&self, table: Table) -> u64 {
        let copies = self.copies.iter().filter(|copy| copy.buffer == BufferId::Table(table));
        let bytes = copies.map(|copy| copy.to + copy.len).max().unwrap_or(0);
        (bytes / table.item_bytes() as u64).max(self.record_ends[table as usize].into())
    }

    /// How many bytes are staged.
    pub(crate) fn bytes(&self) -> usize {
        self.copies.iter().map(|copy| copy.len as usize).sum()
    }

    /// Unmaps the blocks, has `record` record each copy, and moves the blocks to `sent`.
    ///
    /// `record` gets the block, the offset in it, the destination, and the range of bytes there.
    pub(crate) fn flush(
        &mut self,
        sent: &mut Vec<wgpu::Buffer>,
        mut record: impl FnMut(&wgpu::Buffer, u64, BufferId, Range<u64>),
    ) {
        self.view = None;
        self.blocks.iter().for_each(wgpu::Buffer::unmap);
        for StagedCopy { block, from, buffer, to, len } in self.copies.drain(..) {
            record(&self.blocks[block], from, buffer, to..to + len);
        }
        sent.append(&mut self.blocks);
    }
}

//! Mapped blocks that workers fill and the GPU copies from.
//!
//! A block goes round: free and mapped, filled by one writer, unmapped and submitted, mapped again
//! once the GPU is done. The limit on frames in flight therefore bounds the number of blocks.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wgpu::BufferUsages;

use super::packet_buffers::Buffers;
use crate::gpu::device::Gpu;
use crate::packet::buffer_id::Target;

pub(crate) const BLOCK_BYTES: usize = 1 << 20;
/// A block unused for this many frames is freed, so that one busy frame is not paid for for ever.
const IDLE_FRAMES: u64 = 60;

/// The pool of free blocks.
#[derive(Debug)]
pub(crate) struct Staging {
    gpu: Gpu,
    free: Mutex<Free>,
}

#[derive(Debug)]
struct Free {
    /// Each with the frame of its return. Taking from the top lets the surplus grow old.
    blocks: Vec<(wgpu::Buffer, u64)>,
    frame: u64,
}

impl Staging {
    pub(crate) fn new(gpu: &Gpu) -> Arc<Self> {
        let free = Free { blocks: Vec::with_capacity(256), frame: 0 };
        Arc::new(Self { gpu: gpu.clone(), free: Mutex::new(free) })
    }

    pub(crate) fn segment_slots(&self) -> u32 {
        self.gpu.segment_slots
    }

    /// Takes back each of a submitted frame's blocks when the GPU has read it.
    pub(crate) fn recall(self: &Arc<Self>, blocks: impl Iterator<Item = wgpu::Buffer>) {
        for block in blocks {
            let pool = Arc::downgrade(self);
            block.clone().map_async(wgpu::MapMode::Write, .., move |result| {
                if let (Ok(()), Some(pool)) = (result, pool.upgrade()) {
                    pool.give(block);
                }
            });
        }
    }

    /// Frees the blocks that have long been idle.
    pub(crate) fn end_frame(&self) {
        let Free { blocks, frame } = &mut *self.lock();
        *frame += 1;
        blocks.retain(|(_, returned)| *frame - returned <= IDLE_FRAMES);
    }

    pub(crate) fn take(&self) -> Option<(wgpu::Buffer, wgpu::BufferViewMut)> {
        let reused = self.lock().blocks.pop().map(|(block, _)| block);
        let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
        let block = reused.unwrap_or_else(|| self.gpu.buffer("staging", BLOCK_BYTES as u64, usage));
        let view = block.get_mapped_range_mut(..).map_err(|error| self.gpu.report(error)).ok()?;
        Some((block, view))
    }

    fn give(&self, block: wgpu::Buffer) {
        let Free { blocks, frame } = &mut *self.lock();
        blocks.push((block, *frame));
    }

    fn lock(&self) -> MutexGuard<'_, Free> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// One copy from a block into a target, in bytes.
#[derive(Debug)]
struct Transfer {
    block: usize,
    from: u64,
    target: Target,
    to: u64,
    len: u64,
}

/// What one writer has written this frame.
#[derive(Debug, Default)]
pub(crate) struct Staged {
    pool: Option<Arc<Staging>>,
    blocks: Vec<wgpu::Buffer>,
    /// The last block's memory, while it has room.
    view: Option<wgpu::BufferViewMut>,
    used: usize,
    transfers: Vec<Transfer>,
}

impl Staged {
    /// Gives the writer a pool, if it has none yet.
    pub(crate) fn connect(&mut self, pool: &Arc<Staging>) {
        if self.pool.is_none() {
            self.pool = Some(pool.clone());
            // A writer's share of a frame varies, and growing later would allocate mid-run.
            self.blocks.reserve(128);
            self.transfers.reserve(1 << 14);
        }
    }

    /// Stages `bytes` for the byte offset `to` of `target`.
    pub(crate) fn put(&mut self, target: Target, mut to: u64, mut bytes: &[u8]) {
        let Some(pool) = &self.pool else { return };
        while !bytes.is_empty() {
            let view = match &mut self.view {
                Some(view) => view,
                None => {
                    // The failure has been reported, and submit returns it.
                    let Some((block, view)) = pool.take() else { return };
                    self.blocks.push(block);
                    self.used = 0;
                    self.view.insert(view)
                }
            };
            let (now, later) = bytes.split_at(bytes.len().min(BLOCK_BYTES - self.used));
            view.slice(self.used..self.used + now.len()).copy_from_slice(now);

            let (block, from, len) = (self.blocks.len() - 1, self.used as u64, now.len() as u64);
            match self.transfers.last_mut() {
                Some(last)
                    if (last.block, last.target, last.to + last.len) == (block, target, to) =>
                {
                    last.len += len;
                }
                _ => self.transfers.push(Transfer { block, from, target, to, len }),
            }
            (to, bytes) = (to + len, later);
            self.used += now.len();
            if self.used == BLOCK_BYTES {
                self.view = None;
            }
        }
    }

    /// Forgets writes that were never submitted. Their blocks are still mapped, and so free.
    pub(crate) fn discard(&mut self) {
        self.view = None;
        self.transfers.clear();
        if let Some(pool) = &self.pool {
            self.blocks.drain(..).for_each(|block| pool.give(block));
        }
    }

    /// The byte just past the last one written to `target`.
    pub(crate) fn reach(&self, target: Target) -> u64 {
        let transfers = self.transfers.iter().filter(|transfer| transfer.target == target);
        transfers.map(|transfer| transfer.to + transfer.len).max().unwrap_or(0)
    }

    /// How many bytes are staged.
    pub(crate) fn bytes(&self) -> usize {
        self.transfers.iter().map(|transfer| transfer.len as usize).sum()
    }

    /// Records the copies, and moves their blocks, unmapped, to `sent`.
    pub(crate) fn flush(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        buffers: &Buffers,
        sent: &mut Vec<wgpu::Buffer>,
    ) {
        self.view = None;
        self.blocks.iter().for_each(wgpu::Buffer::unmap);
        for Transfer { block, from, target, to, len } in self.transfers.drain(..) {
            buffers.table(target).copy(encoder, &self.blocks[block], from, to..to + len);
        }
        sent.append(&mut self.blocks);
    }
}

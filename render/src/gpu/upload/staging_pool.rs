//! Mapped blocks that workers fill and the GPU copies from.
//!
//! Each block goes through a cycle: free and mapped, filled by one writer, unmapped and submitted,
//! then mapped again once the GPU is done with it. The limit on frames in flight therefore bounds
//! the number of blocks.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wgpu::BufferUsages;

use crate::gpu::device::Gpu;
use crate::packet::staging::{BLOCK_BYTES, BlockSource};

/// A block unused for this many frames is freed, so that the memory of one busy frame is not kept
/// for ever.
const IDLE_FRAMES: u64 = 60;

/// The pool of free blocks.
#[derive(Debug)]
pub(crate) struct StagingPool {
    gpu: Gpu,
    free: Mutex<FreeBlocks>,
}

#[derive(Debug)]
struct FreeBlocks {
    /// The blocks, each with the frame in which it came back. They are used as a stack, so spare
    /// blocks stay at the bottom until they are old enough to free.
    blocks: Vec<(wgpu::Buffer, u64)>,
    frame: u64,
}

impl StagingPool {
    pub(crate) fn new(gpu: &Gpu) -> Arc<Self> {
        let free = FreeBlocks { blocks: Vec::with_capacity(256), frame: 0 };
        Arc::new(Self { gpu: gpu.clone(), free: Mutex::new(free) })
    }

    /// Has each submitted block mapped again and returned to the pool once the GPU has read it.
    pub(crate) fn recall(self: &Arc<Self>, blocks: impl Iterator<Item = wgpu::Buffer>) {
        for block in blocks {
            let pool = Arc::downgrade(self);
            block.clone().map_async(wgpu::MapMode::Write, .., move |result| {
                if let (Ok(()), Some(pool)) = (result, pool.upgrade()) {
                    pool.give_back(block);
                }
            });
        }
    }

    /// Frees the blocks that have long been idle.
    pub(crate) fn end_frame(&self) {
        let FreeBlocks { blocks, frame } = &mut *self.lock();
        *frame += 1;
        blocks.retain(|(_, returned)| *frame - returned <= IDLE_FRAMES);
    }

    fn lock(&self) -> MutexGuard<'_, FreeBlocks> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl BlockSource for StagingPool {
    fn take(&self) -> Option<(wgpu::Buffer, wgpu::BufferViewMut)> {
        let reused = self.lock().blocks.pop().map(|(block, _)| block);
        let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
        let block = reused.unwrap_or_else(|| self.gpu.buffer("staging", BLOCK_BYTES as u64, usage));
        let view = block.get_mapped_range_mut(..).map_err(|error| self.gpu.report(error)).ok()?;
        Some((block, view))
    }

    fn give_back(&self, block: wgpu::Buffer) {
        let FreeBlocks { blocks, frame } = &mut *self.lock();
        blocks.push((block, *frame));
    }

    fn segment_slots(&self) -> u32 {
        self.gpu.segment_slots
    }
}

//! Mapped blocks that workers fill and the GPU copies from.
//!
//! Each block goes through a cycle: free and mapped, filled by one writer, unmapped and submitted,
//! then mapped again once the GPU is done with it. The limit on frames in flight therefore bounds
//! the number of blocks.

use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wgpu::BufferUsages;

use crate::gpu::device::Gpu;
use crate::packet::staging::BlockSource;

/// A block unused for this many frames is freed, so that the memory of one busy frame is not kept
/// for ever.
const IDLE_FRAMES: u64 = 60;

/// Each writer leaves a block partly empty in each frame in flight. So with more writers the blocks
/// are smaller, and that waste stays near this many bytes a frame.
const PARTLY_EMPTY_BYTES: u64 = 4 << 20;
const BLOCK_BYTES: RangeInclusive<u64> = 64 << 10..=1 << 20;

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
    block_bytes: u64,
}

impl StagingPool {
    pub(crate) fn new(gpu: &Gpu) -> Arc<Self> {
        let free = FreeBlocks {
            blocks: Vec::with_capacity(256),
            frame: 0,
            block_bytes: *BLOCK_BYTES.end(),
        };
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

    /// Frees the blocks that have long been idle, or are of another size than new ones.
    pub(crate) fn end_frame(&self) {
        let FreeBlocks { blocks, frame, block_bytes } = &mut *self.lock();
        *frame += 1;
        blocks.retain(|(block, returned)| {
            *frame - returned <= IDLE_FRAMES && block.size() == *block_bytes
        });
    }

    fn lock(&self) -> MutexGuard<'_, FreeBlocks> {
        self.free.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl BlockSource for StagingPool {
    fn take(&self) -> Option<(wgpu::Buffer, wgpu::BufferViewMut)> {
        let mut free = self.lock();
        let (reused, bytes) = (free.blocks.pop().map(|(block, _)| block), free.block_bytes);
        drop(free);
        let usage = BufferUsages::MAP_WRITE | BufferUsages::COPY_SRC;
        let block = reused.unwrap_or_else(|| self.gpu.buffer("staging", bytes, usage));
        let view = block.get_mapped_range_mut(..).map_err(|error| self.gpu.report(error)).ok()?;
        Some((block, view))
    }

    fn expect_writers(&self, count: usize) {
        let share = PARTLY_EMPTY_BYTES / count.next_power_of_two() as u64;
        self.lock().block_bytes = share.clamp(*BLOCK_BYTES.start(), *BLOCK_BYTES.end());
    }

    fn give_back(&self, block: wgpu::Buffer) {
        let FreeBlocks { blocks, frame, .. } = &mut *self.lock();
        blocks.push((block, *frame));
    }

    fn segment_slots(&self) -> u32 {
        self.gpu.segment_slots
    }
}

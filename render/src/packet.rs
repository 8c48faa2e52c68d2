//! All that submit needs to know of a frame.

use frameweave_jobs::Scratch;
use glam::Mat4;

use crate::draw_list::Batch;
use crate::{Color, Writer};

/// One frame on its way to the GPU: the camera, the changed instance data and the draw calls.
///
/// Use one packet for all frames: [`begin`](Self::begin), [`write`](Self::write) what changed,
/// [`DrawList::finish`](crate::DrawList::finish), submit. Until a renderer is attached it drops
/// what is written, and still counts batches.
#[derive(Debug)]
pub struct Packet {
    /// From the world to clip space, whose depth is `0..1`.
    pub view_projection: Mat4,
    /// The background.
    pub clear: Color,
    /// How many slots the GPU must hold. Growing keeps their contents.
    pub slots: u32,
    pub(crate) batches: Vec<Batch>,
    pub(crate) writers: Scratch<Writer>,
    #[cfg(feature = "gpu")]
    pub(crate) staging: Option<std::sync::Arc<crate::gpu::Staging>>,
    /// Made by the first submit.
    #[cfg(feature = "gpu")]
    pub(crate) buffers: Option<crate::gpu::Buffers>,
    /// The renderer is new, and has none of the data written so far.
    pub(crate) fresh: bool,
    /// A frame has begun and is not yet submitted.
    pub(crate) open: bool,
    /// The GPU lacks the draw order, even if the draw list has not changed.
    pub(crate) needs_order: bool,
}

impl Default for Packet {
    fn default() -> Self {
        Self {
            view_projection: Mat4::IDENTITY,
            clear: Color::BLACK,
            slots: 0,
            batches: Vec::new(),
            writers: Scratch::default(),
            #[cfg(feature = "gpu")]
            staging: None,
            #[cfg(feature = "gpu")]
            buffers: None,
            fresh: false,
            open: false,
            needs_order: false,
        }
    }
}

impl Packet {
    /// A new, empty packet for the same renderer, if any. Each packet has slots of its own.
    pub fn sibling(&self) -> Self {
        Self {
            #[cfg(feature = "gpu")]
            staging: self.staging.clone(),
            fresh: true,
            ..Self::default()
        }
    }

    /// Starts a frame. Returns true if every slot must be written again, because the renderer is
    /// new or the last frame was never submitted. With no renderer it returns false.
    pub fn begin(&mut self) -> bool {
        let rewrite = self.has_gpu() && (self.fresh || self.open);
        (self.fresh, self.open) = (false, true);
        self.needs_order |= rewrite;
        #[cfg(feature = "gpu")]
        self.writers.reserve(0).iter_mut().for_each(|writer| writer.staged.discard());
        rewrite
    }

    /// Whether a renderer is attached. If not, there is no point in writing.
    pub fn has_gpu(&self) -> bool {
        #[cfg(feature = "gpu")]
        return self.staging.is_some();
        #[cfg(not(feature = "gpu"))]
        false
    }

    /// Lends `work` a writer. Any number of workers may call this at once, each for a chunk.
    ///
    /// Separate calls reach the GPU in no set order, so they must not write the same data twice
    /// in a frame.
    pub fn write(&self, work: impl FnOnce(&mut Writer)) {
        #[cfg(feature = "gpu")]
        if let Some(staging) = &self.staging {
            return self.writers.lease(|writer| {
                writer.staged.connect(staging);
                work(writer);
            });
        }
        work(&mut Writer::default());
    }

    /// The number of batches, each of which is one draw call.
    pub fn draw_calls(&self) -> usize {
        self.batches.len()
    }

    /// The number of sprites drawn.
    pub fn visible(&self) -> usize {
        self.batches.last().map_or(0, |batch| batch.end as usize)
    }

    /// Makes a writer for each worker now, or the first frame in which all meet would allocate.
    pub(crate) fn reserve_writers(&mut self, count: usize) {
        let _writers = self.writers.reserve(count);
        #[cfg(feature = "gpu")]
        if let Some(staging) = &self.staging {
            _writers.iter_mut().for_each(|writer| writer.staged.connect(staging));
        }
    }
}

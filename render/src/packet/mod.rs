//! One frame as data: all that the renderer needs to draw it.
//!
//! This folder refers to assets by id, and never records a GPU command. Its only contact with a
//! device is the mapped memory that an attached renderer lends it (`staging.rs`).
//!
//! The visit fills a [`Packet`] on many workers. Each worker copies the instances that changed into
//! staging memory through a [`Writer`]. For each [`View`], a [`DrawList`] sorts the visible slots
//! and joins neighbours of equal [`Material`] into draw calls. If few slots have
//! changed, it edits its last result (`spaced_order.rs`). The renderer then reads the packet on one
//! thread.

pub(crate) mod buffer_id;
pub(crate) mod draw_call;
mod draw_list;
mod instance;
mod light;
mod material;
mod spaced_order;
#[cfg(feature = "gpu")]
pub(crate) mod staging;
mod target_order;
mod view;
mod writer;

use frameweave_jobs::Scratch;

pub use draw_list::DrawList;
pub use instance::{Line, Look, Quad};
pub use light::Light;
pub use material::{Blend, Filter, Material, Wrap};
pub use target_order::order_targets;
pub use view::{Area, View};
pub use writer::Writer;

/// One frame on its way to the GPU: the cameras, the changed instance data and the draw calls.
///
/// Reuse one packet for all frames: [`begin`](Self::begin), [`write`](Self::write) what changed,
/// [`DrawList::finish`] for each view, submit. Until a renderer is attached it drops what is
/// written, but still counts draw calls.
#[derive(Debug, Default)]
pub struct Packet {
    /// The cameras, drawn in this order. Depth is cleared before each. Keep the views from frame to
    /// frame, since new ones allocate.
    pub views: Vec<View>,
    /// How many slots the GPU must hold. Growing keeps their contents.
    pub slots: u32,
    /// The light that shades meshes.
    pub light: Light,
    /// Debug lines, drawn last in each view that [shows them](View::shows_lines).
    pub lines: Vec<Line>,
    pub(crate) writers: Scratch<Writer>,
    #[cfg(feature = "gpu")]
    pub(crate) staging: Option<std::sync::Arc<dyn staging::BlockSource>>,
    /// The renderer's buffers for this packet, made by the first submit. The packet only keeps
    /// them alive, so their type is left to the renderer.
    #[cfg(feature = "gpu")]
    pub(crate) buffers: Option<Box<dyn std::any::Any + Send + Sync>>,
    /// Whether the renderer was just attached, and so has none of the data written before.
    pub(crate) is_newly_attached: bool,
    /// Whether a frame has begun and is not yet submitted.
    pub(crate) awaits_submit: bool,
    /// For each view, the length of the draw order that was sent to the GPU, if one was.
    pub(crate) order_lengths: Vec<Option<u32>>,
    pub(crate) uploaded_bytes: usize,
}

impl Packet {
    /// The most slots that a packet can have, on any device.
    pub const MAX_SLOTS: u32 = crate::error::MAX_SLOTS;

    /// A new, empty packet for the same renderer, if any. Each packet has slots of its own.
    pub fn sibling(&self) -> Self {
        Self {
            #[cfg(feature = "gpu")]
            staging: self.staging.clone(),
            is_newly_attached: true,
            ..Self::default()
        }
    }

    /// Starts a frame. Returns true if every slot must be written again, because the renderer is
    /// new or the last frame was never submitted. With no renderer it returns false.
    pub fn begin(&mut self) -> bool {
        let rewrite = self.has_gpu() && (self.is_newly_attached || self.awaits_submit);
        (self.is_newly_attached, self.awaits_submit) = (false, true);
        if rewrite {
            self.order_lengths.clear();
        }
        #[cfg(feature = "gpu")]
        self.writers.reserve(0).iter_mut().for_each(|writer| writer.staged.discard());
        rewrite
    }

    /// Lets go of all that belongs to its renderer's device.
    #[cfg(feature = "gpu")]
    pub fn detach(&mut self) {
        (self.staging, self.buffers, self.writers) = (None, None, Scratch::default());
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

    /// The number of draw calls in all views.
    pub fn draw_calls(&self) -> usize {
        self.views.iter().map(|view| view.draw_calls.len()).sum()
    }

    /// The number of instances drawn, counted once for each view that draws them.
    pub fn visible(&self) -> usize {
        self.views.iter().map(|view| view.instances).sum()
    }

    /// The bytes of instance data, draw order, lines and cameras that its last submit sent.
    pub fn uploaded_bytes(&self) -> usize {
        self.uploaded_bytes
    }

    /// How many slots the device can bind at once.
    pub(crate) fn segment_slots(&self) -> u32 {
        #[cfg(feature = "gpu")]
        if let Some(staging) = &self.staging {
            return staging.segment_slots();
        }
        u32::MAX
    }

    /// Makes a writer for each worker ahead of need. Otherwise the first frame in which all workers
    /// write at the same time would allocate.
    pub(crate) fn reserve_writers(&mut self, count: usize) {
        let _writers = self.writers.reserve(count);
        #[cfg(feature = "gpu")]
        if let Some(staging) = &self.staging {
            staging.expect_writers(_writers.len());
            _writers.iter_mut().for_each(|writer| writer.staged.connect(staging));
        }
    }
}

//! The stages from the scene to the GPU: labels, visit, sort and merge, submit.
//!
//! It uses `scene/` and the folders that `scene/` uses, and never `update/`. Of a scene it writes
//! only the labels' glyphs.
//!
//! `labels.rs` turns text into glyphs. For each scene that shows (`scenes.rs`), `visit/` culls in
//! parallel, stages what has changed, and lists what each camera sees. `sort.rs` orders those lists
//! and merges them into the batches of a packet. `submit.rs` reads only the packets, on the main
//! thread.

mod debug_lines;
mod labels;
mod scenes;
mod sort;
mod stats;
#[cfg(feature = "gpu")]
mod submit;
mod visit;

use frameweave_render::{Effects, Fonts, Materials, Meshes, Textures};

use crate::schedule::Resources;

#[cfg(feature = "gpu")]
pub(crate) use submit::{
    Gpu, holds_a_frame, present, resize, show_held_frame, submit, submit_held, upload,
};

pub use debug_lines::DebugLines;
pub(crate) use labels::lay_out_labels;
pub(crate) use scenes::{Packets, Visits, visit_scenes};
pub(crate) use sort::sort_and_merge;
pub use stats::Stats;
pub(crate) use stats::record_stats;

pub(crate) fn install(resources: &mut Resources) {
    resources.insert(Textures::default());
    resources.insert(Meshes::default());
    resources.insert(Fonts::default());
    resources.insert(Materials::default());
    resources.insert(Effects::default());
    resources.insert(DebugLines::default());
    resources.insert(Visits::default());
    resources.insert(Packets::default());
    resources.insert(Stats::default());
    #[cfg(feature = "gpu")]
    resources.insert(Gpu::default());
    #[cfg(feature = "gpu")]
    resources.insert(frameweave_render::raw::Passes::default());
}

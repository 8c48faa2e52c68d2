//! From the scene to the GPU.

pub(crate) mod debug_lines;
pub(crate) mod labels;
pub(crate) mod scenes;
mod sort;
pub(crate) mod stats;
#[cfg(feature = "gpu")]
pub(crate) mod submit;
pub(crate) mod visit;

use frameweave_render::{Fonts, Meshes, Textures};

use crate::schedule::resources::Resources;

pub(crate) use labels::lay_out_labels;
pub(crate) use scenes::{Packets, visit_scenes};
pub(crate) use sort::sort_and_merge;
pub(crate) use stats::record_stats;
#[cfg(feature = "gpu")]
pub(crate) use submit::{holds_a_frame, present, submit, submit_held, upload};

pub(crate) fn install(resources: &mut Resources) {
    resources.insert(Textures::default());
    resources.insert(Meshes::default());
    resources.insert(Fonts::default());
    resources.insert(debug_lines::DebugLines::default());
    resources.insert(scenes::Visits::default());
    resources.insert(Packets::default());
    resources.insert(stats::Stats::default());
    #[cfg(feature = "gpu")]
    resources.insert(submit::Gpu::default());
    #[cfg(feature = "gpu")]
    resources.insert(frameweave_render::raw::Passes::default());
}

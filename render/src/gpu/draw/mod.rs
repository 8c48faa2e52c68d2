//! Records a frame's render passes and draw calls.
//!
//! It only reads what `upload/` has put on the GPU. `painter.rs` walks the packets' views in order.
//! For each view, `canvas.rs` supplies a render pass on the target, and `recorder.rs` records the
//! draw calls into it, with pipelines from `pipelines.rs`. `effects.rs` runs the passes over a whole
//! picture, between textures from `scratch.rs`.

mod canvas;
mod effects;
pub(crate) mod painter;
mod pipeline;
mod pipelines;
mod recorder;
mod scratch;

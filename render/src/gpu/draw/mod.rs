mod canvas;
pub(crate) mod painter;
mod pipeline;
mod recorder;

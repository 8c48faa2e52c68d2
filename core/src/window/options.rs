//! What kind of window to open.

use std::ops::RangeInclusive;

use frameweave_render::Backend;
use glam::UVec2;

use super::failure;
use crate::Result;

/// The largest texture that every device takes.
const MAX_SIDE: u32 = 8192;
const FPS: RangeInclusive<f64> = 0.001..=1_000_000.0;

/// The window that [`App::run_with`](crate::App::run_with) opens.
#[derive(Clone, Debug)]
#[must_use]
pub struct Window {
    pub(super) title: String,
    pub(super) size: UVec2,
    pub(super) backend: Backend,
    pub(super) fps: Option<f64>,
}

impl Window {
    /// A window of 1280×720 pixels on the best backend, paced by its monitor.
    pub fn new() -> Self {
        let size = UVec2::new(1280, 720);
        Self { title: "Frameweave".into(), size, backend: Backend::Auto, fps: None }
    }

    /// Sets the text of the title bar.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Sets the first size of the view, from 1 to 8192 pixels a side.
    pub fn size(self, size: UVec2) -> Self {
        Self { size, ..self }
    }

    /// Sets the graphics API to draw with.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Runs at most `fps` frames a second.
    pub fn fps(self, fps: f64) -> Self {
        Self { fps: Some(fps), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        let UVec2 { x, y } = self.size;
        if x.min(y) == 0 || x.max(y) > MAX_SIDE {
            return Err(failure(format!(
                "the size is {x}x{y}; a side must be from 1 to {MAX_SIDE}"
            )));
        }
        if let Some(fps) = self.fps.filter(|fps| !FPS.contains(fps)) {
            let (low, high) = FPS.into_inner();
            return Err(failure(format!(
                "the frame rate is {fps}; it must be from {low} to {high}"
            )));
        }
        if self.title.contains('\0') {
            return Err(failure(format!("the title {:?} must not hold a NUL", self.title)));
        }
        if self.backend == Backend::Noop {
            return Err(failure(
                "the noop backend has no surface; choose another, or run headless",
            ));
        }
        Ok(())
    }
}

impl Default for Window {
    fn default() -> Self {
        Self::new()
    }
}

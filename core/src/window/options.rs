//! What kind of window to open.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use frameweave_render::Backend;
use glam::UVec2;

use super::failure;
use crate::{Cursor, Result, WindowSettings};

const FPS: RangeInclusive<f64> = 0.001..=1_000_000.0;

/// The window that [`App::run_with`](crate::App::run_with) opens.
///
/// What is set here is written to the app's [`WindowSettings`], where jobs can change it later.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Window {
    title: Option<String>,
    size: Option<UVec2>,
    fullscreen: Option<bool>,
    vsync: Option<bool>,
    cursor: Option<Cursor>,
    pub(super) backend: Backend,
    pub(super) fps: Option<f64>,
    pub(super) end_flag: Option<Arc<AtomicBool>>,
}

impl Window {
    /// A window as the app's [`WindowSettings`] describe it, on the best backend.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the text of the title bar.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// Sets the first size of the view, from 1 to 8192 pixels a side.
    pub fn size(self, size: UVec2) -> Self {
        Self { size: Some(size), ..self }
    }

    /// Sets whether the window fills its monitor.
    pub fn fullscreen(self, fullscreen: bool) -> Self {
        Self { fullscreen: Some(fullscreen), ..self }
    }

    /// Sets whether frames wait for the display.
    pub fn vsync(self, vsync: bool) -> Self {
        Self { vsync: Some(vsync), ..self }
    }

    /// Shows, hides or holds the cursor.
    pub fn cursor(self, cursor: Cursor) -> Self {
        Self { cursor: Some(cursor), ..self }
    }

    /// Sets the graphics API to draw with.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Runs at most `fps` frames a second.
    pub fn frame_limit(self, fps: f64) -> Self {
        Self { fps: Some(fps), ..self }
    }

    /// Ends the app as the close button does, once any thread sets `flag`. The flag is read
    /// between frames, and ten times a second while waiting for one.
    ///
    /// This is for a program that handles Ctrl-C itself, since its handler is left alone.
    pub fn end_when(self, flag: Arc<AtomicBool>) -> Self {
        Self { end_flag: Some(flag), ..self }
    }

    /// What [`title`](Self::title) has set.
    pub fn get_title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// What [`size`](Self::size) has set.
    pub fn get_size(&self) -> Option<UVec2> {
        self.size
    }

    /// What [`fullscreen`](Self::fullscreen) has set.
    pub fn get_fullscreen(&self) -> Option<bool> {
        self.fullscreen
    }

    /// What [`vsync`](Self::vsync) has set.
    pub fn get_vsync(&self) -> Option<bool> {
        self.vsync
    }

    /// What [`cursor`](Self::cursor) has set.
    pub fn get_cursor(&self) -> Option<Cursor> {
        self.cursor
    }

    /// The graphics API to draw with.
    pub fn get_backend(&self) -> Backend {
        self.backend
    }

    /// What [`frame_limit`](Self::frame_limit) has set.
    pub fn get_frame_limit(&self) -> Option<f64> {
        self.fps
    }

    /// Checks these options, and returns `settings` with each option that was set written over it.
    pub(super) fn applied_to(&self, mut settings: WindowSettings) -> Result<WindowSettings> {
        if let Some(fps) = self.fps.filter(|fps| !FPS.contains(fps)) {
            let (low, high) = FPS.into_inner();
            return Err(failure(format!(
                "the frame rate is {fps}; it must be from {low} to {high}"
            )));
        }
        if self.backend == Backend::Noop {
            return Err(failure(
                "the noop backend has no surface; choose another, or run headless",
            ));
        }
        if let Some(title) = &self.title {
            settings.set_title(title)?;
        }
        if let Some(size) = self.size {
            settings.set_size(size)?;
        }
        settings.set_fullscreen(self.fullscreen.unwrap_or(settings.is_fullscreen()));
        settings.set_vsync(self.vsync.unwrap_or(settings.has_vsync()));
        settings.set_cursor(self.cursor.unwrap_or(settings.cursor()));
        Ok(settings)
    }
}

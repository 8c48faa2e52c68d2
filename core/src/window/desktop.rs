//! The window systems, which differ in when they report what.

use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasDisplayHandle, RawDisplayHandle};

/// It is a value and not a `cfg`, so that tests can drive each one's decisions on any machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Desktop {
    X11,
    Wayland,
    Windows,
    MacOs,
}

impl Desktop {
    pub(super) fn of(event_loop: &ActiveEventLoop) -> Self {
        match event_loop.display_handle().map(|handle| handle.as_raw()) {
            Ok(RawDisplayHandle::Wayland(_)) => Self::Wayland,
            Ok(RawDisplayHandle::Windows(_)) => Self::Windows,
            Ok(RawDisplayHandle::AppKit(_)) => Self::MacOs,
            _ => Self::X11,
        }
    }
}

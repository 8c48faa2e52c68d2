//! Running an app in a window, with winit.
//!
//! It uses `app/` and the folders under that, and is the only folder that names winit.
//!
//! `runner.rs` is the event loop: it waits until a frame is due, passes on the input that
//! `translate.rs` and `mouse.rs` make of winit's events, and runs the frame. `open.rs` keeps the
//! window and its surface in step with the app's settings.

mod interrupt;
mod mouse;
mod open;
mod options;
mod runner;
mod translate;

pub use options::Window;

use crate::Error;

fn failure(cause: impl ToString) -> Error {
    Error::Window { cause: cause.to_string() }
}

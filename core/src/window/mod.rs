//! Running an app in a window, with winit.
//!
//! It uses `app/` and the folders under that, and is the only folder that names winit.
//!
//! `runner.rs` is the event loop. `cadence.rs` decides when it runs a frame, on each of the systems in
//! `desktop.rs`. `open.rs` keeps the window and its surface in step with the app's settings, and
//! passes on the input that `translate.rs`, `keyboard.rs` and `mouse.rs` make of winit's events.
//! `gamepads.rs` adds that of gilrs.

mod alarm;
mod cadence;
mod desktop;
#[cfg(feature = "gamepad")]
mod gamepads;
mod interrupt;
mod keyboard;
mod mouse;
mod open;
mod options;
mod runner;
mod translate;

pub use interrupt::Interrupts;
pub use options::Window;

use crate::Error;

fn failure(cause: impl ToString) -> Error {
    Error::Window { cause: cause.to_string() }
}

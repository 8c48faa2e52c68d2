//! The keyboard, mouse, touch screen and gamepads, frozen once a frame.
//!
//! It uses only `schedule/`, and knows nothing of windows: `window/`, a host or a replay reports
//! what happened.
//!
//! Each report (`event.rs`) is folded into `state.rs` as it comes. The `sync input` job makes the
//! result the frame's input, and the fixed steps get what has changed since the last step.

mod composition;
mod control;
mod event;
mod event_list;
mod gamepad;
mod players;
mod state;

use crate::schedule::Resources;

pub use control::{Button, Control, Key};
pub use event::{InputEvent, PointerPhase, Touch};
#[cfg(feature = "gamepad")]
pub(crate) use gamepad::MAX_GAMEPADS;
pub use gamepad::{Gamepad, PadAxis, PadButton};
pub use players::{PlayerInput, Players};
pub use state::Input;
pub(crate) use state::StepInput;

pub(crate) fn install(resources: &mut Resources) {
    resources.insert(Input::default());
}

//! The keyboard, mouse and touch screen, frozen once a frame.
//!
//! It uses only `schedule/`, and knows nothing of windows: `window/`, a host or a replay reports
//! what happened.
//!
//! Each report (`event.rs`) is folded into `state.rs` as it comes. The `sync input` job makes the
//! result the frame's input, and the fixed steps get what has changed since the last step.

mod control;
mod event;
mod event_list;
mod players;
mod state;

use crate::schedule::Resources;

pub use control::{Button, Control, Key};
pub use event::{InputEvent, PointerPhase, Touch};
pub use players::{PlayerInput, Players};
pub use state::Input;
pub(crate) use state::StepInput;

pub(crate) fn install(resources: &mut Resources) {
    resources.insert(Input::default());
}

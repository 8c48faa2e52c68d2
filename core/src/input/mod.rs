//! Keys, buttons and the cursor, frozen once a frame.

mod control;
mod event;
mod event_list;
mod state;

pub use control::{Button, Control, Key};
pub use event::{InputEvent, PointerPhase, Touch};
pub use state::Input;

//! Keys, buttons and the cursor, frozen once a frame.

mod control;
mod event;
mod state;

pub use control::{Button, Control, Key};
pub use event::InputEvent;
pub use state::Input;

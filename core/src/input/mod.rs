//! Keys, buttons and the cursor, frozen once a frame.

mod control;
mod event;
mod event_list;
mod state;

pub use control::{Button, Control, Key};
pub use event::{InputEvent, PointerPhase, Touch};
pub use state::Input;

use crate::schedule::resources::Resources;

pub(crate) fn install(resources: &mut Resources) {
    resources.insert(Input::default());
}

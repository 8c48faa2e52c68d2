//! Runs an app in a window: wait, read the clock, read input, work.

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

//! Turns Ctrl-C and termination signals into a request for an orderly shutdown.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use winit::event_loop::EventLoopProxy;

/// The exit code that a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The event loop that gets the next interrupt. The first interrupt takes it out.
static LISTENER: Mutex<Option<EventLoopProxy<()>>> = Mutex::new(None);

/// A guard that sends the first interrupt to an event loop, as a user event, until it is dropped.
pub(super) struct Interrupts(());

impl Interrupts {
    pub(super) fn send_to(event_loop: EventLoopProxy<()>) -> Self {
        static INSTALL: Once = Once::new();
        *listener() = Some(event_loop);
        INSTALL.call_once(|| {
            if let Err(cause) = ctrlc::set_handler(interrupt) {
                log::debug!("Ctrl-C is left to the host: {cause}");
            }
        });
        Self(())
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        *listener() = None;
    }
}

/// The signal handler. With no event loop left to tell, it ends the process. That covers a second
/// Ctrl-C while a frame hangs, and any Ctrl-C after the run, since a handler cannot be removed.
fn interrupt() {
    if listener().take().is_none_or(|event_loop| event_loop.send_event(()).is_err()) {
        std::process::exit(INTERRUPTED);
    }
}

fn listener() -> MutexGuard<'static, Option<EventLoopProxy<()>>> {
    LISTENER.lock().unwrap_or_else(PoisonError::into_inner)
}

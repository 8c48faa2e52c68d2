//! Ctrl-C and termination signals, as a request to end in order.

use std::sync::{Mutex, MutexGuard, Once, PoisonError};

use winit::event_loop::EventLoopProxy;

/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

/// The running event loop, until it has been interrupted once.
static LISTENER: Mutex<Option<EventLoopProxy<()>>> = Mutex::new(None);

/// While this lives, the first interrupt goes to an event loop as a user event.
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

/// A handler cannot be removed, so after the run, or if a frame hangs, it ends the process.
fn interrupt() {
    if listener().take().is_none_or(|event_loop| event_loop.send_event(()).is_err()) {
        std::process::exit(INTERRUPTED);
    }
}

fn listener() -> MutexGuard<'static, Option<EventLoopProxy<()>>> {
    LISTENER.lock().unwrap_or_else(PoisonError::into_inner)
}

//! Turns Ctrl-C and termination signals into a call.

#[cfg(unix)]
mod unix;

use std::io;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[cfg(unix)]
use unix::{install, uninstall};

/// The exit code that a shell reports for a process that Ctrl-C ended.
pub(super) const INTERRUPTED: i32 = 130;

type Listener = Option<Box<dyn FnMut() + Send>>;
static LISTENER: Mutex<Listener> = Mutex::new(None);

/// While it lives, Ctrl-C, SIGTERM and SIGHUP call a function in place of ending the process.
///
/// [`App::run`](crate::App::run) has one of its own. A signal that the program handles or ignores
/// already, as under `nohup` or an earlier guard, is left alone.
#[derive(Debug)]
#[must_use]
pub struct Interrupts {
    is_listening: bool,
}

impl Interrupts {
    /// Calls `on_signal` on a thread of its own, once for each signal.
    pub fn catch(on_signal: impl FnMut() + Send + 'static) -> io::Result<Self> {
        let mut listener = listener();
        let is_listening = listener.is_none();
        if is_listening {
            install()?;
            *listener = Some(Box::new(on_signal));
        }
        Ok(Self { is_listening })
    }
}

impl Drop for Interrupts {
    fn drop(&mut self) {
        if self.is_listening {
            let mut listener = listener();
            uninstall();
            *listener = None;
        }
    }
}

fn on_signal() {
    match &mut *listener() {
        Some(listener) => listener(),
        None => std::process::exit(INTERRUPTED),
    }
}

fn listener() -> MutexGuard<'static, Listener> {
    LISTENER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// It fails only if the crate has a handler already, which is either this one or the program's.
#[cfg(not(unix))]
fn install() -> io::Result<()> {
    _ = ctrlc::set_handler(on_signal);
    Ok(())
}

/// The crate's handler stays for good, so `on_signal` ends the process when nobody listens.
#[cfg(not(unix))]
fn uninstall() {}

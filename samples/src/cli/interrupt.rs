//! Ctrl-C, SIGTERM and SIGHUP during the frames of `run`.
//!
//! The first signal asks the run to stop after the current frame, so that its results are printed
//! and its files saved. Before the frames, and in the other subcommands, there is nothing to save,
//! so no handler is installed and a signal ends the process as usual.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

/// What a shell reports for a process that Ctrl-C ended.
pub(super) const EXIT_CODE: u8 = 130;
/// How long a run has to stop. A frame may be very long, or a write may block on a full pipe.
const GRACE: Duration = Duration::from_secs(5);

/// Whether a signal has come. It guards no other data, so all accesses are relaxed.
static HAS_COME: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
static EXIT: Mutex<()> = Mutex::new(());

/// Installs the handler. It wakes the calling thread from [`sleep_until`].
pub(super) fn listen() {
    let sleeper = thread::current();
    let installed = frameweave::Interrupts::catch(move || {
        if HAS_COME.swap(true, Ordering::Relaxed) {
            exit();
        }
        sleeper.unpark();
        thread::spawn(|| {
            thread::sleep(GRACE);
            exit()
        });
    });
    // The handler stays until the process ends.
    if let Err(cause) = installed.map(std::mem::forget) {
        log::warn!("Ctrl-C will end this run without its results: {cause}");
    }
}

pub(super) fn has_come() -> bool {
    HAS_COME.load(Ordering::Relaxed)
}

/// The flag behind [`has_come`], for a window to watch.
pub(super) fn flag() -> Arc<AtomicBool> {
    HAS_COME.clone()
}

/// Returns at `deadline`, or as soon as a signal has come.
pub(super) fn sleep_until(deadline: Instant) {
    while let Some(left) = deadline.checked_duration_since(Instant::now()).filter(|_| !has_come()) {
        let _wait = frameweave::profile::wait("pacing");
        thread::park_timeout(left);
    }
}

/// While the guard lives, no signal ends the process. It is for a write that must not be cut.
pub(super) fn defer_exit() -> MutexGuard<'static, ()> {
    EXIT.lock().unwrap_or_else(PoisonError::into_inner)
}

fn exit() -> ! {
    let _no_more_writes = defer_exit();
    std::process::exit(EXIT_CODE.into())
}

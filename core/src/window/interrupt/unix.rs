//! Handlers for the signals that have none, which can be removed again.

#![expect(unsafe_code, reason = "only `sigaction` tells whether a signal is handled")]

use std::ffi::c_int;
use std::io::{self, Read};
use std::os::fd::IntoRawFd;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};
use std::{mem, ptr, thread};

const SIGNALS: [c_int; 3] = [libc::SIGINT, libc::SIGTERM, libc::SIGHUP];

/// The end of a pipe that is never closed, or -1. It is set before any handler is installed, and
/// guards no other data.
static PIPE: AtomicI32 = AtomicI32::new(-1);

/// A handler can safely do little else, so a thread reads the pipe and does the rest.
extern "C" fn write_to_pipe(_: c_int) {
    // SAFETY: `write` may be called in a handler, and reads one byte of a constant.
    unsafe { libc::write(PIPE.load(Relaxed), b"!".as_ptr().cast(), 1) };
}

pub(super) fn install() -> io::Result<()> {
    if PIPE.load(Relaxed) < 0 {
        let (mut reader, writer) = io::pipe()?;
        thread::Builder::new().name("signals".into()).spawn(move || {
            while reader.read_exact(&mut [0]).is_ok() {
                super::on_signal();
            }
        })?;
        PIPE.store(writer.into_raw_fd(), Relaxed);
    }
    exchange(libc::SIG_DFL, write_to_pipe as *const () as usize);
    Ok(())
}

pub(super) fn uninstall() {
    exchange(write_to_pipe as *const () as usize, libc::SIG_DFL);
}

/// Gives the handler `new` to each signal that has `old`.
fn exchange(old: libc::sighandler_t, new: libc::sighandler_t) {
    for signal in SIGNALS {
        // SAFETY: zeros are a valid `sigaction`, each pointer is to it or null, and `new` is the
        // default or a function that is fit to be a handler.
        unsafe {
            let mut action: libc::sigaction = mem::zeroed();
            if libc::sigaction(signal, ptr::null(), &mut action) == 0 && action.sa_sigaction == old
            {
                (action.sa_sigaction, action.sa_flags) = (new, libc::SA_RESTART);
                libc::sigaction(signal, &action, ptr::null_mut());
            }
        }
    }
}

//! The size of the stacks of threads that run users' code.

use std::{env, thread};

use crate::Error;
use crate::limits::{MAX_STACK_SIZE, MIN_STACK_SIZE};

/// What a main thread usually has on Linux and macOS. Code that fits there in serial mode must fit
/// on a worker too, and Rust gives other threads only 2 MiB.
const DEFAULT: usize = 8 << 20;

/// Added for what lies under a job on a worker's stack: thread-locals and the scheduler's frames.
const HEADROOM: usize = 256 << 10;

/// A number of bytes that users' code can count on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackSize(usize);

impl StackSize {
    /// Refuses a size outside 1 MiB to 1 GiB.
    pub fn new(bytes: usize) -> Result<Self, Error> {
        let is_allowed = (MIN_STACK_SIZE..=MAX_STACK_SIZE).contains(&bytes);
        if is_allowed { Ok(Self(bytes)) } else { Err(Error::StackSize { bytes }) }
    }

    /// The number of bytes.
    pub fn bytes(self) -> usize {
        self.0
    }

    /// A builder for a thread of this name, with a stack of this size.
    pub fn thread(self, name: &str) -> thread::Builder {
        thread::Builder::new().name(name.to_owned()).stack_size(self.0 + HEADROOM)
    }
}

/// 8 MiB, or `RUST_MIN_STACK` if that asks for more, as it would of any other Rust thread.
impl Default for StackSize {
    fn default() -> Self {
        let asked = env::var("RUST_MIN_STACK").ok().and_then(|bytes| bytes.parse().ok());
        Self(asked.unwrap_or(0).clamp(DEFAULT, usize::MAX - HEADROOM))
    }
}

//! Parallel work inside one job, with results that do not depend on the number of workers.
//!
//! This folder touches only the data that a caller lends it. It reports its times to `measure`,
//! and knows nothing of plans or graphs.
//!
//! A *pass* (in the manual, wide work) is one parallel loop. [`Workers`] cuts a [`Split`] into
//! *chunks* of a fixed length, runs them on any threads, and combines their results in a fixed
//! order. [`Sorter`] and [`Bins`] are made of passes. [`Scratch`] and [`Random`] give a chunk
//! memory and random numbers, whichever thread runs it.
//!
//! `pass` cuts up the items and has threads claim them. Those threads come from the `scheduler`,
//! which is the loop that every worker runs. The executor gets its threads there too.

mod bins;
mod fused;
mod other_threads;
mod pass;
pub(crate) mod position;
mod random;
mod scheduler;
mod scratch;
mod sort;
mod split;
mod timer;
mod workers;

pub use bins::Bins;
pub use fused::FusedPass;
pub(crate) use other_threads::OtherThreads;
pub use random::Random;
pub(crate) use scheduler::{Busy, Published, Scheduler, SharedWork, Threads};
pub use scratch::Scratch;
pub use sort::{SortKey, SortList, Sorter};
pub use split::Split;
pub(crate) use timer::CallTimer;
pub use workers::Workers;

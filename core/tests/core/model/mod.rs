//! Random use of the whole API, held against rules.
//!
//! `serial` compares workers with serial mode, which cannot show a fault that both share. So the
//! other tests each take a rule from the manual, and keep their own account of what it demands.
//!
//! `PROPTEST_CASES` sets the number of seeds, and `MODEL_SEED` runs one alone.

// The rules.
mod events;
mod input;
mod joins;
mod panics;
#[cfg(feature = "gpu")]
mod pictures;
mod serial;
mod snapshots;
mod steps;

// What they share.
mod callers;
mod crowd;
mod dice;
mod nodes;
mod seeds;
mod turns;

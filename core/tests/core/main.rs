//! The engine, through its public API.

mod apps;
mod behaviours;
mod deferred;
mod frame_entry;
mod input;
mod nodes;
mod overlap;
mod pacing;
#[cfg(feature = "gpu")]
mod pixels;
mod random_trees;
mod time;
mod touch;
mod warnings;
#[cfg(feature = "window")]
mod window;

//! The engine, through its public API.

mod apps;
mod behaviours;
mod deferred;
mod frame_entry;
mod input;
mod nodes;
mod overlap;
#[cfg(feature = "gpu")]
mod pixels;
mod random_trees;
mod time;
mod warnings;
#[cfg(feature = "window")]
mod window;

//! The engine, through its public API.

mod apps;
mod background;
mod behaviours;
mod columns;
mod deferred;
mod determinism;
mod director;
mod edits;
mod events;
mod frame_entry;
mod game_time;
mod input;
mod loop_edits;
mod nodes;
mod overlap;
mod pacing;
#[cfg(feature = "gpu")]
mod pixels;
mod pointers;
mod random_trees;
#[cfg(feature = "gpu")]
mod recovery;
mod time;
mod timers;
mod touch;
mod warnings;
#[cfg(feature = "window")]
mod window;

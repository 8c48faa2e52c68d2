//! The engine, through its public API.

mod apps;
mod auto_workers;
mod background;
#[cfg(feature = "gpu")]
mod batches;
mod behaviours;
mod bench;
mod builders;
mod camera_jobs;
#[cfg(feature = "gpu")]
mod cameras;
#[cfg(feature = "gpu")]
mod canvas;
mod columns;
mod compaction;
mod cosmetics;
mod deferred;
mod determinism;
mod determinism_check;
mod director;
mod draw_order;
mod edits;
mod events;
mod frame_entry;
mod frame_independence;
mod fusion;
mod game_time;
mod gamepads;
mod getters;
mod growth;
mod hashes;
mod held_events;
mod input;
mod interpolation;
mod interrupted_input;
#[cfg(feature = "gpu")]
mod labels;
mod late_edits;
mod limits;
mod listener_order;
mod locks;
#[cfg(feature = "gpu")]
mod looks;
mod loop_edits;
mod meetings;
#[cfg(feature = "gpu")]
mod meshes;
mod messages;
mod misuse;
mod model;
mod node_events;
mod nodes;
mod overlap;
#[cfg(feature = "overlay")]
mod overlay;
mod pacing;
mod panics;
#[cfg(feature = "gpu")]
mod passes;
mod picking;
#[cfg(feature = "gpu")]
mod pipelining;
#[cfg(feature = "gpu")]
mod pixels;
mod plugins;
mod pointers;
mod portable;
mod profile;
#[cfg(feature = "gpu")]
mod quiet_scenes;
#[cfg(feature = "gpu")]
mod random_scenes;
mod random_trees;
mod recordings;
#[cfg(feature = "gpu")]
mod recovery;
mod removal;
mod rotations;
mod serial_order;
mod snapshots;
#[cfg(feature = "gpu")]
mod sprites;
mod stacks;
#[cfg(feature = "gpu")]
mod stats;
mod step_tasks;
mod step_timers;
mod time;
mod timers;
mod touch;
mod tuples;
mod warnings;
#[cfg(feature = "window")]
mod window;

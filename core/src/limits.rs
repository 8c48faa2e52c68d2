//! The engine's limits, kept here so that error messages can quote them.

pub(crate) const MAX_NODES: usize = 1 << 24;
pub(crate) const MAX_INSTANCES: usize = 1 << 24;

/// The most times that one timer fires in one frame.
pub(crate) const MAX_FIRINGS: u32 = 10_000;

/// The most events that listeners may send, directly or not, in answer to one event.
pub(crate) const MAX_NESTED_EVENTS: usize = 1_000_000;

/// The most events of one type that are kept for a reader which the engine holds back.
pub(crate) const MAX_UNREAD_EVENTS: u64 = 1 << 16;

/// For this many frames, events wait for a fixed step or a reader however many they are.
pub(crate) const PATIENT_FRAMES: u32 = 64;

/// The bound on any count in a save file, such as a step's number. It leaves room to count on.
pub(crate) const MAX_COUNT: u64 = 1 << 60;

pub(crate) const MAX_SAVE_BYTES: u64 = 1 << 30;
pub(crate) const MAX_SAVED_SCENES: usize = 1024;

/// The most snapshots that an app keeps by itself.
pub(crate) const MAX_RECENT_SNAPSHOTS: usize = 4096;

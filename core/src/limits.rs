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

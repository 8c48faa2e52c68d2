//! The bounds that errors name.

pub(crate) const MAX_NODES: usize = 1 << 24;
pub(crate) const MAX_INSTANCES: usize = 1 << 24;

/// The most that one timer fires in one frame.
pub(crate) const MAX_FIRINGS: u32 = 10_000;

/// The most events that one event may lead to.
pub(crate) const MAX_NESTED_EVENTS: usize = 1_000_000;

//! Timings, timelines and reports.

pub(crate) mod clock;
pub mod profile;
pub(crate) mod report;
pub(crate) mod timeline;

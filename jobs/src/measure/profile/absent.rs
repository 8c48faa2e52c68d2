//! Empty versions of the functions in `tracy.rs`, for builds without the `tracy` feature.

use std::panic::Location;

pub(super) enum Span {}

#[inline]
pub(super) fn span(_: &str, _: &Location<'_>, _: u32) -> Option<Span> {
    None
}

#[inline]
pub(super) fn is_connected() -> bool {
    false
}

#[inline]
pub(super) fn plot(_: &'static str, _: f64) {}

#[inline]
pub(super) fn mark_frame() {}

#[inline]
pub(super) fn name_thread(_: &str) {}

#[derive(Default)]
pub(crate) struct RoundMarks {}

impl RoundMarks {
    #[inline]
    pub(crate) fn begin(&self, _: &str) {}

    #[inline]
    pub(crate) fn end(&self) {}
}

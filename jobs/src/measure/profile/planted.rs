//! A viewer for tests, which adds up one thread's zones by name as Tracy's statistics do.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::panic::Location;

use crate::measure::clock::{self, Nanos};

#[derive(Default)]
struct Capture {
    /// The name and start of each open zone, and the time in the zones inside it.
    open: Vec<(String, Nanos, Nanos)>,
    self_times: BTreeMap<String, Nanos>,
}

thread_local! {
    static CAPTURE: RefCell<Option<Capture>> = const { RefCell::new(None) };
}

/// Runs `work` with the viewer connected, and returns the self time of the zones of each name.
pub(crate) fn capture(work: impl FnOnce()) -> BTreeMap<String, Nanos> {
    CAPTURE.set(Some(Capture::default()));
    work();
    CAPTURE.take().unwrap().self_times
}

pub(super) struct Span;

impl Drop for Span {
    fn drop(&mut self) {
        CAPTURE.with_borrow_mut(|capture| {
            let Capture { open, self_times } = capture.as_mut().unwrap();
            let (name, start, inside) = open.pop().unwrap();
            *self_times.entry(name).or_default() += clock::since(start) - inside;
            open.last_mut().into_iter().for_each(|outer| outer.2 += clock::since(start));
        });
    }
}

pub(super) fn span(name: &str, _: &Location<'_>, _: u32) -> Option<Span> {
    CAPTURE.with_borrow_mut(|capture| {
        capture.as_mut()?.open.push((name.into(), clock::now(), 0));
        Some(Span)
    })
}

pub(super) fn is_connected() -> bool {
    CAPTURE.with_borrow(Option::is_some)
}

pub(super) fn plot(_: &'static str, _: f64) {}

pub(super) fn mark_frame() {}

pub(super) fn name_thread(_: &str) {}

#[derive(Default)]
pub(crate) struct RoundMarks {}

impl RoundMarks {
    pub(crate) fn begin(&self, _: &str) {}

    pub(crate) fn end(&self) {}
}

//! Marks for the Tracy timeline. Without the `tracy` feature, all but [`wait`] compile to nothing.
//!
//! Jobs and their chunks get zones by themselves, named by the job's path and in a colour for each
//! top-level group. The rounds of a repeating group form a frame set under its path. Add your own
//! inside a job:
//!
//! ```
//! # use frameweave_jobs::profile;
//! let _zone = profile::zone("find paths");
//! profile::plot("open nodes", 12.0);
//! ```

#[cfg(all(feature = "tracy", not(test)))]
#[path = "tracy.rs"]
mod viewer;
#[cfg(not(any(feature = "tracy", test)))]
#[path = "absent.rs"]
mod viewer;
#[cfg(test)]
#[path = "planted.rs"]
pub(super) mod viewer;

use std::fmt;
use std::marker::PhantomData;
use std::panic::Location;

use super::waits::{Blocking, Wait};
pub(crate) use viewer::RoundMarks;

/// The colours of top-level groups, as `0xRRGGBB`. Grey is kept for waits.
const PHASE_COLORS: [u32; 8] =
    [0x4e79a7, 0x3a9c9c, 0xd9822b, 0x9c755f, 0x59a14f, 0xb59a1e, 0x9b62b3, 0xd1495b];
pub(crate) const WAIT_COLOR: u32 = 0x606060;

pub(crate) fn phase_color(phase: usize) -> u32 {
    PHASE_COLORS[phase % PHASE_COLORS.len()]
}

/// A span of the timeline that ends when it drops. A thread's zones must end in reverse order.
#[must_use = "a zone ends when it drops, so keep it in a variable"]
pub struct Zone {
    _wait: Option<Wait>,
    _mark: Mark,
    /// Makes the zone `!Send`: it has to end on the thread where it began.
    _thread: PhantomData<*const ()>,
}

/// The zone of a job, pass or chunk. Without the `tracy` feature it has no size.
pub(crate) struct Mark(Option<viewer::Span>);

impl Mark {
    /// A `color` of 0 leaves the choice to the viewer.
    #[inline]
    pub(crate) fn enter(name: &str, location: &Location<'_>, color: u32) -> Self {
        Self(viewer::span(name, location, color))
    }

    /// Whether a viewer gets it, in which case it took some time to begin and will to end.
    #[inline]
    pub(crate) fn is_sent(&self) -> bool {
        self.0.is_some()
    }

    #[inline]
    pub(crate) fn end(self) {}
}

impl fmt::Debug for Zone {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Zone").finish_non_exhaustive()
    }
}

/// Begins a zone at the caller's place in the source.
#[inline]
#[track_caller]
pub fn zone(name: &str) -> Zone {
    Zone { _mark: Mark::enter(name, Location::caller(), 0), _wait: None, _thread: PhantomData }
}

/// Begins a grey zone, for time in which the thread does no work. In any build, timings and reports
/// count that time as a wait of the running job, and not as its work.
#[inline]
#[track_caller]
pub fn wait(name: &str) -> Zone {
    let _mark = Mark::enter(name, Location::caller(), WAIT_COLOR);
    Zone { _mark, _wait: Some(Wait::begin()), _thread: PhantomData }
}

/// Until the result drops, any time in which this thread does not run counts as a wait. It is for
/// calls into a driver, which may block in any of them.
#[doc(hidden)]
#[must_use]
pub fn may_block() -> impl Sized {
    Blocking::begin()
}

/// Adds a point to the plot of this name.
#[inline]
pub fn plot(name: &'static str, value: f64) {
    viewer::plot(name, value);
}

/// Whether a viewer is connected, so that costly figures can be skipped otherwise.
#[inline]
pub fn is_watched() -> bool {
    viewer::is_connected()
}

/// Ends a frame on the timeline.
#[inline]
pub fn mark_frame() {
    viewer::mark_frame();
}

/// Names the calling thread on the timeline.
#[inline]
pub fn name_thread(name: &str) {
    viewer::name_thread(name);
}

//! The calls to Tracy. Names are known only at run time and have to be copied, so nothing is sent
//! while no viewer is connected.

use std::collections::BTreeMap;
use std::panic::Location;
use std::sync::{LazyLock, Mutex, PoisonError};

pub(super) use tracy_client::Span;
use tracy_client::{Client, Frame, FrameName, PlotName};

/// The client starts on first use and never stops, since any thread may still hold a zone at exit.
static CLIENT: LazyLock<Client> = LazyLock::new(Client::start);
static PLOTS: Names<PlotName> = Names(Mutex::new(BTreeMap::new()));
static FRAME_SETS: Names<FrameName> = Names(Mutex::new(BTreeMap::new()));

/// Tracy refuses a zone whose texts come to 64 KiB.
const LONGEST_TEXT: usize = 4096;

#[inline]
pub(super) fn is_connected() -> bool {
    LazyLock::force(&CLIENT);
    Client::is_connected()
}

#[inline]
pub(super) fn span(name: &str, location: &Location<'_>, color: u32) -> Option<Span> {
    is_connected().then(|| {
        let name = &name[..name.floor_char_boundary(LONGEST_TEXT)];
        let span = CLIENT.clone().span_alloc(Some(name), name, location.file(), location.line(), 0);
        span.emit_color(color);
        span
    })
}

pub(super) fn plot(name: &'static str, value: f64) {
    if is_connected() {
        CLIENT.plot(PLOTS.get(name, PlotName::new_leak), value);
    }
}

pub(super) fn mark_frame() {
    CLIENT.frame_mark();
}

pub(super) fn name_thread(name: &str) {
    CLIENT.set_thread_name(&name.replace('\0', " "));
}

/// Marks the rounds of a repeating group as a Tracy frame set. A zone would not do, since a round
/// may end on another thread than it began on.
#[derive(Default)]
pub(crate) struct RoundMarks(Mutex<Option<Frame>>);

impl RoundMarks {
    pub(crate) fn begin(&self, path: &str) {
        if is_connected() {
            let name = FRAME_SETS.get(path, FrameName::new_leak);
            self.set(Some(CLIENT.non_continuous_frame(name)));
        }
    }

    pub(crate) fn end(&self) {
        self.set(None);
    }

    fn set(&self, round: Option<Frame>) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = round;
    }
}

/// Tracy knows a plot or a frame set by the address of its name, so each name is leaked once.
struct Names<T>(Mutex<BTreeMap<String, T>>);

impl<T: Copy> Names<T> {
    fn get(&self, name: &str, leak: fn(String) -> T) -> T {
        let mut names = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        match names.get(name) {
            Some(&known) => known,
            None => *names.entry(name.to_owned()).or_insert(leak(name.replace('\0', " "))),
        }
    }
}

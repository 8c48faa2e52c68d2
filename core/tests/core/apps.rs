//! Apps to test in, and a record of what they did.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use frameweave::prelude::*;

/// One fixed step.
pub(crate) const STEP: Duration = Duration::from_millis(20);

/// An app on `workers` threads, or a serial one for 0.
pub(crate) fn app_on(workers: usize) -> App {
    let mut app = App::new();
    if workers == 0 {
        app.set_serial();
    } else {
        app.set_workers(workers).unwrap();
        // Small frames would otherwise stay on the calling thread.
        app.set_jitter(Some(Duration::from_micros(30)));
    }
    app
}

pub(crate) fn every_mode() -> impl Iterator<Item = App> {
    [0, 1, 4].into_iter().map(app_on)
}

/// Steps `count` frames of one fixed step each.
#[track_caller]
pub(crate) fn run(app: &mut App, count: usize) {
    for _ in 0..count {
        assert_eq!(app.step(STEP).unwrap(), Status::Running);
    }
}

pub(crate) fn square() -> Sprite {
    Sprite::solid(Color::WHITE, 10.0)
}

#[track_caller]
pub(crate) fn position(app: &App, id: NodeId) -> Vec2 {
    app.scene().world(id).unwrap().translation.truncate()
}

/// Makes a request of the director, for the next frame.
pub(crate) fn direct(app: &mut App, request: impl FnOnce(&mut Director)) {
    request(&mut app.get_mut().unwrap());
}

/// Values noted by jobs and behaviours, outside the graph's knowledge. So they come in a fixed order
/// only from those that conflict in what they declare.
#[derive(Clone)]
pub(crate) struct Log<T>(Arc<Mutex<Vec<T>>>);

impl<T> Log<T> {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    pub(crate) fn push(&self, value: T) {
        self.0.lock().unwrap().push(value);
    }

    pub(crate) fn take(&self) -> Vec<T> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

/// A behaviour whose update is a closure.
pub(crate) struct OnUpdate<F>(F);

pub(crate) fn on_update<F: FnMut(&mut NodeMut, &Frame)>(update: F) -> OnUpdate<F> {
    OnUpdate(update)
}

impl<F: FnMut(&mut NodeMut, &Frame) + Send + Sync + 'static> Behaviour for OnUpdate<F> {
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.0(node, frame);
    }
}

/// An empty file that is closed, since Windows may refuse to replace an open one.
pub(crate) fn scratch_path() -> tempfile::TempPath {
    tempfile::NamedTempFile::new().unwrap().into_temp_path()
}

//! Every frame of every sample hashes alike, however it is scheduled.

use std::time::Duration;

use frameweave::prelude::*;
use frameweave_samples::{FRAME, Sample, VIEW};

use crate::build;

/// Enough for several chunks and sort lists, with a short one at the end.
const NODES: usize = 9001;

/// `siege` is many times the others' size at [`NODES`], and has these tests in its own module.
fn samples() -> impl Iterator<Item = &'static Sample> {
    Sample::ALL.iter().filter(|sample| sample.name != "siege")
}

fn prepare(name: &str, workers: Option<usize>, jitter: Option<Duration>) -> App {
    // Rapier works on one thread, and so many bodies would only take longer.
    let mut app = build(name, if name == "playground" { 200 } else { NODES });
    match workers {
        Some(workers) => app.set_workers(workers).unwrap(),
        None => app.set_serial(),
    }
    app.set_jitter(jitter);
    app
}

fn hashes(mut app: App) -> Vec<u64> {
    let mut inputs = [
        InputEvent::CursorMoved(Vec2::new(500.0, 300.0)),
        InputEvent::Button { button: Button::Left, pressed: true },
        InputEvent::Key { key: Key::Space, pressed: true },
        InputEvent::Wheel(Vec2::Y),
    ]
    .into_iter();
    let frame = |_| {
        inputs.next().into_iter().for_each(|event| app.send_input(event));
        app.step(FRAME).unwrap();
        app.state_hash()
    };
    (0..12).map(frame).collect()
}

fn matches_serial_mode(jitter: Option<Duration>) {
    for Sample { name, .. } in samples() {
        let serial = hashes(prepare(name, None, None));
        let changes = serial[1..].windows(2).all(|pair| pair[0] != pair[1]);
        let is_still = ["empty", "gallery"].contains(name);
        assert!(changes || is_still, "{name} stands still, so its hash proves nothing");
        for workers in [1, 2, 3, 8, 16] {
            let parallel = hashes(prepare(name, Some(workers), jitter));
            assert_eq!(parallel, serial, "{name} on {workers} workers");
        }
    }
}

#[test]
fn every_frame_matches_serial_mode_on_any_worker_count() {
    matches_serial_mode(None);
}

#[test]
fn every_frame_matches_serial_mode_under_random_delays() {
    matches_serial_mode(Some(Duration::from_micros(300)));
}

#[test]
fn every_frame_matches_serial_mode_when_pipelined() {
    for Sample { name, .. } in samples() {
        let serial = hashes(prepare(name, None, None));
        for workers in [None, Some(3)] {
            let mut app = prepare(name, workers, Some(Duration::from_micros(300)));
            app.render_offscreen(Backend::Noop, VIEW).unwrap();
            app.set_pipelined(true);
            assert_eq!(hashes(app), serial, "{name} on {workers:?} workers");
        }
    }
}

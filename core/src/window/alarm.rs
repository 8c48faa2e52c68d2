//! Wakes the event loop while Windows holds it in a drag or a resize, where its timers do not run.

use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use winit::window::Window as OsWindow;

use super::failure;
use crate::Result;

/// The loop's own timer comes first when it runs.
const LATENESS: Duration = Duration::from_millis(2);

/// A thread that asks for a redraw when a frame is late.
pub(super) struct Alarm(Option<(SyncSender<Instant>, JoinHandle<()>)>);

impl Alarm {
    pub(super) fn start(window: Arc<OsWindow>) -> Result<Self> {
        let (sender, deadlines) = mpsc::sync_channel::<Instant>(1);
        let watch = move || {
            let mut wait = Duration::MAX;
            loop {
                wait = match deadlines.recv_timeout(wait) {
                    Ok(due) => due.saturating_duration_since(Instant::now()) + LATENESS,
                    Err(RecvTimeoutError::Timeout) => {
                        window.request_redraw();
                        Duration::MAX
                    }
                    Err(RecvTimeoutError::Disconnected) => break,
                };
            }
        };
        let thread = thread::Builder::new().name("frame alarm".into()).spawn(watch);
        Ok(Self(Some((sender, thread.map_err(failure)?))))
    }

    pub(super) fn set(&self, due: Instant) {
        self.0.iter().for_each(|(sender, _)| _ = sender.send(due));
    }
}

/// It waits for the thread, which holds the window.
impl Drop for Alarm {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.0.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

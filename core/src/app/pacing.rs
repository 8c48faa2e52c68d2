//! Running an app by the clock.

use super::{App, BETWEEN_FRAMES};
use crate::error::Result;
use crate::time::{Clock, Rate};
use crate::update::Status;

impl App {
    /// Waits for the frame limit, reads the clock and runs a frame, as [`step`](Self::step) does.
    /// The first delta is 0.
    pub fn tick(&mut self) -> Result<Status> {
        self.handle().tick()
    }

    /// Replaces the system's clock. The next delta is 0.
    pub fn set_clock(&mut self, clock: impl Clock + 'static) {
        self.engine().watched(|engine| engine.pacer.set_clock(Box::new(clock)));
    }

    /// Makes [`tick`](Self::tick) sleep so as to run at most `fps` frames a second.
    pub fn set_frame_limit(&mut self, fps: Option<f64>) -> Result<()> {
        let limit = fps.map(|fps| Rate::new("the frame limit", fps)).transpose()?;
        self.cell.enter()?.pacer.limit = limit;
        Ok(())
    }

    /// The most frames a second that [`tick`](Self::tick) runs.
    pub fn frame_limit(&self) -> Option<f64> {
        self.cell.shared().expect(BETWEEN_FRAMES).pacer.limit.map(|limit| limit.per_second)
    }

    /// Snaps deltas near a whole number of the display's periods to that number. The remainder
    /// is carried, so game time keeps up with the clock. A window sets this from its monitor.
    pub fn set_refresh_rate(&mut self, hertz: Option<f64>) -> Result<()> {
        let refresh = hertz.map(|hertz| Rate::new("the refresh rate", hertz)).transpose()?;
        self.cell.enter()?.pacer.set_refresh(refresh);
        Ok(())
    }

    /// The display's rate in hertz, if deltas are snapped to one.
    pub fn refresh_rate(&self) -> Option<f64> {
        self.cell.shared().expect(BETWEEN_FRAMES).pacer.refresh.map(|refresh| refresh.per_second)
    }
}

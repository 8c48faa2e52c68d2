//! Which parts of a frame run.

/// Whether the app is playing and whether it is paused. The director sets it between frames.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameMode {
    pub(crate) playing: bool,
    pub(crate) paused: bool,
}

impl FrameMode {
    /// Whether behaviours, timers and fixed steps run.
    pub(crate) fn simulates(self) -> bool {
        self.playing && !self.paused
    }
}

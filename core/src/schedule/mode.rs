//! Which parts of a frame run.

/// What the director has decided for one whole frame.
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

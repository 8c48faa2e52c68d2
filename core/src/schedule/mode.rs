//! Which parts of a frame run.

/// Whether the app is playing and whether it is paused. The director sets it between frames.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameMode {
    pub(crate) playing: bool,
    pub(crate) paused: bool,
    /// Whether it is a fixed step that has been given its input. It takes in no keys, mail or
    /// players' inputs, which all wait for the next frame.
    pub(crate) is_sealed: bool,
}

impl FrameMode {
    pub(crate) const PLAYING: Self = Self { playing: true, paused: false, is_sealed: false };

    /// Whether behaviours, timers and fixed steps run.
    pub(crate) fn simulates(self) -> bool {
        self.playing && !self.paused
    }
}

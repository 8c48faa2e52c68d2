//! The kinds of frame, and how much of the recent time each has taken.

/// Enough frames to hold a fixed step that comes once a second.
const KEPT: usize = 64;

/// A kind that had left the history is back once it has this many frames in it.
const BACK: u32 = 8;

/// Frames of different kinds differ in length whatever the worker count, so they are never
/// compared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FrameKind {
    /// A frame with this many fixed steps.
    Playing(u32),
    Paused,
    /// A fixed step with no frame around it.
    StepAlone,
}

impl FrameKind {
    pub(super) const COUNT: usize = 8;

    /// Frames with five steps or more share the last index.
    pub(super) fn index(self) -> usize {
        match self {
            Self::Paused => 0,
            Self::StepAlone => 1,
            Self::Playing(steps) => 2 + steps.min(5) as usize,
        }
    }
}

/// The latest frames, each as its kind's index and its seconds.
pub(super) struct History {
    frames: [(usize, f64); KEPT],
    next: usize,
    len: usize,
    /// For each kind, its frames in the history, and whether it has had `BACK` since it had none.
    counts: [(u32, bool); FrameKind::COUNT],
}

impl Default for History {
    fn default() -> Self {
        Self { frames: [(0, 0.0); KEPT], next: 0, len: 0, counts: Default::default() }
    }
}

impl History {
    /// Returns true if this frame brings its kind back, as at the start or the end of a pause.
    pub(super) fn add(&mut self, kind: FrameKind, seconds: f64) -> bool {
        if self.len == KEPT {
            let (count, is_known) = &mut self.counts[self.frames[self.next].0];
            *count -= 1;
            *is_known &= *count > 0;
        }
        self.frames[self.next] = (kind.index(), seconds);
        (self.next, self.len) = ((self.next + 1) % KEPT, (self.len + 1).min(KEPT));
        let (count, is_known) = &mut self.counts[kind.index()];
        *count += 1;
        *count == BACK && !std::mem::replace(is_known, true)
    }

    /// The seconds of an average frame.
    pub(super) fn mean(&self) -> f64 {
        self.total() / self.len as f64
    }

    /// Each kind's share of the time.
    pub(super) fn shares(&self) -> [f64; FrameKind::COUNT] {
        let (mut sums, total) = ([0.0; FrameKind::COUNT], self.total());
        self.frames.iter().for_each(|&(kind, seconds)| sums[kind] += seconds);
        sums.map(|sum| sum / total)
    }

    fn total(&self) -> f64 {
        self.frames.iter().map(|&(_, seconds)| seconds).sum()
    }
}

//! Notices when frames of one kind become heavier or lighter and stay so.
//!
//! This is a two-sided CUSUM test on the logarithm of the frame time. Frames that take twice or
//! half as long are noticed after six, and a slow drift once it has come to some 25%.

/// The usual time is the mean of this many frames, and is first used after `LEAST_FRAMES`.
const MOST_FRAMES: u32 = 32;
const LEAST_FRAMES: u32 = 4;
/// A frame that is off by less than this adds nothing.
const SLACK: f64 = 0.2;
/// A frame counts as off by at most this, so that a few stalls are no shift.
const MOST_OFF: f64 = 0.75;
const THRESHOLD: f64 = 3.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shift {
    Heavier,
    Lighter,
}

impl Shift {
    /// The shift from one frame time to another, if they are far apart.
    pub(super) fn between(old: f64, new: f64) -> Option<Self> {
        let off = (new / old).ln();
        (off.abs() > 2.0 * SLACK).then_some(if off > 0.0 { Self::Heavier } else { Self::Lighter })
    }
}

#[derive(Default)]
pub(super) struct ShiftDetector {
    frames: u32,
    /// The logarithm of the usual time.
    usual: f64,
    above: f64,
    below: f64,
}

impl ShiftDetector {
    pub(super) fn add(&mut self, seconds: f64) -> Option<Shift> {
        let mut off = seconds.ln() - self.usual;
        if self.frames >= LEAST_FRAMES {
            off = off.clamp(-MOST_OFF, MOST_OFF);
            self.above = (self.above + off - SLACK).max(0.0);
            self.below = (self.below - off - SLACK).max(0.0);
        }
        if self.frames < MOST_FRAMES {
            self.frames += 1;
            self.usual += off / f64::from(self.frames);
        }
        let heavier = (self.above > THRESHOLD).then_some(Shift::Heavier);
        heavier.or((self.below > THRESHOLD).then_some(Shift::Lighter))
    }
}

//! The ways in which a host can move an app on.

use std::time::Duration;

use frameweave::prelude::*;

use super::callers::{SceneCall, builder};
use super::dice::{Dice, PLANTED};
use crate::apps::STEP;

/// One call that runs the app, and the mode that the manual says it will run in.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    pub(super) drive: Drive,
    pub(super) is_paused: bool,
    pub(super) is_playing: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Drive {
    Frame(Duration),
    FixedSteps(u64),
    /// A call of `step` while the director is stopped.
    Stopped,
}

impl Turn {
    /// Chooses the next turn, and makes the calls on the director that lead up to it.
    pub(super) fn choose(app: &mut App, dice: &mut Dice, build: &impl SceneCall) -> Self {
        if dice.one_in(12) {
            reschedule(app, &mut Random::new(dice.bits(), 0));
        }
        if dice.one_in(5) {
            Self::ordinary(app);
        }
        let mut director = app.get_mut::<Director>().unwrap();
        let mut turn = Self {
            drive: Drive::Frame(dice.duration()),
            is_paused: director.is_paused(),
            is_playing: director.is_playing(),
        };
        match dice.below(60) {
            0..6 => turn.drive = Drive::FixedSteps(dice.pick(&[1, 1, 4])),
            6 | 7 => turn.drive = Drive::Stopped,
            8..12 if turn.is_paused => {
                director.single_step();
                turn.is_paused = false;
            }
            12 => {
                director.restart(builder(dice, build));
                (turn.is_paused, turn.is_playing) = (false, true);
            }
            _ => {}
        }
        turn
    }

    /// Ends all that holds the game back, for a frame with a fixed step.
    pub(super) fn ordinary(app: &mut App) -> Self {
        app.get_mut::<Time>().unwrap().set_scale(1.0).unwrap();
        let mut director = app.get_mut::<Director>().unwrap();
        director.resume();
        director.set_playing(true);
        Self { drive: Drive::Frame(STEP), is_paused: false, is_playing: true }
    }

    pub(super) fn is_frame(self) -> bool {
        matches!(self.drive, Drive::Frame(_))
    }

    /// Runs the turn. It may fail only by a failure that the test planted.
    pub(super) fn run(self, app: &mut App) -> Result<Status> {
        let outcome = match self.drive {
            Drive::Frame(delta) => app.step(delta),
            Drive::FixedSteps(count) => app.run_fixed_steps(count),
            Drive::Stopped => {
                app.get_mut::<Director>().unwrap().stop();
                let outcome = app.step(STEP);
                app.get_mut::<Director>().unwrap().start();
                outcome
            }
        };
        if let Err(error) = &outcome {
            assert!(error.to_string().contains(PLANTED), "{self:?} failed by itself: {error}");
        }
        outcome
    }
}

/// Changes all that must make no difference.
pub(super) fn reschedule(app: &mut App, random: &mut Random) {
    match [0, 1, 2, 2, 3, 4, 8][random.below(7)] {
        0 => app.set_serial(),
        count => app.set_workers(count).unwrap(),
    }
    // With no jitter, the workers rest after a run of small frames.
    app.set_jitter([None, Some(0), Some(30)][random.below(3)].map(Duration::from_micros));
    #[cfg(feature = "gpu")]
    app.set_pipelined(random.below(2) == 0);
}

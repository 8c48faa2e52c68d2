//! One run of the game, with frames that fall in a given pattern.

use std::mem::take;
use std::time::Duration;

use frameweave::prelude::*;

use super::game::{self, MOVER_TYPES, Steps};
use super::sparks;
use crate::apps::{STEP, app_on};
use crate::model::callers::builder;
use crate::model::dice::Dice;
use crate::model::seeds::is_large;
use crate::model::turns::reschedule;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pattern {
    OneStepAFrame,
    ManyStepsAFrame,
    ManyFramesAStep,
    /// Deltas of all sizes, 0 among them, with pauses between.
    Ragged,
    /// `run_fixed_steps`, with a frame only where the game needs one.
    NoFrames,
}

pub(super) struct Player {
    app: App,
    seed: u64,
    /// The host's part of the game, which is the same for every player.
    script: Dice,
    /// Chooses all that must make no difference.
    whims: Dice,
    /// The host has sent input that must get a frame of its own before `run_fixed_steps`.
    needs_a_frame: bool,
}

impl Player {
    /// Each player first shows a menu of its own, which uses some of the game's behaviour types.
    pub(super) fn new(seed: u64, number: u64) -> Self {
        let (mut app, mut script) = (app_on(0), Dice::new(seed));
        let mut whims = Dice::new(seed).fork_by(number + 1);
        game::install(&mut app, seed, is_large(seed), &mut script);
        if number > 0 {
            sparks::install(&mut app, whims.fork());
        }
        let node = app.scene_mut().spawn().id();
        for _ in 0..number {
            game::add_mover(&mut app.scene_mut(), node, whims.below(MOVER_TYPES), &mut whims);
        }
        app.step(Duration::ZERO).unwrap();
        app.get_mut::<Director>().unwrap().restart(builder(&mut script, &game::build));
        app.step(Duration::ZERO).unwrap();
        Self { app, seed, script, whims, needs_a_frame: false }
    }

    /// Makes the host's calls: edits, a posted closure and input.
    pub(super) fn intervene(&mut self) {
        let Self { app, script, .. } = self;
        (0..script.below(4)).for_each(|_| game::call(&mut app.scene_mut(), script));
        if script.one_in(3) {
            let mut dice = script.fork();
            app.remote().post(move |mut scene: Write<Scene>| game::call(&mut scene, &mut dice));
        }
        app.send_input(InputEvent::Key { key: Key::Space, pressed: script.one_in(2) });
        app.send_input(InputEvent::CursorMoved(script.point().abs()));
        // The game has a listener for this key, and only frames call listeners of input.
        self.needs_a_frame = script.one_in(3);
        if self.needs_a_frame {
            for pressed in [true, false] {
                app.send_input(InputEvent::Key { key: Key::Enter, pressed });
            }
        }
    }

    /// Runs until step `last` has run. Returns the step hash wherever the app stood still after
    /// the first of those steps, with the number of steps by then.
    pub(super) fn run_to(&mut self, last: u64, pattern: Pattern) -> Vec<(u64, u64)> {
        let (first, mut hashes) = (self.steps(), Vec::new());
        // Some time is left over, so that the frames after this are out of line with the steps.
        let spare = if pattern == Pattern::Ragged { self.whims.below(20) as u64 } else { 0 };
        let end = STEP * last as u32 + Duration::from_millis(spare);
        while self.steps() < last {
            let now = self.app.get::<Time>().unwrap().elapsed();
            let (left, next) = (end.saturating_sub(now), STEP * (self.steps() as u32 + 1));
            match pattern {
                Pattern::OneStepAFrame => self.frame(next.saturating_sub(now)),
                Pattern::ManyStepsAFrame => self.frame(left),
                Pattern::ManyFramesAStep => self.frame(left.min(Duration::from_millis(7))),
                Pattern::Ragged => {
                    let delta = self.whims.duration();
                    self.frame(left.min(delta));
                    // Input that waits for a step is left out of this: a pause may drop it.
                    if self.steps() > first && self.whims.one_in(4) {
                        self.pause();
                    }
                }
                Pattern::NoFrames => self.fixed_steps(last),
            }
            if self.steps() > first {
                hashes.push((self.steps(), self.app.step_hash()));
            }
        }
        hashes
    }

    /// Changes the workers, the viewport and the cameras.
    pub(super) fn change_view(&mut self) {
        let Self { app, whims, .. } = self;
        reschedule(app, &mut Random::new(whims.bits(), 0));
        let size = UVec2::new(whims.pick(&[1, 128, 1920]), whims.pick(&[64, 1080]));
        app.set_viewport(Viewport::new(size, whims.pick(&[1.0, 2.0])).unwrap()).unwrap();
        let mut camera = whims.pick(&[Camera::orthographic(), Camera::perspective(1.0)]);
        camera.position += (whims.point() * 4.0).extend(0.0);
        if whims.one_in(4) {
            app.scene_mut().add_camera(camera);
        } else {
            *app.scene_mut().camera_mut() = camera;
        }
    }

    /// What the game has observed since the last call.
    pub(super) fn take_trace(&mut self) -> Vec<String> {
        take(&mut self.script.ledger(&mut self.app.scene_mut()).journal.0)
    }

    fn steps(&self) -> u64 {
        self.app.get::<Steps>().unwrap().0
    }

    fn frame(&mut self, delta: Duration) {
        assert_eq!(self.app.step(delta).unwrap(), Status::Running);
    }

    fn pause(&mut self) {
        self.app.get_mut::<Director>().unwrap().pause();
        (0..3).for_each(|_| self.frame(STEP));
        self.app.get_mut::<Director>().unwrap().resume();
    }

    /// Runs up to step `last`, or to one that switches scenes, which takes a frame.
    fn fixed_steps(&mut self, last: u64) {
        if take(&mut self.needs_a_frame) {
            self.frame(Duration::ZERO);
        }
        let switch = (self.steps() + 1..=last).find(|&step| game::switches_scenes(self.seed, step));
        self.app.run_fixed_steps(switch.unwrap_or(last) - self.steps()).unwrap();
        if switch.is_some() {
            self.frame(Duration::ZERO);
        }
    }
}

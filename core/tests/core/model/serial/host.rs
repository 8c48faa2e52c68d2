//! An app, and the random calls that its host makes between frames.

use std::hash::Hash;
use std::mem::take;
use std::sync::mpsc;

use frameweave::prelude::*;
use frameweave::{JobFn, Params};

use super::behaviours::Walker;
use super::work::{self, Ping, Site, Tally};
use super::{loop_calls, scene_calls};
use crate::apps::STEP;
use crate::model::callers::call_everywhere;
use crate::model::crowd;
use crate::model::dice::{Dice, Journal};
use crate::model::seeds::is_large;

pub(super) const VIEW: UVec2 = UVec2::splat(128);

pub(super) struct Host {
    pub(super) app: App,
    dice: Dice,
}

impl Host {
    pub(super) fn new(seed: u64) -> Self {
        let (mut app, mut dice) = (App::new(), Dice::new(seed));
        app.set_serial();
        app.set_viewport(Viewport::new(VIEW, 1.0).unwrap()).unwrap();
        app.insert(Journal::default());
        app.insert(Tally::<0>(0));
        app.insert(Tally::<1>(1));
        app.insert(Tally::<2>(2));
        app.hash_resource(Tally::<0>::hash);
        app.hash_resource(Tally::<1>::hash);
        app.hash_resource(Tally::<2>::hash);
        app.hash_behaviour(|walker: &Walker, hasher| {
            walker.velocity.to_array().map(f32::to_bits).hash(hasher);
        });
        // The transform update and the visit split only a scene of over 2,048 nodes.
        let nodes = if dice.one_in(6) { 4500 } else { 300 };
        scene_calls::build(&mut app.scene_mut(), &mut dice, nodes);

        let mut host = Self { app, dice };
        (0..16).for_each(|_| host.add_job());
        if is_large(seed) {
            call_everywhere(&mut host.app, &mut Dice::new(!seed), crowd::disturb);
        }
        host
    }

    pub(super) fn play_frame(&mut self) -> Result<Status> {
        self.dice.ledger(&mut self.app.scene_mut()).fuel = 80;
        if self.dice.one_in(2) {
            self.carry_on();
        }
        (0..self.dice.below(8)).for_each(|_| self.call());

        let is_armed = self.dice.one_in(4);
        self.dice.arm(is_armed);
        match self.dice.below(20) {
            0 => self.app.run_fixed_steps(self.dice.pick(&[0, 1, 3])),
            1 => self.app.handle().step(self.dice.duration()),
            _ => self.app.step(self.dice.duration()),
        }
    }

    /// Whatever has been done to the app, a default loop and a new scene make it run again.
    pub(super) fn recover_and_end(&mut self) -> Result<Status> {
        self.dice.arm(false);
        self.dice.ledger(&mut self.app.scene_mut()).fuel = 0;
        let timers = take(&mut self.dice.ledger(&mut self.app.scene_mut()).timers);
        timers.into_iter().for_each(|timer| _ = self.app.scene_mut().cancel_timer(timer));
        self.app.get_mut::<Loop>()?.set(Loop::default())?;
        self.app.get_mut::<Director>()?.restart(|scene| _ = scene.spawn());
        assert_eq!(self.app.step(STEP).unwrap(), Status::Running);
        self.app.remote().end();
        self.app.step(STEP)
    }

    /// What the calls since the last look returned, and then the state.
    pub(super) fn observe(&mut self, outcome: &Result<Status>) -> Vec<String> {
        let Self { app, dice } = self;
        let mut seen = take(&mut dice.ledger(&mut app.scene_mut()).journal);
        seen.0.append(&mut app.get_mut::<Journal>().unwrap().0);
        seen.note("frame", outcome);
        let mut jobs = Vec::new();
        // Only the pipelined app runs the jobs of that group.
        app.timings(|job| {
            jobs.extend(
                (!job.path.contains("pipelined")).then(|| (job.path.to_owned(), job.calls)),
            );
        });
        seen.note("jobs", jobs);
        let (time, director) = (app.get::<Time>().unwrap(), app.get::<Director>().unwrap());
        seen.note("time", (time.frame(), time.elapsed(), time.step_fraction()));
        seen.note("director", (director.depth(), director.is_paused(), director.is_playing()));
        let stats = app.get::<Stats>().unwrap();
        seen.note("drawn", (stats.visible, stats.draw_calls));
        seen.note("hash", app.state_hash());
        seen.0
    }

    fn carry_on(&mut self) {
        let mut director = self.app.get_mut::<Director>().unwrap();
        director.start();
        director.resume();
        director.set_playing(true);
    }

    fn call(&mut self) {
        let Self { app, dice } = self;
        let (mut own, mut journal) = (dice.fork(), Journal::default());
        match dice.below(24) {
            0..8 => scene_calls::call(&mut app.scene_mut(), dice),
            8..12 => loop_calls::edit(&mut app.get_mut().unwrap(), &mut journal, dice),
            12 => self.add_job(),
            13 => {
                let timer = scene_calls::timer(&mut app.scene_mut(), dice);
                let result = work::any(own, AppTimer(app, timer));
                dice.ledger(&mut app.scene_mut()).timers.extend(result.as_ref());
                journal.note("add_timer", result);
            }
            14 => {
                let result = app.listen(dice.pick(&[-1, 1]), scene_calls::hear::<Ping>(own));
                dice.ledger(&mut app.scene_mut()).listeners.extend(result.as_ref());
                journal.note("listen", result);
            }
            15 | 16 => {
                app.remote().post(move |mut director: Write<Director>, mut time: Write<Time>| {
                    loop_calls::direct(&mut director, &mut time, &mut own)
                })
            }
            17 => app.remote().post(move |commands: Commands| {
                scene_calls::defer(&commands, own.fork());
                own.maybe_fail()
            }),
            18 => {
                let edit = dice.pick(&[DirectorEdit::Pause, DirectorEdit::SingleStep]);
                journal.note("edit", app.remote().send_edit(edit));
            }
            19 => run_task(&mut app.get_mut().unwrap(), own),
            _ => app.send_input(input(dice)),
        }
        self.app.get_mut::<Journal>().unwrap().0.append(&mut journal.0);
    }

    fn add_job(&mut self) {
        let Self { app, dice } = self;
        let (phase, name, mut own) = (dice.phase(), dice.name(), dice.fork());
        let result = if dice.one_in(6) {
            let handle = app.handle();
            app.add_main_thread_job(phase, &name, move |mut tally: Write<Tally<0>>| {
                tally.mix(matches!(handle.step(STEP), Err(Error::Reentrant)));
                own.maybe_fail()
            })
        } else {
            app.get_mut::<Loop>().unwrap().add(phase, loop_calls::entry("Update/timers", dice))
        };
        app.get_mut::<Journal>().unwrap().note("add_job", result);
    }
}

struct AppTimer<'a>(&'a mut App, Timer);

impl Site for AppTimer<'_> {
    type Output = Result<TimerId>;

    fn take<P: Params>(self, work: impl JobFn<P> + Send) -> Result<TimerId> {
        self.0.add_timer(self.1, work)
    }
}

/// Returns once the task has posted its result, so that timing cannot decide which frame gets it.
fn run_task(tasks: &mut Tasks, mut dice: Dice) {
    let ((opener, gate), (witness, watch)) = (mpsc::channel::<()>(), mpsc::channel::<()>());
    let work = move |_: &Task| {
        gate.recv().unwrap_err();
        dice.maybe_panic();
        dice
    };
    tasks
        .spawn(work, |dice: Dice, commands: Commands| scene_calls::defer(&commands, dice))
        .unwrap();
    // Tasks take turns, and one that is cancelled before its turn is then only dropped.
    tasks.spawn(move |_| drop(witness), |()| {}).unwrap().cancel();
    drop(opener);
    watch.recv().unwrap_err();
}

fn input(dice: &mut Dice) -> InputEvent {
    use PointerPhase::*;
    let (pressed, position) = (dice.one_in(2), dice.point().abs());
    match dice.below(12) {
        0 | 1 => InputEvent::Key { key: Key::Space, pressed },
        2 | 3 => InputEvent::Button { button: Button::Left, pressed },
        4 | 5 => InputEvent::CursorMoved(position),
        6 => InputEvent::FocusLost,
        _ => {
            let phase = dice.pick(&[Pressed, Pressed, Moved, Released, Cancelled]);
            InputEvent::Touch { id: dice.pick(&[1, 2]), phase, position }
        }
    }
}

//! The rule: after a restore or a load, an app goes on as one that never left that step.
//!
//! One app takes snapshots at random, strays from the path in every way, and goes back. Its twin
//! only runs fixed steps, and never takes one.

use std::time::Duration;

use frameweave::prelude::*;
use frameweave::{Save, Snapshot};

use super::dice::Dice;
use super::seeds::{Counts, for_each_seed, is_large};
use super::turns::reschedule;
use crate::apps::{STEP, app_on, scratch_path};
use crate::snapshots::village::{self, Chronicle, describe};

/// Enough to be copied on the workers, and to be compacted when they go.
const CROWD: usize = 20_000;

struct Twins {
    app: App,
    twin: App,
    dice: Dice,
    /// Each with the description and the step hash from when it was taken.
    taken: Vec<(Snapshot, String, Option<u64>)>,
    /// The step after which scenes last switched. A scene's resources come and go as the next frame
    /// or step begins, so until then the step hash is not settled.
    switched_at: Option<u64>,
}

/// A village in which cosmetic nodes come and go with the frames.
fn subject(seed: u64, dice: &mut Dice) -> App {
    let (mut app, mut dice) = (village::found(app_on(2), seed), dice.fork());
    let mut sparks = Vec::new();
    let decorate = move |mut scene: Write<Scene>, chronicle: Read<Chronicle>| {
        let spark = scene.spawn_cosmetic().sprite(Sprite::solid(Color::WHITE, 2.0)).id();
        _ = scene.set_parent(spark, chronicle.nodes.last().copied());
        sparks.push(spark);
        if dice.one_in(2) {
            _ = scene.despawn(sparks.swap_remove(dice.below(sparks.len())));
        }
    };
    app.add_job(Phase::Update, "decorate", decorate).unwrap();
    app
}

fn step_of(app: &App) -> u64 {
    app.get::<Time>().unwrap().step()
}

fn switch_scenes(app: &mut App, choice: usize) {
    let mut director = app.get_mut::<Director>().unwrap();
    match choice {
        0 => director.push(village::inn),
        1 => director.push_transparent(village::inn),
        2 if director.depth() > 1 => director.replace(village::inn),
        _ => director.pop_to(1),
    }
    drop(director);
    app.step(Duration::ZERO).unwrap();
}

impl Twins {
    fn go_on(&mut self) {
        match self.dice.below(3) {
            0 => self.app.run_fixed_steps(1),
            _ => self.app.step(self.dice.duration()),
        }
        .unwrap();
        self.compare();
    }

    #[track_caller]
    fn compare(&mut self) {
        self.twin.run_fixed_steps(step_of(&self.app) - step_of(&self.twin)).unwrap();
        if self.twin.scene().len() < CROWD / 2 {
            assert_eq!(describe(&self.app), describe(&self.twin));
        }
        if self.switched_at != Some(step_of(&self.app)) {
            assert_eq!(self.app.step_hash(), self.twin.step_hash());
        }
    }

    fn stray(&mut self, counts: &mut Counts) {
        for _ in 0..self.dice.below(12) {
            match self.dice.below(10) {
                0 => {
                    switch_scenes(&mut self.app, self.dice.below(4));
                    counts.add("switches undone", true);
                }
                1 => {
                    let fail = Timer::after_steps(1);
                    self.app.scene_mut().add_timer(fail, || Err::<(), _>("planted")).unwrap();
                    counts.add("failures undone", self.app.run_fixed_steps(1).is_err());
                }
                2 => {
                    self.app.get_mut::<Director>().unwrap().pause();
                    self.app.step(STEP).unwrap();
                    self.app.get_mut::<Director>().unwrap().resume();
                }
                3 => {
                    let mut chronicle = self.app.get::<Chronicle>().unwrap().clone();
                    let random = &mut Random::new(self.dice.bits(), 0);
                    (0..9).for_each(|_| {
                        village::meddle(&mut self.app.scene_mut(), &mut chronicle, random)
                    });
                    self.app.insert(chronicle);
                }
                4 if !self.taken.is_empty() => {
                    let (snapshot, text, hash) = &self.taken[self.dice.below(self.taken.len())];
                    self.app.restore(snapshot).unwrap();
                    assert_eq!(
                        (&describe(&self.app), hash.map(|_| self.app.step_hash())),
                        (text, *hash)
                    );
                    counts.add("older snapshots", true);
                }
                _ => _ = self.app.step(self.dice.duration()),
            }
        }
    }
}

#[test]
fn an_app_that_goes_back_goes_on_as_if_it_had_never_left() {
    let counts = for_each_seed(32, |seed, counts| {
        let (mut dice, file) = (Dice::new(seed), scratch_path());
        let (app, twin) = (subject(seed, &mut dice), village::found(app_on(0), seed));
        let mut twins = Twins { app, twin, dice, taken: Vec::new(), switched_at: None };
        let mut crowds = Vec::new();
        for turn in 0..80 {
            let Twins { app, twin, dice, taken, switched_at } = &mut twins;
            if is_large(seed) && turn == 10 {
                crowds.extend([app, twin].map(|app| {
                    let root = app.scene_mut().spawn().id();
                    app.scene_mut().spawn_many(CROWD, |_, node| node.under(root)).unwrap();
                    root
                }));
            } else if is_large(seed) && turn == 30 {
                [app, twin]
                    .iter_mut()
                    .zip(&crowds)
                    .for_each(|(app, &it)| _ = app.scene_mut().despawn(it));
            } else if dice.one_in(15) {
                let choice = dice.below(4);
                switch_scenes(app, choice);
                twin.run_fixed_steps(step_of(app) - step_of(twin)).unwrap();
                switch_scenes(twin, choice);
                *switched_at = Some(step_of(app));
            } else if dice.one_in(20) && (turn > 30 || !is_large(seed)) {
                app.save(&file, &()).unwrap();
                (*app, *taken) = (subject(!seed, dice), Vec::new());
                app.run_fixed_steps(dice.below(3) as u64 * 10).unwrap();
                app.load(&Save::open(&file).unwrap()).unwrap();
                counts.add("loads", true);
            } else if dice.one_in(4) {
                let snapshot = app.snapshot().unwrap();
                let hash = (*switched_at != Some(snapshot.step())).then(|| app.step_hash());
                taken.push((snapshot.clone(), describe(app), hash));
                twins.stray(counts);
                twins.app.restore(&snapshot).unwrap();
            } else if dice.one_in(8) {
                reschedule(app, &mut Random::new(dice.bits(), 0));
            }
            twins.compare();
            twins.go_on();
        }
    });
    let cases = ["switches undone", "failures undone", "older snapshots", "loads"];
    counts.inspect(|counts| counts.assert_reached(&cases));
}

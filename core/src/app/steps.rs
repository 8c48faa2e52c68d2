//! Fixed steps that run between frames, and the players' inputs that they can be given.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::App;
use super::compiler::FrameExtent;
use super::engine::Engine;
use super::snapshot::CosmeticTypes;
use crate::error::{Error, Result, within};
use crate::events::EventHistory;
use crate::input::{PlayerInput, Players};
use crate::scene::Scene;
use crate::schedule::{Entry, FrameMode, Loop, Phase, Resources, Write, job};
use crate::time::Time;
use crate::update::Status;

const MAX_PLAYERS: usize = 256;

/// Something done between frames that a recording holds, and a replay does again.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Call {
    /// Keeps this many snapshots.
    Keep(usize),
    /// Goes back this many steps after each.
    Check(usize),
    /// Goes back to the recent snapshot of this step.
    Rewind(u64),
    /// Runs a sealed step, with these inputs of the players.
    Step(Value),
    /// Frames run no steps of their own, and have this step fraction. `None` ends that.
    Drive(Option<f32>),
}

/// Reads and sets the inputs in the app's `Players`, whatever their type.
#[derive(Clone, Copy)]
pub(super) struct AnyPlayers {
    pub(super) inputs: fn(&mut Resources) -> Result<Value>,
    set_inputs: fn(&mut Resources, &Value) -> Result<()>,
}

pub(super) fn inputs_as_json<I: PlayerInput>(inputs: &[I]) -> Result<Value> {
    serde_json::to_value(inputs).map_err(unfit_input)
}

fn unfit_input(cause: serde_json::Error) -> Error {
    Error::PlayerInput { cause: cause.to_string() }
}

impl App {
    /// Adds the resource [`Players<I>`] for `count` players, up to 256, and a job at the start of
    /// `FixedUpdate` that gives each step their inputs. An app has one such resource.
    ///
    /// ```
    /// # use frameweave::prelude::*;
    /// # let mut app = App::new();
    /// app.add_players::<i8>(2)?;
    /// app.get_mut::<Players<i8>>()?.send(1, -1);
    /// app.run_fixed_steps(1)?;
    /// assert_eq!(app.get::<Players<i8>>()?.input(1), -1);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn add_players<I: PlayerInput>(&mut self, count: usize) -> Result<()> {
        within("the number of players", count as f64, 1.0, MAX_PLAYERS as f64)?;
        let take = job("player inputs", |mode: FrameMode, mut players: Write<Players<I>>| {
            if !mode.is_sealed {
                players.begin_step();
            }
        });
        let take = Entry { entry: take.into(), checks: Default::default() };
        self.get_mut::<Loop>()?.insert(crate::Place::Start(Phase::FixedUpdate.name()), take)?;
        self.insert(Players::<I>::new(count));
        let engine = &mut *self.engine();
        engine.resources.built_in::<CosmeticTypes>().add::<Players<I>>();
        engine.players = Some(AnyPlayers {
            inputs: |resources| inputs_as_json(&resources.get_mut::<Players<I>>()?.inputs()),
            set_inputs: |resources, inputs| {
                let inputs = Vec::<I>::deserialize(inputs).map_err(unfit_input)?;
                resources.get_mut::<Players<I>>().map(|players| players.set_inputs(inputs))
            },
        });
        Ok(())
    }
}

impl Engine {
    pub(super) fn call(&mut self, call: Call) -> Result<()> {
        self.input_source.note(&call);
        match call {
            Call::Keep(count) => self.keep_snapshots(count),
            Call::Check(steps) => self.start_check(steps),
            Call::Rewind(step) => self.rewind(step),
            Call::Step(inputs) => self.sealed_step(&inputs).and_then(|()| self.add_recent()),
            Call::Drive(fraction) => {
                self.resources.built_in::<Time>().pace.driven =
                    fraction.map(|it| it.clamp(0.0, 1.0));
                Ok(())
            }
        }
    }

    /// Runs one fixed step. If its mail or input postpones it, it is run with the next graph.
    pub(super) fn fixed_step(&mut self) -> Result<Status> {
        self.observer.start()?;
        while self.obey_director()? != Status::Ended {
            self.input_source.begin_step(&mut self.resources, &self.remote);
            if self.hosts_step()? {
                return Ok(Status::Running);
            }
        }
        Ok(Status::Ended)
    }

    /// Tries a step whose mail has been admitted. Returns false if it was postponed.
    pub(super) fn hosts_step(&mut self) -> Result<bool> {
        let has_run = self.try_step(FrameMode::PLAYING);
        let checked = self.input_source.end_frame(&self.resources, self.threads.workers());
        let has_run = has_run?;
        let kept = if has_run { self.after_step() } else { Ok(()) };
        checked.and(kept).map(|()| has_run)
    }

    /// Runs one step that takes in nothing but these inputs, and that the frames' clock never sees.
    pub(super) fn sealed_step(&mut self, inputs: &Value) -> Result<()> {
        self.players.map_or(Ok(()), |players| (players.set_inputs)(&mut self.resources, inputs))?;
        let clock = self.resources.built_in::<Time>().frame_clock();
        let mut has_run = Ok(false);
        // A step is postponed only a few times in a row.
        while matches!(has_run, Ok(false)) {
            has_run = self.try_step(FrameMode { is_sealed: true, ..FrameMode::PLAYING });
        }
        self.resources.built_in::<Time>().put_back(clock);
        has_run.map(drop)
    }

    pub(super) fn after_step(&mut self) -> Result<()> {
        self.add_recent().and_then(|()| self.check_last_steps())
    }

    /// The frames have had what a step sent when it first ran, so they get nothing from a rerun.
    fn try_step(&mut self, mode: FrameMode) -> Result<bool> {
        let is_rerun = self.resources.built_in::<Time>().is_next_a_rerun();
        let readers = is_rerun.then(|| self.resources.built_in::<EventHistory>().caught_up());
        self.resources.built_in::<Time>().advance_one_step();
        let result = self.run(mode, FrameExtent::FixedStep);
        let has_run = !self.resources.built_in::<Time>().take_back_postponed_step();
        if let Some(readers) = readers.filter(|_| has_run) {
            self.resources.built_in::<EventHistory>().skip(readers);
            self.resources.built_in::<Scene>().messages.hide_last_step_from_frames();
        }
        result.map(|()| has_run)
    }
}

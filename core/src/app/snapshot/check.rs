//! Checking that steps give the same result when they are run again.

use std::collections::VecDeque;
use std::mem;

use super::Snapshot;
use super::recent::check_count;
use super::restore::Source;
use crate::app::engine::Engine;
use crate::app::hash::{name_differences, step_shares};
use crate::error::{Error, Result};
use crate::input::{Input, StepInput};
use crate::time::Time;

#[derive(Default)]
pub(super) struct RollbackCheck {
    /// How far it goes back, or 0 if it is off.
    steps: usize,
    /// Consecutive steps on one stack of scenes, oldest first.
    log: VecDeque<Step>,
}

/// A step as it first ran: what it was given, and what it left.
struct Step {
    input: StepInput,
    players: serde_json::Value,
    shares: Vec<u64>,
    after: Snapshot,
}

impl RollbackCheck {
    pub(super) fn forget(&mut self) {
        self.log.clear();
    }
}

impl Snapshot {
    fn follows(&self, last: &Self) -> bool {
        let scenes =
            |it: &Self| Vec::from_iter(it.state.scenes.iter().map(|(scene, _)| scene.serial));
        self.step() == last.step() + 1 && scenes(self) == scenes(last)
    }
}

impl Engine {
    pub(in crate::app) fn checked_steps(&self) -> usize {
        self.snapshots.check.steps
    }

    pub(in crate::app) fn start_check(&mut self, steps: usize) -> Result<()> {
        check_count("the number of steps to go back", steps)?;
        let log = if steps > 0 { self.last_step()? } else { None };
        self.snapshots.check = RollbackCheck { steps, log: log.into_iter().collect() };
        self.resources.built_in::<Time>().pace.is_one_a_frame = steps > 0;
        Ok(())
    }

    /// Called after each step. A difference leaves the app just after the step that has it.
    pub(in crate::app) fn check_last_steps(&mut self) -> Result<()> {
        if self.checked_steps() == 0 {
            return Ok(());
        }
        let mut log = mem::take(&mut self.snapshots.check.log);
        let Some(step) = self.last_step()? else { return Ok(()) };
        // Steps switch no scenes, so those before a switch cannot be run again.
        if log.back().is_some_and(|last| !step.after.follows(&last.after)) {
            log.clear();
        }
        log.push_back(step);
        log.drain(..log.len().saturating_sub(self.checked_steps() + 1));
        if log.len() > 1 {
            self.restore(&log[0].after.state, Source::Snapshot)?;
            log.iter().skip(1).try_for_each(|step| self.run_again(step))?;
        }
        self.snapshots.check.log = log;
        Ok(())
    }

    fn last_step(&mut self) -> Result<Option<Step>> {
        let Some(after) = self.snapshot_if_possible()? else { return Ok(None) };
        Ok(Some(Step {
            input: self.resources.built_in::<Input>().of_last_step(),
            players: self.players.map_or(Ok(().into()), |it| (it.inputs)(&mut self.resources))?,
            shares: step_shares(&self.resources, self.threads.workers())?,
            after,
        }))
    }

    fn run_again(&mut self, step: &Step) -> Result<()> {
        let present = mem::replace(self.resources.built_in(), step.input.to_input());
        let outcome = self.sealed_step(&step.players);
        *self.resources.built_in::<Input>() = present;
        outcome?;
        let shares = step_shares(&self.resources, self.threads.workers())?;
        if shares == step.shares {
            return Ok(());
        }
        let parts = name_differences(&self.resources, &shares, &step.shares)?;
        Err(Error::RollbackDiffers { step: step.after.step(), parts })
    }
}

//! The ring of snapshots that an app takes by itself.

use super::Snapshot;
use super::restore::Source;
use crate::app::engine::Engine;
use crate::error::{Error, Result, within};
use crate::limits::MAX_RECENT_SNAPSHOTS;
use crate::time::Time;

pub(super) fn check_count(what: &'static str, count: usize) -> Result<()> {
    within(what, count as f64, 0.0, MAX_RECENT_SNAPSHOTS as f64).map(drop)
}

impl Engine {
    /// Empties the ring, and starts it again with the present. A refusal leaves it switched off.
    pub(in crate::app) fn keep_snapshots(&mut self, count: usize) -> Result<()> {
        check_count("the number of snapshots to keep", count)?;
        self.snapshots.recent.clear();
        self.snapshots.kept = count;
        self.add_recent().inspect_err(|_| self.snapshots.kept = 0)
    }

    /// Adds the present to the ring, in place of its own step and any later ones.
    pub(in crate::app) fn add_recent(&mut self) -> Result<()> {
        if self.snapshots.kept == 0 {
            return Ok(());
        }
        let step = self.resources.built_in::<Time>().step();
        let recent = &mut self.snapshots.recent;
        recent.truncate(recent.partition_point(|older| older.step() < step));
        // The oldest goes first, so that the new one gets its memory.
        recent.drain(..(recent.len() + 1).saturating_sub(self.snapshots.kept));
        let snapshot = self.snapshot_if_possible()?;
        self.snapshots.recent.extend(snapshot);
        Ok(())
    }

    /// `None` while something is under way that a snapshot cannot hold.
    pub(super) fn snapshot_if_possible(&mut self) -> Result<Option<Snapshot>> {
        match self.snapshot() {
            Err(Error::SnapshotNotNow { .. }) => Ok(None),
            other => other.map(Some),
        }
    }

    pub(in crate::app) fn rewind(&mut self, step: u64) -> Result<()> {
        let snapshot = self.snapshots.recent.iter().find(|it| it.step() == step).cloned();
        let cause = || "no snapshot of it is kept".into();
        let snapshot = snapshot.ok_or_else(|| Error::Restore { step, cause: cause() })?;
        self.snapshots.check.forget();
        self.restore(&snapshot.state, Source::Snapshot)
    }
}

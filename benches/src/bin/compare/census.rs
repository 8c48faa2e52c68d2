//! Counting what `siege` simulates, to hold against the same game on Bevy.

use frameweave_benches::{Report, Result};
use frameweave_samples::siege::{Projectile, Soldier};
use frameweave_samples::{FRAME, Sample, Settings};

use crate::run::Run;

/// Plays the run here, since the `frameweave` command counts no types. Returns a report that has
/// only the counts.
pub(crate) fn of_siege(run: Run) -> Result<Report> {
    let sample = Sample::named(run.scene).ok_or("no such sample")?;
    let mut app = sample.build(&Settings { nodes: Some(run.nodes), ..Settings::default() })?;
    (0..run.frames()).try_for_each(|_| app.step(FRAME).map(drop))?;
    let units = Some(app.scene_mut().query::<&Soldier>()?.len());
    let projectiles = Some(app.scene_mut().query::<&Projectile>()?.len());
    Ok(Report { units, projectiles, ..Report::default() })
}

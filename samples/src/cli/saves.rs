//! `--save`, `--load` and `--rollback`, and the keys that save and load in a window.

use std::path::{Path, PathBuf};

use clap::Args;
use frameweave::{App, Input, Key, Save};
use frameweave_samples::Sample;
use serde::{Deserialize, Serialize};

use super::console::notice;
use super::{Error, interrupt, values};

#[derive(Args)]
pub(super) struct Saves {
    /// Save the game as the run ends. In a window, F5 saves and F9 loads
    #[arg(long, value_name = "FILE")]
    pub(super) save: Option<PathBuf>,
    /// Go on from a save, with its sample, nodes and seed
    #[arg(long, value_name = "FILE", conflicts_with_all = ["nodes", "seed"])]
    pub(super) load: Option<PathBuf>,
    /// After each fixed step, go back N steps and run them again, and fail if they differ
    #[arg(long, value_name = "N", value_parser = values::rollback)]
    pub(super) rollback: Option<usize>,
}

/// The settings that a save stores, from which a load builds the same app.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedSettings {
    pub(super) sample: String,
    pub(super) nodes: usize,
    pub(super) seed: u64,
}

impl SavedSettings {
    /// Checks them against the same limits as their flags, and finds the sample. `named` is the one
    /// on the command line.
    pub(super) fn check(&self, named: Option<&Sample>) -> Result<&'static Sample, String> {
        let Self { sample, nodes, .. } = self;
        values::nodes(&nodes.to_string()).map_err(|it| format!("it has {nodes} nodes; {it}"))?;
        match (Sample::named(sample), named) {
            (None, _) => Err(format!("it is of {sample:?}, which `frameweave list` does not have")),
            (Some(stored), Some(named)) if stored.name != named.name => {
                Err(format!("it is of `{sample}`, not `{}`; leave the sample out", named.name))
            }
            (Some(stored), _) => Ok(stored),
        }
    }
}

pub(super) struct Loaded {
    pub(super) save: Save,
    pub(super) settings: SavedSettings,
    pub(super) sample: &'static Sample,
}

impl Saves {
    /// Opens the save to go on from, if there is one.
    pub(super) fn open(&self, named: Option<&Sample>) -> Result<Option<Loaded>, Error> {
        let Some(path) = &self.load else { return Ok(None) };
        let save = Save::open(path)?;
        let settings: SavedSettings = save.metadata()?;
        let sample = settings.check(named).map_err(|cause| Error::Load(path.clone(), cause))?;
        Ok(Some(Loaded { save, settings, sample }))
    }

    pub(super) fn check(&self, sample: &'static Sample) -> Result<(), Error> {
        let is_asked = self.save.is_some() || self.load.is_some() || self.rollback.is_some();
        if is_asked && !sample.has_snapshots {
            Err(Error::NoSnapshots(sample.name))
        } else {
            Ok(())
        }
    }

    pub(super) fn finish(&self, app: &mut App, settings: &SavedSettings) -> Result<(), Error> {
        self.save.as_deref().map_or(Ok(()), |path| save(app, path, settings))
    }

    /// `may_load` is false where a load would break a recording or a game with another player.
    pub(super) fn keys(&self, settings: SavedSettings, may_load: bool) -> SaveKeys {
        let to = self.save.clone().unwrap_or_else(|| format!("{}.save", settings.sample).into());
        SaveKeys { from: self.load.clone().unwrap_or(to.clone()), to, settings, may_load }
    }
}

fn save(app: &mut App, path: &Path, settings: &SavedSettings) -> Result<(), Error> {
    let _whole = interrupt::defer_exit();
    app.save(path, settings)?;
    notice!("Saved the game as {}", path.display());
    Ok(())
}

/// F5 and F9.
pub(super) struct SaveKeys {
    to: PathBuf,
    /// The file that was saved or loaded last.
    from: PathBuf,
    settings: SavedSettings,
    may_load: bool,
}

impl SaveKeys {
    /// Called after each frame. A failure is printed, and the game goes on.
    pub(super) fn obey(&mut self, app: &mut App) {
        let pressed = |key| app.get::<Input>().is_ok_and(|input| input.just_pressed(key));
        let outcome = match [Key::F5, Key::F9].map(pressed) {
            [true, _] => save(app, &self.to, &self.settings).map(|()| self.from = self.to.clone()),
            [_, true] => self.load(app),
            _ => Ok(()),
        };
        outcome.unwrap_or_else(|error| error.print());
    }

    fn load(&self, app: &mut App) -> Result<(), Error> {
        let refuse = |cause: &str| Err(Error::Load(self.from.clone(), cause.into()));
        if !self.may_load {
            return refuse("the run is being recorded, or has another player");
        }
        let save = Save::open(&self.from)?;
        if save.metadata::<SavedSettings>()? != self.settings {
            return refuse("it has another sample, node count or seed; start with --load");
        }
        app.load(&save)?;
        notice!("Loaded {}", self.from.display());
        Ok(())
    }
}

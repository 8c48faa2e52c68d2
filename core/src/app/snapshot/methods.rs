//! The methods of `App` that take snapshots, go back to them, save and load.

use std::path::Path;

use serde::Serialize;

use super::capture::with_users_code;
use super::restore::Source;
use super::{Save, Snapshot, file};
use crate::app::engine::Engine;
use crate::app::steps::Call;
use crate::app::{App, BETWEEN_FRAMES};
use crate::error::{Error, Result};
use crate::scene::Scene;
use crate::time::Time;

impl App {
    /// Copies all that decides later fixed steps: the simulated nodes of every scene, registered
    /// state, the fixed clock, timers, tasks and listeners, and unread events and messages.
    ///
    /// # Errors
    ///
    /// [`Error::NotCaptured`] names all state that is neither registered nor cosmetic.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.cell.enter()?.watched(Engine::snapshot)
    }

    /// Goes back, or forward, to a snapshot of this app. The same input then gives the same step
    /// hashes, and the ids from then are valid again.
    ///
    /// Cosmetic nodes, types and resources stay as they are, but for those on nodes that go.
    ///
    /// # Errors
    ///
    /// If the snapshot is another app's, or has a scene that has ended and cannot be built again.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.cell.enter()?.watched(|engine| {
            engine.require_alone()?;
            let step = snapshot.step();
            if !snapshot.app.is(engine.resources.built_in::<Scene>().app()) {
                let cause = "the snapshot is another app's; use a save file".into();
                return Err(Error::Restore { step, cause });
            } else if engine.snapshots.recent.iter().any(|recent| recent.is(snapshot)) {
                return engine.call(Call::Rewind(step));
            }
            engine.input_source.bypass("a restore of a snapshot that is not a recent one");
            engine.snapshots.check.forget();
            engine.restore(&snapshot.state, Source::Snapshot)
        })
    }

    /// Takes a snapshot now, after each frame that has a fixed step and after each step of
    /// [`run_fixed_steps`](Self::run_fixed_steps), and keeps the last `count`, up to 4,096. With 0 it
    /// stops. A frame whose snapshot is refused fails.
    pub fn keep_snapshots(&mut self, count: usize) -> Result<()> {
        self.cell
            .enter()?
            .watched(|engine| engine.require_alone().and_then(|()| engine.call(Call::Keep(count))))
    }

    /// The snapshots that [`keep_snapshots`](Self::keep_snapshots) has kept, oldest first. After a
    /// restore, the later ones stay until the next step.
    pub fn recent_snapshots(&self) -> Vec<Snapshot> {
        self.cell.shared().expect(BETWEEN_FRAMES).snapshots.recent.iter().cloned().collect()
    }

    /// After each fixed step, goes back `steps` steps and runs them again, with the [`Input`] and
    /// the [`Players`] that they had. The first difference fails the frame with
    /// [`Error::RollbackDiffers`]. Meanwhile a frame has at most one step. With 0 it stops.
    ///
    /// [`Input`]: crate::Input
    /// [`Players`]: crate::Players
    pub fn check_rollback(&mut self, steps: usize) -> Result<()> {
        self.cell
            .enter()?
            .watched(|engine| engine.require_alone().and_then(|()| engine.call(Call::Check(steps))))
    }

    /// Writes a [snapshot](Self::snapshot) to a file. An older file is replaced only once the new
    /// one is whole. Put in `metadata` whatever it takes to build the app again.
    pub fn save(&mut self, path: impl AsRef<Path>, metadata: &impl Serialize) -> Result<()> {
        let (path, snapshot) = (path.as_ref(), self.snapshot()?);
        let assets = file::assets(&self.cell.shared()?.resources)?;
        with_users_code("serializing a value", || {
            let written = file::write(path, metadata, assets, &snapshot.state);
            written.map_err(|cause| Error::Save { path: path.into(), cause })
        })
    }

    /// As [`restore`](Self::restore), from a file that any app of this program has saved.
    ///
    /// Textures, meshes and fonts are not in the file. It has their ids, so add them in the same
    /// order as the app that saved it did. A warning is logged if they differ.
    ///
    /// # Errors
    ///
    /// If the save holds a name that is not registered, a value that does not fit its type, or a
    /// state that no app can be in. The app is then as it was.
    pub fn load(&mut self, save: &Save) -> Result<()> {
        self.cell.enter()?.watched(|engine| {
            engine.require_alone()?;
            let check = || engine.snapshots.registry.check(save.state()?);
            let state = with_users_code("deserializing a value", || {
                check().map_err(|it| save.failure(it))
            })?;
            engine.restore(&state, Source::File).map_err(|error| match error {
                Error::Restore { cause, .. } => save.failure(cause),
                other => other,
            })?;
            engine.resources.built_in::<Time>().take_over(state.time);
            engine.input_source.bypass("a load");
            engine.snapshots.check.forget();
            engine.snapshots.recent.clear();

            let assets = file::assets(&engine.resources)?.into_iter().zip(save.assets);
            for (kind, (ours, saved)) in ["textures", "meshes", "fonts"].into_iter().zip(assets) {
                if ours != saved {
                    log::warn!("the save was made with other {kind}, so some nodes may look wrong");
                }
            }
            engine.add_recent()
        })
    }
}

impl Engine {
    /// A connection needs the ring for itself, and the other player would not follow a restore.
    fn require_alone(&self) -> Result<()> {
        #[cfg(feature = "net")]
        if self.connection.is_some() {
            let cause = "the app is connected, and cannot go back alone; disconnect first".into();
            return Err(Error::Network { cause });
        }
        Ok(())
    }
}

//! The parameter through which a job moves cameras, while other jobs use the rest of the scene.

use std::fmt;

use atomic_refcell::AtomicRefMut;
use frameweave_jobs::Key;

use super::Camera;
use super::list::{CameraId, MAIN};
use crate::error::Result;
use crate::scene::Scene;
use crate::schedule::{Needs, Param, ResourceId, Source};

/// The access key for all cameras.
pub(crate) const CAMERAS: Key = Key::named("cameras");

/// A job's exclusive borrow of the scene's cameras. It overlaps every job and bucket that does not
/// take the whole [`Scene`].
///
/// ```
/// # use frameweave::prelude::*;
/// # let mut app = App::new();
/// let hero = app.scene_mut().spawn().at(Vec2::new(70.0, 0.0)).interpolated(true).id();
/// let follow = move |mut cameras: Cameras, worlds: WorldTransforms| {
///     if let Some(drawn) = worlds.drawn(hero) {
///         cameras.main_mut().position = drawn.translation.into();
///     }
/// };
/// app.add_job(Phase::PostLateUpdate, "follow", follow)?;
/// app.tick()?;
/// assert_eq!(app.scene().camera().position.x, 70.0);
/// # Ok::<(), Error>(())
/// ```
pub struct Cameras<'a> {
    scene: &'a Scene,
    /// A copy of each camera that the job has asked to change, sorted by serial. They take the
    /// cameras' places when the job returns.
    drafts: AtomicRefMut<'a, Vec<(u64, Camera)>>,
}

impl Cameras<'_> {
    /// The main camera.
    pub fn main(&self) -> &Camera {
        self.draft(MAIN).unwrap_or(self.scene.camera())
    }

    /// The main camera, to change.
    pub fn main_mut(&mut self) -> &mut Camera {
        self.draft_mut(MAIN, self.scene.camera())
    }

    /// An added camera, unless it has been removed or is another scene's.
    pub fn get(&self, camera: CameraId) -> Option<&Camera> {
        let stored = self.scene.added_camera(camera).ok()?;
        Some(self.draft(camera.serial).unwrap_or(stored))
    }

    /// As [`get`](Self::get), to change.
    pub fn get_mut(&mut self, camera: CameraId) -> Option<&mut Camera> {
        Some(self.draft_mut(camera.serial, self.scene.added_camera(camera).ok()?))
    }

    fn draft(&self, serial: u64) -> Option<&Camera> {
        self.find(serial).ok().map(|index| &self.drafts[index].1)
    }

    fn draft_mut(&mut self, serial: u64, stored: &Camera) -> &mut Camera {
        let index = self.find(serial).unwrap_or_else(|index| {
            self.drafts.insert(index, (serial, *stored));
            index
        });
        &mut self.drafts[index].1
    }

    fn find(&self, serial: u64) -> Result<usize, usize> {
        self.drafts.binary_search_by_key(&serial, |(serial, _)| *serial)
    }
}

impl Drop for Cameras<'_> {
    fn drop(&mut self) {
        for (serial, camera) in self.drafts.drain(..) {
            self.scene.cameras.publish(serial, camera);
        }
    }
}

impl Param for Cameras<'_> {
    type State = ();
    type Item<'a> = Cameras<'a>;

    fn whole() -> Option<ResourceId> {
        Some(ResourceId::of::<Scene>())
    }

    fn declare(needs: &mut Needs) {
        needs.write_part::<Scene>(CAMERAS);
    }

    fn fetch<'a>((): &(), source: Source<'a>) -> Result<Cameras<'a>> {
        let scene = source.whole::<Scene>();
        Ok(Cameras { scene, drafts: scene.cameras.drafts.borrow_mut() })
    }
}

impl fmt::Debug for Cameras<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cameras").field("main", self.main()).finish_non_exhaustive()
    }
}

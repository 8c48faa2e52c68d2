//! A scene's cameras and its light.
//!
//! A job with [`Cameras`](crate::Cameras) shares the scene with other jobs, yet [`Scene::camera`]
//! returns a plain reference, so the cameras cannot be in a cell. Such a job appends its changed
//! cameras to a log, which readers follow. Whoever next has the scene to itself folds the log in.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use atomic_refcell::AtomicRefCell;
use frameweave_render::Light;

use crate::error::{Error, Result};
use crate::id::{AppTag, SceneId, debug_without_app};
use crate::scene::Scene;
use crate::scene::camera::Camera;

/// Names a camera added with [`Scene::add_camera`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CameraId {
    scene: SceneId,
    pub(super) serial: u64,
    app: AppTag,
}

debug_without_app!(CameraId { scene, serial });

/// The serial of the main camera. Those of the added ones count from 1.
pub(super) const MAIN: u64 = 0;

#[derive(Default)]
struct Stored {
    camera: Camera,
    /// The index of its newest edit plus 1, or 0 if it has none. `publish` stores this with
    /// `Release` after it appends the edit, and `newest` loads it with `Acquire`.
    edit: AtomicUsize,
}

#[derive(Default)]
pub(crate) struct CameraList {
    main: Stored,
    /// By serial number.
    added: BTreeMap<u64, Stored>,
    pub(crate) last_serial: u64,
    /// The changed cameras that have yet to be folded in, oldest first, each with its serial.
    edits: boxcar::Vec<(u64, Camera)>,
    /// The buffer of the one `Cameras` parameter that may exist at a time.
    pub(super) drafts: AtomicRefCell<Vec<(u64, Camera)>>,
}

impl CameraList {
    /// The main camera, then the others in the order added, each with its serial number.
    pub(crate) fn all(&self) -> impl Iterator<Item = (u64, &Camera)> {
        let added = self.added.iter().map(|(&serial, stored)| (serial, stored));
        let all = [(MAIN, &self.main)].into_iter().chain(added);
        all.map(|(serial, stored)| (serial, self.newest(stored)))
    }

    /// The enabled cameras, each with a unique key that sorts them into drawing order.
    pub(crate) fn enabled(&self) -> impl Iterator<Item = ((i32, u64), &Camera)> {
        let enabled = self.all().filter(|(_, camera)| camera.enabled);
        enabled.map(|(serial, camera)| ((camera.order, serial), camera))
    }

    /// Replaces a camera through a shared borrow.
    pub(super) fn publish(&self, serial: u64, camera: Camera) {
        let stored = self.added.get(&serial).unwrap_or(&self.main);
        stored.edit.store(self.edits.push((serial, camera)) + 1, Release);
    }

    /// Writes the edits into their cameras. The log keeps its memory.
    pub(crate) fn fold_edits(&mut self) {
        if !self.edits.is_empty() {
            for (_, &(serial, camera)) in &self.edits {
                *self.added.get_mut(&serial).unwrap_or(&mut self.main) = Stored::new(camera);
            }
            self.edits.clear();
        }
    }

    fn newest<'a>(&'a self, stored: &'a Stored) -> &'a Camera {
        let edit = stored.edit.load(Acquire).checked_sub(1);
        edit.map_or(&stored.camera, |index| &self.edits[index].1)
    }
}

impl Stored {
    fn new(camera: Camera) -> Self {
        Self { camera, edit: AtomicUsize::new(0) }
    }
}

impl Scene {
    /// The main camera, through which [`Input::cursor_world`](crate::Input::cursor_world) looks.
    pub fn camera(&self) -> &Camera {
        self.cameras.newest(&self.cameras.main)
    }

    /// The main camera, to change.
    pub fn camera_mut(&mut self) -> &mut Camera {
        self.cameras.fold_edits();
        &mut self.cameras.main.camera
    }

    /// Adds a further camera.
    pub fn add_camera(&mut self, camera: Camera) -> CameraId {
        let cameras = &mut self.cameras;
        cameras.last_serial += 1;
        cameras.added.insert(cameras.last_serial, Stored::new(camera));
        CameraId { serial: cameras.last_serial, scene: self.id(), app: self.app() }
    }

    /// An added camera.
    pub fn added_camera(&self, camera: CameraId) -> Result<&Camera> {
        let stored = self.cameras.added.get(&self.serial_of(camera)?);
        stored.map(|stored| self.cameras.newest(stored)).ok_or(Error::StaleCamera)
    }

    /// An added camera, to change.
    pub fn added_camera_mut(&mut self, camera: CameraId) -> Result<&mut Camera> {
        self.cameras.fold_edits();
        let stored = self.cameras.added.get_mut(&self.serial_of(camera)?);
        stored.map(|stored| &mut stored.camera).ok_or(Error::StaleCamera)
    }

    /// Takes away an added camera.
    pub fn remove_camera(&mut self, camera: CameraId) -> Result<Camera> {
        self.cameras.fold_edits();
        let stored = self.cameras.added.remove(&self.serial_of(camera)?);
        stored.map(|stored| stored.camera).ok_or(Error::StaleCamera)
    }

    /// The light that shines on meshes.
    pub fn light(&self) -> &Light {
        &self.light
    }

    /// The light, to change.
    pub fn light_mut(&mut self) -> &mut Light {
        &mut self.light
    }

    fn serial_of(&self, CameraId { scene, serial, app }: CameraId) -> Result<u64> {
        if scene == self.id() && app.is(self.app()) { Ok(serial) } else { Err(Error::StaleCamera) }
    }
}

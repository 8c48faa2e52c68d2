//! A scene's cameras and its light.

use std::collections::BTreeMap;

use frameweave_render::Light;

use crate::error::{Error, Result};
use crate::id::{AppTag, SceneId, debug_without_app};
use crate::scene::Scene;
use crate::scene::camera::Camera;

/// Names a camera added with [`Scene::add_camera`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct CameraId {
    scene: SceneId,
    serial: u64,
    app: AppTag,
}

debug_without_app!(CameraId { scene, serial });

#[derive(Default)]
pub(crate) struct Cameras {
    main: Camera,
    /// By serial number. Those count from 1, and 0 stands for the main camera.
    added: BTreeMap<u64, Camera>,
    pub(crate) last_serial: u64,
}

impl Cameras {
    /// The main camera, then the others in the order added, each with its serial number.
    pub(crate) fn all(&self) -> impl Iterator<Item = (u64, &Camera)> {
        let added = self.added.iter().map(|(&serial, camera)| (serial, camera));
        [(0, &self.main)].into_iter().chain(added)
    }

    /// The enabled cameras, each with a unique key that sorts them into drawing order.
    pub(crate) fn enabled(&self) -> impl Iterator<Item = ((i32, u64), &Camera)> {
        let enabled = self.all().filter(|(_, camera)| camera.enabled);
        enabled.map(|(serial, camera)| ((camera.order, serial), camera))
    }
}

impl Scene {
    /// The main camera, through which [`Input::cursor_world`](crate::Input::cursor_world) looks.
    pub fn camera(&self) -> &Camera {
        &self.cameras.main
    }

    /// The main camera, to change.
    pub fn camera_mut(&mut self) -> &mut Camera {
        &mut self.cameras.main
    }

    /// Adds a further camera.
    pub fn add_camera(&mut self, camera: Camera) -> CameraId {
        let cameras = &mut self.cameras;
        cameras.last_serial += 1;
        cameras.added.insert(cameras.last_serial, camera);
        CameraId { serial: cameras.last_serial, scene: self.id(), app: self.app() }
    }

    /// An added camera.
    pub fn added_camera(&self, camera: CameraId) -> Result<&Camera> {
        self.cameras.added.get(&self.serial_of(camera)?).ok_or(Error::StaleCamera)
    }

    /// An added camera, to change.
    pub fn added_camera_mut(&mut self, camera: CameraId) -> Result<&mut Camera> {
        self.cameras.added.get_mut(&self.serial_of(camera)?).ok_or(Error::StaleCamera)
    }

    /// Takes away an added camera.
    pub fn remove_camera(&mut self, camera: CameraId) -> Result<Camera> {
        self.cameras.added.remove(&self.serial_of(camera)?).ok_or(Error::StaleCamera)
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

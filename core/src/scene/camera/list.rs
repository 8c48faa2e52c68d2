//! A scene's cameras and its light.

use frameweave_render::Light;

use crate::error::{Error, Result};
use crate::id::SceneId;
use crate::scene::Scene;
use crate::scene::camera::Camera;

/// Names a camera added with [`Scene::add_camera`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CameraId {
    scene: SceneId,
    serial: u64,
}

/// The main camera, then the others in the order added, each with its serial number.
pub(crate) struct Cameras {
    all: Vec<(u64, Camera)>,
    last_serial: u64,
}

impl Default for Cameras {
    fn default() -> Self {
        Self { all: vec![(0, Camera::default())], last_serial: 0 }
    }
}

impl Cameras {
    /// The enabled cameras, each with a unique key that sorts them into drawing order.
    pub(crate) fn enabled(&self) -> impl Iterator<Item = ((i32, u64), &Camera)> {
        let enabled = self.all.iter().filter(|(_, camera)| camera.enabled);
        enabled.map(|(serial, camera)| ((camera.order, *serial), camera))
    }
}

impl Scene {
    /// The main camera, through which [`Input::cursor_world`](crate::Input::cursor_world) looks.
    pub fn camera(&self) -> &Camera {
        &self.cameras.all[0].1
    }

    /// The main camera, to change.
    pub fn camera_mut(&mut self) -> &mut Camera {
        &mut self.cameras.all[0].1
    }

    /// Adds a further camera.
    pub fn add_camera(&mut self, camera: Camera) -> CameraId {
        let cameras = &mut self.cameras;
        cameras.last_serial += 1;
        cameras.all.push((cameras.last_serial, camera));
        CameraId { serial: cameras.last_serial, scene: self.id() }
    }

    /// An added camera.
    pub fn added_camera(&self, camera: CameraId) -> Result<&Camera> {
        Ok(&self.cameras.all[self.camera_index(camera)?].1)
    }

    /// An added camera, to change.
    pub fn added_camera_mut(&mut self, camera: CameraId) -> Result<&mut Camera> {
        let index = self.camera_index(camera)?;
        Ok(&mut self.cameras.all[index].1)
    }

    /// Takes away an added camera.
    pub fn remove_camera(&mut self, camera: CameraId) -> Result<Camera> {
        let index = self.camera_index(camera)?;
        Ok(self.cameras.all.remove(index).1)
    }

    /// The light that shines on meshes.
    pub fn light(&self) -> &Light {
        &self.light
    }

    /// The light, to change.
    pub fn light_mut(&mut self) -> &mut Light {
        &mut self.light
    }

    fn camera_index(&self, camera: CameraId) -> Result<usize> {
        let index = self.cameras.all.binary_search_by_key(&camera.serial, |(serial, _)| *serial);
        index.ok().filter(|_| camera.scene == self.id()).ok_or(Error::StaleCamera)
    }
}

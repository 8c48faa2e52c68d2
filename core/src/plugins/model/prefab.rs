//! A model in an app: its assets there, and its nodes in a scene.

use std::path::PathBuf;
use std::sync::Arc;

use super::{Model, Part, Track};
use crate::{
    App, Behaviour, Columns, Commands, Frame, Mesh, Meshes, NodeId, NodeMut, Result, Scene, Shape,
    Task, Tasks, TextureId, Textures, Write,
};

/// A model whose meshes and textures are in an app, ready to be spawned. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Prefab {
    parts: Arc<[Part]>,
    meshes: Arc<[Mesh]>,
}

/// The event sent when [`Model::load`] has finished.
#[derive(Debug)]
#[non_exhaustive]
pub struct ModelLoaded {
    /// The file, as it was given.
    pub path: PathBuf,
    /// An error names the file and the cause.
    pub result: Result<Prefab>,
}

impl Model {
    /// Adds its geometry and images, with mipmaps, to an app.
    pub fn add_to(&self, app: &mut App) -> Result<Prefab> {
        let textures = self.add_images(&mut *app.get_mut::<Textures>()?);
        Ok(self.add_surfaces(&mut *app.get_mut::<Meshes>()?, &textures))
    }

    fn add_images(&self, textures: &mut Textures) -> Vec<TextureId> {
        self.images.iter().map(|image| textures.add(image.clone())).collect()
    }

    fn add_surfaces(&self, meshes: &mut Meshes, textures: &[TextureId]) -> Prefab {
        let surfaces = self.surfaces.iter();
        let meshes = surfaces.map(|(shape, look)| look.mesh(meshes.add(shape.clone()), textures));
        Prefab { parts: self.parts.clone(), meshes: meshes.collect() }
    }

    /// Reads a file in the background, adds it to the app, and then sends [`ModelLoaded`]. A failure,
    /// and all that is [ignored](Self::ignored), is also logged.
    ///
    /// In an app that takes snapshots, give [`ModelLoaded`] and the task's result, `Result<Model>`, to
    /// [`App::mark_cosmetic`].
    #[track_caller]
    pub fn load(tasks: &mut Tasks, path: impl Into<PathBuf>) -> Result<Task> {
        let path = path.into();
        let file = path.clone();
        let finish = move |model: Result<Self>,
                           (mut meshes, mut textures): (Write<Meshes>, Write<Textures>),
                           commands: Commands| {
            let model = model.inspect_err(|error| log::error!("{error}"));
            for part in model.iter().flat_map(Self::ignored) {
                log::warn!("ignored in {}: {part}", path.display());
            }
            let result = model
                .map(|model| model.add_surfaces(&mut meshes, &model.add_images(&mut textures)));
            commands.send(ModelLoaded { path, result });
        };
        tasks.spawn(move |_| Self::open(file), finish)
    }
}

impl Prefab {
    /// Spawns a copy of the model's nodes. Their animations loop in game time, and all copies are in
    /// step. Snapshots cannot hold those, so give an animated model a cosmetic `parent` if you take any.
    pub fn spawn_under(&self, scene: &mut Scene, parent: NodeId) -> Result<()> {
        let mut ids = Vec::with_capacity(self.parts.len());
        for part in self.parts.iter() {
            let shape = part.surface.map_or(Shape::Empty, |it| Shape::Mesh(self.meshes[it]));
            let node = scene.spawn_under(part.parent.map_or(parent, |index| ids[index]))?;
            let node = node.transform(part.transform).shape(shape);
            ids.push(node.id());
            if let Some(tracks) = &part.tracks {
                node.behaviour(Animate(tracks.clone()));
            }
        }
        Ok(())
    }
}

/// Plays a node's animation tracks, which all copies of the model share.
struct Animate(Arc<[Track]>);

impl Behaviour for Animate {
    const TOUCHES: Columns = Columns::TRANSFORM;

    #[inline]
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let seconds = frame.time().elapsed().as_secs_f64();
        self.0.iter().for_each(|track| track.apply(seconds, node.transform_mut()));
    }
}

//! Models from glTF and GLB files, with their hierarchy, base colours, textures and node animations.
//!
//! ```no_run
//! use frameweave::model::{Model, ModelLoaded};
//! use frameweave::prelude::*;
//!
//! let mut app = App::new();
//! Model::load(&mut *app.get_mut::<Tasks>()?, "windmill.glb")?;
//! app.listen(0, |loaded: &Event<ModelLoaded>, mut scene: Write<Scene>| -> Result<()> {
//!     let Ok(prefab) = &loaded.result else { return Ok(()) };
//!     let root = scene.spawn_cosmetic().id();
//!     prefab.spawn_under(&mut scene, root)
//! })?;
//! # Ok::<(), Error>(())
//! ```

// `source` loads the JSON and the buffers, through `glb`, `json` and `uri`, and `accessors` decodes
// the arrays in them. `animations` turns those into tracks. `hierarchy` then walks the default
// scene, and calls `primitives` and `materials` for each mesh in it. Last, `bounds` measures the
// result. Each step notes in `ignored` what it leaves out. `prefab` puts a model into an app.
//
// The `gltf` crate only parses the JSON. Its own readers panic on a broken file, so the modules
// here check each index and offset themselves.

mod accessors;
mod animations;
mod appearance;
mod bounds;
mod glb;
mod hierarchy;
mod ignored;
mod json;
mod materials;
mod prefab;
mod primitives;
mod source;
mod track;
mod uri;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{Error, Geometry, Image, Result, Transform, Vec3};
use accessors::Accessors;
use appearance::Appearance;
use bounds::Sphere;
use ignored::Ignored;
use materials::Materials;
pub use prefab::{ModelLoaded, Prefab};
use source::Source;
use track::Track;

/// A value, or what is wrong with the file.
type LoadResult<T> = Result<T, String>;

/// An axis-aligned box, as its minimum and maximum corners.
type Aabb = (Vec3, Vec3);

/// The default scene of a file, in memory. Any number of apps can show it.
#[derive(Debug)]
pub struct Model {
    /// Parents come before their children.
    parts: Arc<[Part]>,
    surfaces: Vec<(Geometry, Appearance)>,
    images: Vec<Image>,
    bounds: Sphere,
    ignored: BTreeSet<String>,
    files: BTreeSet<PathBuf>,
}

/// One node of a model. Each copy of the model spawns a scene node for it.
#[derive(Debug, Default)]
struct Part {
    parent: Option<usize>,
    transform: Transform,
    surface: Option<usize>,
    tracks: Option<Arc<[Track]>>,
}

impl Model {
    /// Reads a glTF or GLB file, and the local files that it names. [`load`](Self::load) does so in
    /// the background.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::read(path).map_err(|cause| Error::Model { path: path.into(), cause })
    }

    /// The centre and radius of a sphere around all that it draws, in any pose of its animations.
    pub fn bounds(&self) -> (Vec3, f32) {
        (self.bounds.centre, self.bounds.radius)
    }

    /// How many nodes a copy of it has.
    pub fn node_count(&self) -> usize {
        self.parts.len()
    }

    /// What the file holds that is not shown, such as `skins`.
    pub fn ignored(&self) -> impl Iterator<Item = &str> {
        self.ignored.iter().map(String::as_str)
    }

    /// The file that was opened, and those of all its buffers and images, shown or not.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    fn read(path: &Path) -> LoadResult<Self> {
        let ignored = &Ignored::default();
        let source = Source::open(path, ignored)?;
        let mut accessors = Accessors::new(&source);
        let mut materials = Materials::new(&source, ignored);
        let (mut surfaces, mut boxes, mut used) = (Vec::new(), Vec::new(), 0);

        let tracks = animations::read(&source.root, &mut accessors, ignored)?;
        let parts = hierarchy::read(&source.root, tracks, ignored, |mesh| {
            used += 1;
            let first = surfaces.len();
            for (number, primitive) in mesh.primitives.iter().enumerate() {
                let read = primitives::read(primitive, &mut accessors, &mut materials, ignored);
                let read = read.map_err(|cause| format!("primitive {number}: {cause}"))?;
                if let Some((geometry, appearance, bounds)) = read {
                    surfaces.push((geometry, appearance));
                    boxes.push(bounds);
                }
            }
            Ok(first..surfaces.len())
        })?;
        ignored.note_if(used < source.root.meshes.len(), "meshes that the scene does not use");
        let bounds = bounds::of(&parts, &boxes)?;
        let files = source.linked_files().chain([path.into()]).collect();
        Ok(Self {
            parts: parts.into(),
            surfaces,
            images: materials.images.into_iter().map(Image::with_mipmaps).collect(),
            bounds,
            ignored: ignored.take(),
            files,
        })
    }
}

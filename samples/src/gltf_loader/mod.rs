//! Reads a glTF or GLB file into a [`Model`].
//!
//! This folder uses Frameweave's value types and nothing else of this crate. It never touches an
//! app, and reads only the given file and the local files that it names.
//!
//! `source` loads the JSON and the buffers, through `glb`, `json` and `uri`, and `accessors` decodes
//! the arrays in them. `animations` turns those into tracks. `hierarchy` then walks the default
//! scene, and calls `primitives` and `materials` for each mesh in it. Last, `bounds` measures the
//! result. Each step notes in `ignored` what it leaves out.
//!
//! The `gltf` crate only parses the JSON. Its own readers panic on a broken file, so the modules
//! here check each index and offset themselves.

mod accessors;
mod animations;
mod appearance;
mod bounds;
mod glb;
mod hierarchy;
mod ignored;
mod json;
mod materials;
mod primitives;
mod source;
mod track;
mod uri;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use frameweave::{Geometry, Image, Transform, Vec3};

use accessors::Accessors;
pub(crate) use accessors::Floats;
pub(crate) use appearance::Appearance;
pub(crate) use bounds::Sphere;
use ignored::Ignored;
use materials::Materials;
use source::Source;
pub(crate) use track::{Property, Track};

/// A value, or what is wrong with the file.
type LoadResult<T> = Result<T, String>;

/// An axis-aligned box, as its minimum and maximum corners.
type Aabb = (Vec3, Vec3);

/// A scene for the `viewer` sample. It is read once, and any number of apps can show it.
#[derive(Debug)]
pub struct Model {
    /// Parents come before their children.
    pub(crate) parts: Vec<Part>,
    pub(crate) surfaces: Vec<(Geometry, Appearance)>,
    pub(crate) images: Vec<Image>,
    /// A sphere around everything that is drawn, in every pose of its animation.
    pub(crate) bounds: Sphere,
    pub(crate) ignored: BTreeSet<String>,
    pub(crate) files: BTreeSet<PathBuf>,
}

/// One node of a model. Each copy of the model spawns a scene node for it.
#[derive(Debug, Default)]
pub(crate) struct Part {
    pub(crate) parent: Option<usize>,
    pub(crate) transform: Transform,
    pub(crate) surface: Option<usize>,
    pub(crate) tracks: Option<Arc<[Track]>>,
}

/// Why a file could not be read as a [`Model`].
#[derive(Debug, thiserror::Error)]
#[error("cannot open the scene {}: {cause}", path.display())]
pub struct ModelError {
    path: PathBuf,
    cause: String,
}

impl Model {
    /// Reads the default scene of a glTF or GLB file, and the local files that it names.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ModelError> {
        let path = path.as_ref();
        Self::read(path).map_err(|cause| ModelError { path: path.into(), cause })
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
            parts,
            surfaces,
            images: materials.images,
            bounds,
            ignored: ignored.take(),
            files,
        })
    }
}

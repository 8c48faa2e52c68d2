//! The flags that hand a user's own files to a sample.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{ArgPredicate, OsStr};
use clap::error::ErrorKind;
use frameweave_samples::{Sample, Settings};

use super::Error;
use super::console::notice;

/// The sample that shows `--scene`.
const VIEWER: &str = "viewer";

/// A rule for clap's `default_value_ifs`: with `--scene`, the default sample is the viewer.
pub(super) fn viewer_if_scene() -> [(&'static str, ArgPredicate, OsStr); 1] {
    [("scene", ArgPredicate::IsPresent, VIEWER.into())]
}

#[derive(Args)]
pub(super) struct InputFiles {
    /// A PNG or JPEG image, in place of the sample's first texture
    #[arg(long, value_name = "FILE")]
    pub(super) texture: Option<PathBuf>,
    /// A glTF or GLB file for `viewer`, which is then the default sample
    #[arg(long, value_name = "FILE")]
    pub(super) scene: Option<PathBuf>,
}

impl InputFiles {
    /// Loads the scene, and prints what the viewer leaves out of it. All apps that are built from
    /// the settings share that one copy.
    pub(super) fn settings(&self, samples: &[&Sample]) -> Result<Settings, Error> {
        let settings = Settings { texture: self.texture.clone(), ..Settings::default() };
        let shows_texture = |sample: &&Sample| match sample.name {
            VIEWER => self.scene.is_none(),
            name => name != "empty",
        };
        if let Some(path) = self.texture.as_ref().filter(|_| !samples.iter().any(shows_texture)) {
            notice!("Ignored {}: the scene has no texture for it to replace.", path.display());
        }
        let Some(path) = &self.scene else { return Ok(settings) };
        if samples.iter().all(|sample| sample.name != VIEWER) {
            let message = format!("--scene is for the sample `{VIEWER}`; name that, or none\n");
            clap::Error::raw(ErrorKind::ArgumentConflict, message).exit();
        }
        with_model(settings, path)
    }
}

#[cfg(feature = "gltf")]
fn with_model(settings: Settings, path: &Path) -> Result<Settings, Error> {
    let model = frameweave::model::Model::open(path)?;
    let ignored: Vec<_> = model.ignored().collect();
    if !ignored.is_empty() {
        notice!("Ignored in {}: {}.", path.display(), ignored.join("; "));
    }
    Ok(Settings { scene: Some(model.into()), ..settings })
}

#[cfg(not(feature = "gltf"))]
fn with_model(_: Settings, _: &Path) -> Result<Settings, Error> {
    Err(Error::LeftOut { flag: "--scene", feature: "gltf" })
}

/// Every file that a sample with these settings is made from.
pub(super) fn paths(settings: &Settings) -> Vec<&Path> {
    let paths = settings.texture.as_deref().into_iter();
    #[cfg(feature = "gltf")]
    let paths = settings.scene.iter().flat_map(|model| model.files()).chain(paths);
    paths.collect()
}

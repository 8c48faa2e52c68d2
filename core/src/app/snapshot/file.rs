//! Save files: a title with the version, a length, a checksum, and MessagePack.
//! `docs/snapshots.md` describes them for other programs.

use std::fmt;
use std::fs::File;
use std::hash::Hasher;
use std::io::{BufRead, BufReader, Read as _};
use std::path::{Path, PathBuf};

use frameweave_render::{Fonts, Meshes, Textures, replace_file_durably};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::state::State;
use crate::error::{Error, Result};
use crate::limits::{MAX_SAVE_BYTES, MAX_SAVED_SCENES};
use crate::scene::{FileNodes, StateHasher, decode};
use crate::schedule::{Read, Resources};
use crate::update::one_line_of_json;

/// In every version, the first line is this text followed by the version.
const TITLE: &str = "frameweave save ";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Contents<'a> {
    /// The program's own, as JSON.
    metadata: &'a str,
    assets: [u64; 3],
    #[serde(with = "serde_bytes")]
    state: &'a [u8],
}

/// A save file that has been read, and found whole. [`App::load`](crate::App::load) takes it.
pub struct Save {
    path: PathBuf,
    metadata: String,
    pub(super) assets: [u64; 3],
    state: Vec<u8>,
}

impl Save {
    /// # Errors
    ///
    /// If the file cannot be read, is no save, or is cut, damaged, over 1 GiB or of a later version.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || {
            let body = read_body(path)?;
            let Contents { metadata, assets, state } = decode(&body).map_err(damage)?;
            Ok(Self { path: path.into(), metadata: metadata.into(), assets, state: state.into() })
        };
        read().map_err(|cause| Error::Load { path: path.into(), cause })
    }

    /// What [`App::save`](crate::App::save) was given.
    pub fn metadata<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.metadata)
            .map_err(|cause| self.failure(format!("its metadata is another program's: {cause}")))
    }

    pub(super) fn state(&self) -> Result<State<FileNodes>, String> {
        decode(&self.state).map_err(damage)
    }

    pub(super) fn failure(&self, cause: String) -> Error {
        Error::Load { path: self.path.clone(), cause }
    }
}

impl fmt::Debug for Save {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Save").field("path", &self.path).finish_non_exhaustive()
    }
}

fn read_body(path: &Path) -> Result<Vec<u8>, String> {
    let mut file = BufReader::new(File::open(path).map_err(|cause| cause.to_string())?);
    let mut title = Vec::new();
    file.by_ref().take(64).read_until(b'\n', &mut title).map_err(|cause| cause.to_string())?;
    let version = title.strip_prefix(TITLE.as_bytes()).and_then(|rest| rest.strip_suffix(b"\n"));
    match version.and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()) {
        Some(VERSION) => {}
        Some(version @ VERSION..) => {
            return Err(format!(
                "it is of version {version}, and this release reads up to version {VERSION}; use a \
                 later one"
            ));
        }
        _ => return Err(format!("it does not begin with the line \"{TITLE}{VERSION}\"")),
    }
    let mut header = [[0; 8]; 2];
    file.read_exact(header.as_flattened_mut()).or(Err("it is cut short in its header"))?;
    let [length, checksum] = header.map(u64::from_le_bytes);
    check_length(length)?;
    // The memory grows with what is really there, not with what the header says.
    let mut body = Vec::new();
    file.take(length + 1).read_to_end(&mut body).map_err(|cause| cause.to_string())?;
    if (body.len() as u64) < length {
        Err(format!("it is cut short: it has {} of {length} bytes", body.len()))
    } else if xxh3_64(&body) != checksum {
        Err(damage("its checksum is wrong"))
    } else {
        Ok(body)
    }
}

pub(super) fn write(
    path: &Path,
    metadata: &impl Serialize,
    assets: [u64; 3],
    state: &State,
) -> Result<(), String> {
    let mut scenes = state.scenes.iter().map(|(scene, _)| scene);
    if let Some(scene) = scenes.find(|scene| scene.name.is_none() && scene.id.0 > 0) {
        return Err(format!(
            "scene {} needs `Scene::set_name` and `App::register_scene`",
            scene.id.0
        ));
    } else if state.scenes.len() > MAX_SAVED_SCENES {
        return Err(format!("a save holds at most {MAX_SAVED_SCENES} scenes"));
    }
    let metadata =
        one_line_of_json(metadata).map_err(|it| format!("its metadata was refused: {it}"))?;
    let state = &rmp_serde::to_vec(state).map_err(|cause| cause.to_string())?;
    let body = rmp_serde::to_vec(&Contents { metadata: metadata.get(), assets, state });
    let body = body.map_err(|cause| cause.to_string())?;
    check_length(body.len() as u64)?;
    let (title, header) = (format!("{TITLE}{VERSION}\n"), [body.len() as u64, xxh3_64(&body)]);
    let bytes = [title.as_bytes(), header.map(u64::to_le_bytes).as_flattened(), &body].concat();
    replace_file_durably(path, &bytes).map_err(|cause| cause.to_string())
}

/// The hashes of the app's textures, meshes and fonts.
pub(super) fn assets(from: &Resources) -> Result<[u64; 3]> {
    let [mut textures, mut meshes, mut fonts] = [(); 3].map(|()| StateHasher::new());
    Read::<Textures>::from(from)?.hash_contents(&mut textures);
    Read::<Meshes>::from(from)?.hash_contents(&mut meshes);
    Read::<Fonts>::from(from)?.hash_contents(&mut fonts);
    Ok([textures, meshes, fonts].map(|hasher| hasher.finish()))
}

fn check_length(length: u64) -> Result<(), String> {
    match length {
        ..=MAX_SAVE_BYTES => Ok(()),
        _ => Err(format!("it is too large: {length} bytes, and the limit is {MAX_SAVE_BYTES}")),
    }
}

fn damage(cause: impl fmt::Display) -> String {
    format!("it is damaged: {cause}")
}

//! The store of users' shaders, with their uniforms and textures.

use std::hash::{Hash, Hasher};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec4;
use serde::{Deserialize, Serialize};

use super::shader;
use crate::{Error, Result, TextureId};

const MAX_SOURCE_BYTES: usize = 256 << 10;

/// Names a material in [`Materials`]. The default is [`PLAIN`](Self::PLAIN).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct MaterialId(pub(crate) u8);

impl MaterialId {
    /// No shader of your own: the texture times the colour.
    pub const PLAIN: Self = Self(0);

    #[inline]
    #[doc(hidden)]
    pub const fn bits(self) -> u8 {
        self.0
    }
}

/// What a material gives the GPU.
#[derive(Clone, Debug)]
pub(crate) struct Recipe {
    pub(crate) source: Arc<str>,
    pub(crate) uniforms: [Vec4; Materials::UNIFORMS],
    pub(crate) textures: [TextureId; Materials::TEXTURES],
}

#[derive(Debug)]
struct Entry {
    recipe: Recipe,
    digest: u64,
    /// Its file, and what came of reading that last time.
    file: Option<(PathBuf, Result<String, String>)>,
}

/// A store of materials. Each is a WGSL function `fn shade(in: Surface) -> vec4<f32>` that gives a
/// pixel of a sprite, mesh, label or [effect](crate::Effect) its colour.
#[derive(Debug, Default)]
pub struct Materials(Vec<Entry>);

impl Materials {
    /// The most materials in a store.
    pub const MAX: usize = u8::MAX as usize;
    /// How many `vec4<f32>` a shader finds in `uniforms`.
    pub const UNIFORMS: usize = 8;
    /// How many textures it can read with `extra_texture`.
    pub const TEXTURES: usize = 4;

    /// Adds a shader. Its uniforms start at 0, and its extra textures white.
    ///
    /// # Errors
    ///
    /// If it does not compile, with the line in `wgsl`; or if the store is full.
    pub fn add(&mut self, wgsl: &str) -> Result<MaterialId> {
        self.insert(wgsl, None)
    }

    /// Adds the shader in a file, which [`reload`](Self::reload) reads again.
    pub fn load(&mut self, path: impl AsRef<Path>) -> Result<MaterialId> {
        let path = path.as_ref();
        self.insert(&read(path).map_err(|cause| refusal(Some(path), None, cause))?, Some(path))
    }

    /// Gives a material another shader. One that is refused leaves the old in place.
    pub fn replace(&mut self, id: MaterialId, wgsl: &str) -> Result<()> {
        self.entry_mut(id)?.set_source(wgsl, None)
    }

    /// Reads all loaded files again, and takes over those that have changed. Call it now and then.
    ///
    /// # Errors
    ///
    /// The first that a file gives, once for each change. That material keeps its old shader.
    pub fn reload(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        for entry in &mut self.0 {
            let Some((path, last)) = &mut entry.file else { continue };
            let (path, text) = (path.clone(), read(path));
            if std::mem::replace(last, text.clone()) != text {
                let text = text.map_err(|cause| refusal(Some(&path), None, cause));
                outcome = outcome.and(text.and_then(|text| entry.set_source(&text, Some(&path))));
            }
        }
        outcome
    }

    /// Sets `uniforms[index]` for all that is drawn with a material.
    pub fn set_uniform(&mut self, id: MaterialId, index: usize, value: Vec4) -> Result<()> {
        *place(&mut self.entry_mut(id)?.recipe.uniforms, "uniforms", index)? = value;
        Ok(())
    }

    /// Sets what `extra_texture(index, uv)` reads. A texture that is not there yet is transparent.
    pub fn set_texture(&mut self, id: MaterialId, index: usize, texture: TextureId) -> Result<()> {
        *place(&mut self.entry_mut(id)?.recipe.textures, "extra textures", index)? = texture;
        Ok(())
    }

    /// What [`set_uniform`](Self::set_uniform) has set.
    pub fn uniform(&self, id: MaterialId, index: usize) -> Option<Vec4> {
        self.recipe(id)?.uniforms.get(index).copied()
    }

    /// What [`set_texture`](Self::set_texture) has set.
    pub fn texture(&self, id: MaterialId, index: usize) -> Option<TextureId> {
        self.recipe(id)?.textures.get(index).copied()
    }

    #[doc(hidden)]
    pub fn hash_contents(&self, hasher: &mut impl Hasher) {
        for Entry { recipe, digest, .. } in &self.0 {
            let bits = |value: f32| if value.is_nan() { u32::MAX } else { value.to_bits() };
            (digest, recipe.uniforms.map(|it| it.to_array().map(bits)), recipe.textures)
                .hash(hasher);
        }
    }

    pub(crate) fn recipe(&self, id: MaterialId) -> Option<&Recipe> {
        self.0.get(usize::from(id.0).checked_sub(1)?).map(|entry| &entry.recipe)
    }

    fn insert(&mut self, wgsl: &str, path: Option<&Path>) -> Result<MaterialId> {
        if self.0.len() == Self::MAX {
            return Err(Error::TooMany { what: "materials", limit: Self::MAX });
        }
        let recipe = Recipe {
            source: "".into(),
            uniforms: Default::default(),
            textures: Default::default(),
        };
        let mut entry =
            Entry { recipe, digest: 0, file: path.map(|it| (it.into(), Ok(wgsl.into()))) };
        entry.set_source(wgsl, path)?;
        self.0.push(entry);
        Ok(MaterialId(self.0.len() as u8))
    }

    fn entry_mut(&mut self, id: MaterialId) -> Result<&mut Entry> {
        self.0.get_mut(usize::from(id.0).wrapping_sub(1)).ok_or(Error::NoMaterial { id: id.0 })
    }
}

impl Entry {
    fn set_source(&mut self, wgsl: &str, path: Option<&Path>) -> Result<()> {
        if wgsl.len() > MAX_SOURCE_BYTES {
            return Err(refusal(path, None, format!("it is longer than {MAX_SOURCE_BYTES} bytes")));
        }
        // Editors add a byte order mark and carriage returns, which must not change a hash.
        let wgsl = wgsl.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        shader::check(&wgsl).map_err(|(line, cause)| refusal(path, line, cause))?;
        (self.digest, self.recipe.source) =
            (xxhash_rust::xxh3::xxh3_64(wgsl.as_bytes()), wgsl.into());
        Ok(())
    }
}

fn read(path: &Path) -> Result<String, String> {
    let file = std::fs::File::open(path);
    let text =
        file.and_then(|file| std::io::read_to_string(file.take(MAX_SOURCE_BYTES as u64 + 1)));
    text.map_err(|cause| cause.to_string())
}

fn refusal(path: Option<&Path>, line: Option<u32>, cause: String) -> Error {
    Error::Shader { path: path.map(Into::into), line, cause }
}

fn place<'a, T>(all: &'a mut [T], what: &'static str, index: usize) -> Result<&'a mut T> {
    let limit = all.len();
    all.get_mut(index).ok_or(Error::TooMany { what, limit })
}

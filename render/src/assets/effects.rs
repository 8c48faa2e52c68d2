//! The chain of full-screen effects.

use std::hash::{Hash, Hasher};

use crate::{Error, MaterialId, Result, Target, TextureId};

/// A material that is run on every pixel. It reads the picture so far, and replaces it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Effect {
    /// Its shader, to which `in.color` and `own_texture` give the source.
    pub material: MaterialId,
    /// It runs after the cameras of this order, in the topmost scene that has one, and so leaves
    /// later ones alone. With `None` it runs after all cameras.
    pub after_camera: Option<i32>,
    /// What it reads in place of the picture.
    pub source: Option<TextureId>,
    /// What it draws to in place of the picture, which then stays as it is.
    pub target: Option<Target>,
    /// Whether it runs at all.
    pub enabled: bool,
}

impl Effect {
    /// An effect on the whole picture, after all cameras.
    pub fn new(material: MaterialId) -> Self {
        Self { material, after_camera: None, source: None, target: None, enabled: true }
    }
}

/// Names an effect in [`Effects`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EffectId(u64);

/// The effects that run in each frame. Those of one place in the frame run in the order pushed.
#[derive(Debug, Default)]
pub struct Effects {
    chain: Vec<(EffectId, Effect)>,
    last: u64,
    is_hdr: bool,
}

impl Effects {
    /// The most effects in the chain.
    pub const MAX: usize = 64;

    /// Adds an effect at the end of the chain.
    pub fn push(&mut self, effect: Effect) -> Result<EffectId> {
        if self.chain.len() == Self::MAX {
            return Err(Error::TooMany { what: "effects", limit: Self::MAX });
        }
        self.last += 1;
        self.chain.push((EffectId(self.last), effect));
        Ok(EffectId(self.last))
    }

    /// An effect, to change, unless it has been removed.
    pub fn get_mut(&mut self, id: EffectId) -> Option<&mut Effect> {
        self.chain.iter_mut().find(|it| it.0 == id).map(|it| &mut it.1)
    }

    /// Takes an effect out of the chain.
    pub fn remove(&mut self, id: EffectId) -> Option<Effect> {
        Some(self.chain.remove(self.chain.iter().position(|it| it.0 == id)?).1)
    }

    /// All effects, in order.
    pub fn iter(&self) -> impl Iterator<Item = (EffectId, &Effect)> {
        self.chain.iter().map(|(id, effect)| (*id, effect))
    }

    /// Has the picture hold colours above 1 until the last effect, for bloom and tone mapping.
    pub fn set_hdr(&mut self, is_hdr: bool) {
        self.is_hdr = is_hdr;
    }

    /// What [`set_hdr`](Self::set_hdr) has set.
    pub fn is_hdr(&self) -> bool {
        self.is_hdr
    }

    #[doc(hidden)]
    pub fn hash_contents(&self, hasher: &mut impl Hasher) {
        self.chain.iter().for_each(|effect| effect.hash(hasher));
        self.is_hdr.then(|| hasher.write_u8(1));
    }

    #[doc(hidden)]
    pub fn enabled(&self) -> impl Iterator<Item = &Effect> {
        self.chain.iter().map(|it| &it.1).filter(|effect| effect.enabled)
    }

    /// Unlike a clone, it reuses the chain's memory.
    #[cfg(feature = "gpu")]
    pub(crate) fn copy_from(&mut self, other: &Self) {
        self.chain.clone_from(&other.chain);
        self.is_hdr = other.is_hdr;
    }
}

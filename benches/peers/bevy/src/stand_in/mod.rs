//! The few names of Frameweave that the sample's map, troops and art use.
//!
//! With these, and with this crate named `frameweave`, those files are compiled here as they are.
//! So both games have the same land, numbers and pictures.

mod picture;

pub(crate) mod prelude {
    pub(crate) use bevy::prelude::{Result, UVec2, Vec2};

    pub(crate) use super::picture::{Color, Image, Rect, Sprite, TextureId, Textures};
    pub(crate) use crate::random::Random;

    /// The troops' file marks `Side` with this, and asks nothing of it.
    #[allow(dead_code)]
    pub(crate) trait Behaviour {}
}

/// The path by which the sample's files name each other.
pub(crate) mod scenes {
    pub(crate) mod demos {
        pub(crate) use crate::siege;
    }
}

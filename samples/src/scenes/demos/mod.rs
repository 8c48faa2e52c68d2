//! Scenes that respond to the mouse and keys, and `orbit`, the camera that the 3D ones share.
//!
//! Each module has a function of its own name that fills an app. The demos do not use each other.

pub(super) mod city;
pub(super) mod galaxy;
pub(super) mod gallery;
pub(super) mod game;
pub(super) mod orbit;
pub(super) mod particles;
pub mod siege;
pub(super) mod viewer;

//! Scenes that respond to the mouse and keys, with the camera (`orbit`) and the
//! synthesizer (`synth`) that some of them share.
//!
//! Each module has a function of its own name that fills an app. The demos do not use each other.

pub(super) mod city;
pub(super) mod galaxy;
pub(super) mod gallery;
pub(super) mod game;
pub(super) mod orbit;
pub(super) mod particles;
#[cfg(feature = "physics")]
pub(super) mod playground;
pub mod siege;
#[cfg(feature = "sound")]
mod synth;
pub(super) mod viewer;

//! Scenes that take no input, and each stress one part of the frame.
//!
//! Each scene is a function that fills an app. The baseline and the Bevy peer under `benches/`
//! rebuild some of these scenes from the same random numbers, so a change here needs one there.

pub(super) mod boids;
pub(super) mod churn;
pub(super) mod forest;
pub(super) mod swarm;

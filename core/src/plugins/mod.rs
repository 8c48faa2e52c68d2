//! Ready-made parts of a game: tweens, physics, sound, models, effects and flipbooks.
//!
//! They use only the public API, so each is also an example of a [`Plugin`](crate::Plugin) or a
//! behaviour. `tests/from_outside/` holds them to that. No other folder uses them, and `lib.rs`
//! gives them their public paths.

pub mod effects;
mod flipbook;
#[cfg(feature = "gltf")]
pub mod model;
#[cfg(feature = "physics")]
pub mod physics;
#[cfg(feature = "sound")]
pub mod sound;
pub mod tween;

pub use flipbook::Flipbook;

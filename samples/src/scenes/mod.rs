//! The sample scenes: `demos` to look at and play, and `benchmarks` to time.
//!
//! A scene uses only Frameweave's public API. It prints nothing and takes no
//! time or randomness from the system, so the same settings and input give the same frames.
//!
//! [`Sample::build`] turns [`Settings`] into a `Setup` and a new app, and hands both to the scene's
//! function, which spawns its nodes and adds its jobs. A new scene is a module in one of the two
//! folders and a line in [`Sample::ALL`].

mod benchmarks;
mod demos;
mod sample;
mod setup;

pub use demos::game::{Bullet, Bullets, Hull, Round, Screen, Side};
pub use demos::siege;
pub use sample::{FRAME, Sample, Settings};
pub use setup::VIEW;

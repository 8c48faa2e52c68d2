//! The scenes that the `frameweave` command, the tests and the benchmarks share.
//!
//! Each uses only Frameweave's public API, so each is also an example. This library is for the
//! `frameweave` command, and its own API may change in any release.
//!
//! ```
//! use frameweave_samples::{FRAME, Sample, Settings};
//!
//! let swarm = Sample::named("swarm").unwrap();
//! let mut app = swarm.build(&Settings { nodes: Some(1000), ..Settings::default() })?;
//! app.step(FRAME)?;
//! assert_eq!(app.scene().len(), 1000);
//! # Ok::<(), frameweave::Error>(())
//! ```

#![forbid(unsafe_code)]

mod boids;
mod churn;
mod city;
mod forest;
mod galaxy;
mod gallery;
mod game;
mod model;
mod orbit;
mod particles;
mod sample;
mod setup;
mod swarm;
mod viewer;

#[doc(hidden)]
pub use game::{Bullet, Bullets, Hull, Round, Screen, Side};
pub use model::{Model, ModelError};
pub use sample::{FRAME, Sample, Settings};
pub use setup::VIEW;

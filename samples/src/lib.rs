//! The scenes that the `frameweave` command, the tests and the benchmarks share.
//!
//! Each uses only Frameweave's public API, so each is also an example.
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
pub mod game;
mod model;
mod orbit;
mod particles;
mod sample;
mod setup;
mod swarm;
mod viewer;

pub use model::{Model, ModelError};
pub use sample::{FRAME, Sample, Settings};
pub use setup::VIEW;

// The Rust in the README and in `docs/` runs as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../../docs/guide.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../docs/drawing.md")]
struct Drawing;

#[cfg(doctest)]
#[doc = include_str!("../../docs/overlay.md")]
struct Overlay;

#[cfg(doctest)]
#[doc = include_str!("../../docs/profiling.md")]
struct Profiling;

#[cfg(doctest)]
#[doc = include_str!("../../docs/determinism.md")]
struct Determinism;

#[cfg(doctest)]
#[doc = include_str!("../../docs/replay.md")]
struct Replay;

#[cfg(doctest)]
#[doc = include_str!("../../docs/from-other-engines.md")]
struct FromOtherEngines;

#[cfg(doctest)]
#[doc = include_str!("../../docs/windows.md")]
struct Windows;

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
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod scenes;

#[doc(hidden)]
pub use scenes::{Bullet, Bullets, Hull, Round, Screen, Side, siege};
pub use scenes::{FRAME, Sample, Settings, VIEW};

//! Tools that watch or drive an app from outside: the determinism check, the bench, the tuner and
//! the overlay.
//!
//! They may use any other folder, and none uses them. `lib.rs` gives them their public paths.
//!
//! `check/` steps two apps and compares their hashes. `profile/` times frames at several worker
//! counts. `overlay/` sees input before the app does, and draws over the picture.

mod check;
#[cfg(feature = "overlay")]
pub mod overlay;
pub mod profile;

pub use check::DeterminismCheck;

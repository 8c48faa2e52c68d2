//! Tools that drive or watch an app.

pub(crate) mod check;
#[cfg(feature = "overlay")]
pub mod overlay;
pub mod profile;

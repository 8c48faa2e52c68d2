//! The GPU's work on Tracy's timeline. Without the `tracy` feature it compiles to nothing.

#[cfg(not(feature = "tracy"))]
mod absent;
#[cfg(feature = "tracy")]
mod tracy;

#[cfg(not(feature = "tracy"))]
pub(crate) use absent::Zones;
#[cfg(feature = "tracy")]
pub(crate) use tracy::Zones;

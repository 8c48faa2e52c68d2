//! Which cameras draw which nodes.

use std::num::NonZero;

use serde::{Deserialize, Serialize};

/// A set of one to sixteen layers. A camera draws the nodes that share a layer with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mask(NonZero<u16>);

impl Mask {
    /// Layer 0, where nodes and a scene's first camera start.
    pub const WORLD: Self = Self::layer::<0>();
    /// Layer 15, which [`Camera::screen`](crate::Camera::screen) draws.
    pub const SCREEN: Self = Self::layer::<15>();
    /// Every layer.
    pub const ALL: Self = Self(NonZero::<u16>::MAX);

    /// Layer `N` alone, from 0 to 15.
    pub const fn layer<const N: u32>() -> Self {
        const { Self(NonZero::new(1 << N).unwrap()) }
    }

    /// Both sets together.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(NonZero::new(self.0.get() | other.0.get()).unwrap())
    }

    #[inline]
    pub(crate) fn bits(self) -> u16 {
        self.0.get()
    }

    #[inline]
    pub(crate) fn shares(self, other: Self) -> bool {
        self.0.get() & other.0.get() != 0
    }
}

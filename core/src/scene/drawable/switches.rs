//! Two switches in one byte, so that a `Shape` has room for its material.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(into = "(bool, bool)", from = "(bool, bool)")]
pub(super) struct Switches(pub(super) u8);

impl Switches {
    #[inline]
    pub(super) fn get(self) -> (bool, bool) {
        (self.0 & 1 != 0, self.0 & 2 != 0)
    }
}

impl From<(bool, bool)> for Switches {
    #[inline]
    fn from((first, second): (bool, bool)) -> Self {
        Self(u8::from(first) | u8::from(second) << 1)
    }
}

impl From<Switches> for (bool, bool) {
    fn from(switches: Switches) -> Self {
        switches.get()
    }
}

//! The ids of scenes, nodes and callbacks.

use std::fmt;

/// Names a scene. An app never uses the same id twice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SceneId(pub(crate) u32);

/// Names one node. Once that node is freed, the id never names another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
    pub(crate) scene: SceneId,
}

impl NodeId {
    /// A number that no other node of its scene has had, such as for its own
    /// [`Random`](crate::Random) stream.
    #[inline]
    pub fn number(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.slot)
    }

    /// An id that matches no node. A full scene returns it from `spawn`.
    pub(crate) const NEVER: Self = Self { slot: u32::MAX, generation: 0, scene: SceneId(0) };
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "node {}v{}", self.slot, self.generation)
    }
}

/// Names a timer or listener.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CallbackId {
    /// The scene that the callback ends with, or `None` if it belongs to the app.
    pub(crate) owner: Option<SceneId>,
    pub(crate) serial: u64,
}

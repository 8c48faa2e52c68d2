//! The ids of scenes, nodes and callbacks.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZero;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// Marks an id with the app that made it, so that another app can refuse the id.
///
/// All tags compare equal and hash to nothing. Two apps that are built alike thus have equal ids,
/// and no result depends on how many apps the process has made. Only lookups tell tags apart.
#[derive(Clone, Copy, Debug, Eq)]
pub(crate) struct AppTag(NonZero<u32>);

impl AppTag {
    /// The tag of an id that names nothing.
    const NONE: Self = Self(NonZero::<u32>::MAX);

    /// The tag of an id that was deserialized. Every app accepts it.
    const fn any() -> Self {
        Self(NonZero::<u32>::MIN)
    }

    /// A tag that comes again only after four billion more apps.
    pub(crate) fn new() -> Self {
        // `Relaxed`, as the count guards no data.
        static APPS: AtomicU32 = AtomicU32::new(2);
        NonZero::new(APPS.fetch_add(1, Relaxed)).map_or_else(Self::new, Self)
    }

    /// Whether an id with this tag is valid in the app that has `other`.
    #[inline]
    pub(crate) fn is(self, other: Self) -> bool {
        self.0 == other.0 || self.0 == Self::any().0
    }
}

impl Default for AppTag {
    fn default() -> Self {
        Self::NONE
    }
}

impl PartialEq for AppTag {
    #[inline]
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl PartialOrd for AppTag {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for AppTag {
    #[inline]
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl Hash for AppTag {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// Names one of an app's scenes. The default is the first scene's, and later ones are higher.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct SceneId(pub(crate) u32);

/// Whether a node is a part of the simulation, or only of the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NodeKind {
    Simulated,
    Cosmetic,
}

/// A node's kind, and its number among the nodes of that kind.
///
/// Each kind is numbered apart, so cosmetic nodes never change the ids of simulated ones. `Slots`
/// turns an index into a slot. In a scene without cosmetic nodes, the two are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct NodeIndex(pub(crate) u32);

impl NodeIndex {
    const COSMETIC: u32 = 1 << 31;

    pub(crate) fn new(kind: NodeKind, number: usize) -> Self {
        Self(number as u32 | if kind == NodeKind::Cosmetic { Self::COSMETIC } else { 0 })
    }

    #[inline]
    pub(crate) fn kind(self) -> NodeKind {
        if self.0 & Self::COSMETIC == 0 { NodeKind::Simulated } else { NodeKind::Cosmetic }
    }

    #[inline]
    pub(crate) fn number(self) -> usize {
        (self.0 & !Self::COSMETIC) as usize
    }
}

/// The generation of an index that has never been handed out, or is retired. No id has it.
pub(crate) const UNUSED: u32 = u32::MAX;

/// Names one node. Once that node is freed, the id never names another.
///
/// Only its own app accepts it, though it equals the id of the same node in an app built alike. Any
/// app accepts one that has been deserialized.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId {
    pub(crate) index: NodeIndex,
    pub(crate) generation: u32,
    pub(crate) scene: SceneId,
    pub(crate) app: AppTag,
}

const _: () = assert!(size_of::<Option<NodeId>>() == 16);

impl NodeId {
    /// A number that no other node of its scene has had, such as for its own
    /// [`Random`](crate::Random) stream.
    #[inline]
    pub fn number(self) -> u64 {
        u64::from(self.generation) << 32 | u64::from(self.index.0)
    }

    /// Whether the node is [cosmetic](crate::Scene::spawn_cosmetic).
    #[inline]
    pub fn is_cosmetic(self) -> bool {
        self.index.kind() == NodeKind::Cosmetic
    }

    /// An id that matches no node. A full scene returns it from `spawn`.
    pub(crate) const NEVER: Self =
        Self { index: NodeIndex(u32::MAX), generation: 0, scene: SceneId(0), app: AppTag::NONE };
}

impl Serialize for NodeId {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.index.0, self.generation, self.scene).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for NodeId {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Deserialize::deserialize(deserializer)? {
            (_, UNUSED, _) => Err(de::Error::custom("no node can have this id")),
            (index, generation, scene) => {
                Ok(Self { index: NodeIndex(index), generation, scene, app: AppTag::any() })
            }
        }
    }
}

impl fmt::Debug for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { index, generation, scene, .. } = self;
        f.debug_struct("NodeId")
            .field("slot", &index.0)
            .field("generation", generation)
            .field("scene", scene)
            .finish()
    }
}

impl fmt::Display for NodeId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.is_cosmetic() { "cosmetic " } else { "" };
        write!(f, "{kind}node {}v{}", self.index.number(), self.generation)
    }
}

/// Names a timer or listener.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct CallbackId {
    /// The scene that the callback ends with, or `None` if it belongs to the app.
    pub(crate) owner: Option<SceneId>,
    pub(crate) serial: u64,
    #[serde(skip, default = "AppTag::any")]
    pub(crate) app: AppTag,
}

debug_without_app!(CallbackId { owner, serial });

/// Implements `Debug` for an id, as `derive` would but for its [`AppTag`].
macro_rules! debug_without_app {
    ($id:ident { $($field:ident),* }) => {
        impl std::fmt::Debug for $id {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($id))$(.field(stringify!($field), &self.$field))*.finish()
            }
        }
    };
}

pub(crate) use debug_without_app;

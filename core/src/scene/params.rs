//! Parameters that ask for one part of the scene, so that other parts stay free.

use atomic_refcell::{AtomicRef, AtomicRefMut};
use frameweave_jobs::{Access, Key};
use glam::Affine3A;

use super::columns::NodeColumn;
use super::pages::ColumnData;
use super::{Scene, Slots};
use crate::error::Result;
use crate::id::NodeId;
use crate::schedule::{Needs, Param, ResourceId, Source};

/// A job's shared borrow of one node column.
pub struct Column<'a, C: NodeColumn>(&'a Slots, AtomicRef<'a, ColumnData<C::Value>>);

/// A job's exclusive borrow of one node column.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// let node = app.scene_mut().spawn().id();
/// app.add_job(Phase::Update, "sink", |mut transforms: ColumnMut<Transform>| {
///     transforms.iter_mut().for_each(|(_, transform)| transform.translation.y -= 1.0);
/// })?;
/// app.step(Duration::ZERO)?;
/// assert_eq!(app.scene().world(node)?.translation.y, -1.0);
/// # Ok::<(), Error>(())
/// ```
pub struct ColumnMut<'a, C: NodeColumn>(&'a Slots, AtomicRefMut<'a, ColumnData<C::Value>>);

/// Every node's place in the world as of the last transform update. It overlaps all buckets.
#[derive(Debug)]
pub struct WorldTransforms<'a>(&'a Scene);

impl<C: NodeColumn> Column<'_, C> {
    /// A node's value, unless the node is gone.
    pub fn get(&self, node: NodeId) -> Option<&C::Value> {
        Some(&self.1.values[self.0.readable(node).ok()? as usize])
    }

    /// Every live node, in a deterministic order.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &C::Value)> {
        self.0.listed_among(0.., self.1.values.iter())
    }
}

impl<C: NodeColumn> ColumnMut<'_, C> {
    /// A node's value, unless the node is gone. It does not count as changed.
    pub fn get(&self, node: NodeId) -> Option<&C::Value> {
        Some(&self.1.values[self.0.readable(node).ok()? as usize])
    }

    /// A node's value, unless the node is despawned.
    pub fn get_mut(&mut self, node: NodeId) -> Option<&mut C::Value> {
        Some(self.1.edit(self.0.living(node).ok()?))
    }

    /// Every live node, in a deterministic order. All count as changed.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (NodeId, &mut C::Value)> {
        let ColumnData { values, dirty, may_be_dirty, .. } = &mut *self.1;
        *may_be_dirty = true;
        dirty.iter_mut().zip(&self.0.live).for_each(|(dirty, live)| *dirty |= live);
        self.0.listed_among(0.., values.iter_mut())
    }
}

impl WorldTransforms<'_> {
    /// A node's world transform, unless the node is gone.
    #[inline]
    pub fn get(&self, node: NodeId) -> Option<Affine3A> {
        self.0.world(node).ok()
    }

    /// Where a node is drawn, as [`Scene::drawn_world`] tells it, unless the node is gone.
    #[inline]
    pub fn drawn(&self, node: NodeId) -> Option<Affine3A> {
        self.0.drawn_world(node).ok()
    }
}

/// Implements `Param` and `Debug` for a tuple struct that holds the scene's slots and a borrow of
/// one part of the scene.
macro_rules! scene_param {
    ($name:ident<$T:ident: $bound:ident>, |$needs:ident| $declare:expr, |$scene:ident| $borrow:expr) => {
        impl<$T: $bound> Param for $name<'_, $T> {
            type State = ();
            type Item<'a> = $name<'a, $T>;

            fn whole() -> Option<ResourceId> {
                Some(ResourceId::of::<Scene>())
            }

            fn declare($needs: &mut Needs) {
                $needs.read::<Scene>();
                $declare;
            }

            fn fetch<'a>((): &(), source: Source<'a>) -> Result<$name<'a, $T>> {
                let $scene = source.whole::<Scene>();
                Ok($name(&$scene.slots, $borrow))
            }
        }

        impl<$T: $bound> std::fmt::Debug for $name<'_, $T> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                write!(f, "{}<{}>", stringify!($name), Key::of::<$T>())
            }
        }
    };
}

pub(crate) use scene_param;

scene_param!(
    Column<C: NodeColumn>,
    |needs| C::SET.keys().fold(&mut needs.access, Access::read),
    |scene| C::cell(scene).borrow()
);
scene_param!(
    ColumnMut<C: NodeColumn>,
    |needs| C::SET.keys().for_each(|key| needs.write_part::<Scene>(key)),
    |scene| C::cell(scene).borrow_mut()
);

impl Param for WorldTransforms<'_> {
    type State = ();
    type Item<'a> = WorldTransforms<'a>;

    fn whole() -> Option<ResourceId> {
        Some(ResourceId::of::<Scene>())
    }

    fn declare(needs: &mut Needs) {
        needs.read::<Scene>();
    }

    fn fetch<'a>((): &(), source: Source<'a>) -> Result<WorldTransforms<'a>> {
        Ok(WorldTransforms(source.whole()))
    }
}

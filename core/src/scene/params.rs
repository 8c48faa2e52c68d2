//! Parameters that ask for one part of the scene, so that other parts stay free.

use atomic_refcell::{AtomicRef, AtomicRefCell, AtomicRefMut};
use frameweave_jobs::Key;
use glam::Affine3A;

use crate::error::Result;
use crate::id::NodeId;
use crate::scene::drawable::Shape;
use crate::scene::transform::Transform;
use crate::scene::{self, Pages, Scene, Slots, Style, keys};
use crate::schedule::param::{Needs, Param, Source};
use crate::update::behaviour::Behaviour;

/// Names a column that every node has: [`Transform`], [`Shape`], [`Style`] or [`GlobalZ`].
pub trait NodeColumn: sealed::Stored<Self::Value> + 'static {
    /// What the column holds for each node.
    type Value: Clone + Default + 'static;
}

/// Names the column of global z values.
#[derive(Debug)]
pub enum GlobalZ {}

mod sealed {
    use super::{AtomicRefCell, Key, Scene, scene};

    pub trait Stored<V> {
        const KEY: Key;
        fn cell(scene: &Scene) -> &AtomicRefCell<scene::ColumnData<V>>;
    }
}

macro_rules! node_column {
    ($name:ty, $value:ty, $field:ident, $key:expr) => {
        impl NodeColumn for $name {
            type Value = $value;
        }

        impl sealed::Stored<$value> for $name {
            const KEY: Key = $key;

            fn cell(scene: &Scene) -> &AtomicRefCell<scene::ColumnData<$value>> {
                &scene.$field
            }
        }
    };
}

node_column!(Transform, Transform, transforms, keys::TRANSFORMS);
node_column!(Shape, Shape, shapes, keys::APPEARANCE);
node_column!(Style, Style, styles, keys::APPEARANCE);
node_column!(GlobalZ, f32, global_z, keys::GLOBAL_Z);

/// A job's shared borrow of one node column.
pub struct Column<'a, C: NodeColumn>(&'a Slots, AtomicRef<'a, scene::ColumnData<C::Value>>);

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
pub struct ColumnMut<'a, C: NodeColumn>(&'a Slots, AtomicRefMut<'a, scene::ColumnData<C::Value>>);

/// A job's shared borrow of all behaviours of one type.
pub struct Behaviours<'a, B>(&'a Slots, Option<AtomicRef<'a, Pages<B>>>);

/// A job's exclusive borrow of all behaviours of one type.
pub struct BehavioursMut<'a, B>(&'a Slots, Option<AtomicRefMut<'a, Pages<B>>>);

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
        self.0.live_among(0.., self.1.values.iter())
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
        let scene::ColumnData { values, dirty } = &mut *self.1;
        dirty.iter_mut().zip(&self.0.live).for_each(|(dirty, live)| *dirty |= live);
        self.0.live_among(0.., values.iter_mut())
    }
}

impl<B> Behaviours<'_, B> {
    /// A node's behaviour, unless it has none or is gone.
    pub fn get(&self, node: NodeId) -> Option<&B> {
        self.1.as_ref()?.get(self.0.readable(node).ok()?)
    }

    /// Every live node that has one, in the order of its bucket.
    pub fn iter(&self) -> impl Iterator<Item = (NodeId, &B)> {
        let pages = self.1.iter().flat_map(|column| column.pages.iter().enumerate());
        pages.flat_map(|(number, page)| self.0.live_among(page.slots(number), page.states.iter()))
    }
}

impl<B> BehavioursMut<'_, B> {
    /// A node's behaviour, unless it has none or is gone.
    pub fn get(&self, node: NodeId) -> Option<&B> {
        self.1.as_ref()?.get(self.0.readable(node).ok()?)
    }

    /// As [`get`](Self::get), to change.
    pub fn get_mut(&mut self, node: NodeId) -> Option<&mut B> {
        self.1.as_mut()?.get_mut(self.0.readable(node).ok()?)
    }

    /// Every live node that has one, in the order of its bucket.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (NodeId, &mut B)> {
        let slots = self.0;
        let pages = self.1.iter_mut().flat_map(|column| column.pages.iter_mut().enumerate());
        pages.flat_map(move |(number, page)| {
            slots.live_among(page.slots(number), page.states.iter_mut())
        })
    }
}

impl WorldTransforms<'_> {
    /// A node's world transform, unless the node is gone.
    #[inline]
    pub fn get(&self, node: NodeId) -> Option<Affine3A> {
        self.0.world(node).ok()
    }
}

macro_rules! scene_param {
    ($name:ident<$T:ident: $bound:ident>, $mode:ident $key:expr, |$scene:ident| $borrow:expr) => {
        impl<$T: $bound> Param for $name<'_, $T> {
            const SHARES_SCENE: bool = true;
            type State = ();
            type Item<'a> = $name<'a, $T>;

            fn declare(needs: &mut Needs) {
                needs.read::<Scene>();
                needs.access.$mode($key);
            }

            fn fetch<'a>((): &(), source: Source<'a>) -> Result<$name<'a, $T>> {
                let $scene = source.shared_scene();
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

scene_param!(Column<C: NodeColumn>, read C::KEY, |scene| C::cell(scene).borrow());
scene_param!(ColumnMut<C: NodeColumn>, write C::KEY, |scene| C::cell(scene).borrow_mut());
scene_param!(Behaviours<B: Behaviour>, read Key::of::<Pages<B>>(), |scene| scene.behaviours.borrow());
scene_param!(BehavioursMut<B: Behaviour>, write Key::of::<Pages<B>>(), |scene| scene.behaviours.borrow_mut());

impl Param for WorldTransforms<'_> {
    const SHARES_SCENE: bool = true;
    type State = ();
    type Item<'a> = WorldTransforms<'a>;

    fn declare(needs: &mut Needs) {
        needs.read::<Scene>();
    }

    fn fetch<'a>((): &(), source: Source<'a>) -> Result<WorldTransforms<'a>> {
        Ok(WorldTransforms(source.shared_scene()))
    }
}

//! One value of each type, which jobs borrow.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use atomic_refcell::{AtomicRefCell, AtomicRefMut};
use frameweave_jobs::Key;

use super::contain::{JobPanics, contain};
use super::mode::FrameMode;
use crate::error::{Error, Result};
use crate::id::SceneId;

/// A resource of any type. The `Arc` is cloned only while the host reads the resource between
/// frames, when nothing can write it.
pub(crate) type AnyValue = Arc<dyn Any + Send + Sync>;
pub(crate) type AnyCell = AtomicRefCell<AnyValue>;

/// A resource, and the scene that it ends with. The app's own resources have no owner.
pub(crate) struct OwnedResource {
    id: ResourceId,
    pub(crate) state_type: StateType,
    pub(crate) owner: Option<SceneId>,
    /// Counts exclusive borrows, so that a snapshot need not copy a value again. It is `Relaxed`, as
    /// those borrows order its writes.
    writes: AtomicU64,
    /// Counts insertions. Values that end together are dropped in this order.
    serial: u64,
    cell: AnyCell,
}

impl OwnedResource {
    pub(crate) fn new<T: Send + Sync + 'static>(value: T, owner: Option<SceneId>) -> Self {
        Self {
            id: ResourceId::of::<T>(),
            state_type: StateType::of::<T>(),
            owner,
            writes: AtomicU64::new(0),
            serial: 0,
            cell: AtomicRefCell::new(Arc::new(value)),
        }
    }

    pub(crate) fn type_id(&self) -> TypeId {
        self.id.type_id
    }

    /// It changes whenever the value may have. A value that is not yet inserted has none.
    pub(crate) fn version(&self) -> Option<(u64, u64)> {
        (self.serial > 0).then(|| (self.serial, self.writes.load(Relaxed)))
    }

    pub(crate) fn read<R>(&self, read: impl FnOnce(&dyn Any) -> R) -> R {
        read(&**self.cell.borrow())
    }

    pub(crate) fn value_mut(&mut self) -> Option<&mut (dyn Any + Send + Sync)> {
        *self.writes.get_mut() += 1;
        Arc::get_mut(self.cell.get_mut())
    }
}

impl Drop for OwnedResource {
    fn drop(&mut self) {
        let value = std::mem::replace(self.cell.get_mut(), Arc::new(()));
        contain(format_args!("dropping the resource `{}`", self.id.key), || drop(value));
    }
}

/// All of an app's resources, by type.
///
/// The graph never runs jobs with conflicting borrows together. Each cell checks that again, so
/// that memory safety does not depend on the graph being right.
#[derive(Default)]
pub struct Resources {
    /// For each type, the app's value and then those of the scenes, from the bottom of the stack
    /// up. Jobs see only the last one.
    values: HashMap<TypeId, Vec<OwnedResource>>,
    last_serial: u64,
    /// Changes only between frames, so any job may read it.
    pub(crate) mode: FrameMode,
    pub(crate) job_panics: JobPanics,
}

impl Resources {
    pub(crate) fn insert<T: Send + Sync + 'static>(&mut self, value: T) {
        self.insert_owned(OwnedResource::new(value, None));
    }

    pub(crate) fn insert_owned(&mut self, mut value: OwnedResource) {
        self.last_serial += 1;
        value.serial = self.last_serial;
        let values = self.values.entry(value.id.type_id).or_default();
        match values.binary_search_by_key(&value.owner, |other| other.owner) {
            Ok(index) => values[index] = value,
            Err(index) => values.insert(index, value),
        }
    }

    /// Takes out the app's value of type `T`. The scenes' values stay.
    pub(crate) fn remove<T: Send + Sync + 'static>(&mut self) -> Result<T> {
        let values = self.values.get_mut(&TypeId::of::<T>());
        let values = values.filter(|all| all.first().is_some_and(|first| first.owner.is_none()));
        let mut owned = values.ok_or_else(|| ResourceId::of::<T>().missing())?.remove(0);
        let value = std::mem::replace(owned.cell.get_mut(), Arc::new(()));
        let value = value.downcast().ok().and_then(Arc::into_inner);
        Ok(value.expect("a resource is kept under its own type, and is not borrowed now"))
    }

    /// The owner of each value of type `T`: the app, as `None`, and then scenes from the bottom up.
    pub(crate) fn owners_of<T: 'static>(&self) -> impl Iterator<Item = Option<SceneId>> {
        self.values.get(&TypeId::of::<T>()).into_iter().flatten().map(|value| value.owner)
    }

    pub(crate) fn has_any_owned_by(&self, scenes: &[SceneId]) -> bool {
        let mut owners = self.values.values().flatten().filter_map(|value| value.owner);
        owners.any(|owner| scenes.contains(&owner))
    }

    /// Drops the resources of `scenes`, which must be sorted.
    pub(crate) fn remove_owned_by(&mut self, scenes: &[SceneId]) {
        self.drop_in_order(|value| value.owner.is_some_and(|it| scenes.binary_search(&it).is_ok()));
    }

    pub(crate) fn drop_in_order(&mut self, is_ending: impl Fn(&OwnedResource) -> bool) {
        let ending =
            self.values.values_mut().flat_map(|all| all.extract_if(.., |it| is_ending(it)));
        let mut ending = Vec::from_iter(ending);
        ending.sort_unstable_by_key(|value| value.serial);
        drop(ending);
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = Key> {
        self.values.values().filter_map(|all| Some(all.last()?.id.key))
    }

    /// Calls `each` with every value of type `T`: the app's, and then the scenes' from the bottom up.
    pub(crate) fn for_each_of<T: 'static>(&self, mut each: impl FnMut(&T)) {
        for value in self.values.get(&TypeId::of::<T>()).into_iter().flatten() {
            value.cell.borrow().downcast_ref().into_iter().for_each(&mut each);
        }
    }

    pub(crate) fn contains<T: 'static>(&self) -> bool {
        self.values.get(&TypeId::of::<T>()).is_some_and(|all| !all.is_empty())
    }

    pub(crate) fn cell(&self, resource: ResourceId) -> Result<&AnyCell> {
        self.top(resource).map(|value| &value.cell)
    }

    fn top(&self, resource: ResourceId) -> Result<&OwnedResource> {
        let value = self.values.get(&resource.type_id).and_then(|all| all.last());
        value.ok_or_else(|| resource.missing())
    }

    /// Every value, hidden ones too, in no order.
    pub(crate) fn all(&self) -> impl Iterator<Item = &OwnedResource> {
        self.values.values().flatten()
    }

    pub(crate) fn owned_mut(
        &mut self,
        id: TypeId,
        owner: Option<SceneId>,
    ) -> Option<&mut OwnedResource> {
        self.values.get_mut(&id)?.iter_mut().find(|value| value.owner == owner)
    }

    pub(crate) fn borrow_mut<T: 'static>(&self) -> Result<AtomicRefMut<'_, T>> {
        let id = ResourceId::of::<T>();
        let owned = self.top(id)?;
        let cell = owned.cell.borrow_mut();
        owned.writes.store(owned.writes.load(Relaxed) + 1, Relaxed);
        let value = AtomicRefMut::filter_map(cell, |value| Arc::get_mut(value)?.downcast_mut());
        value.ok_or_else(|| id.missing())
    }

    pub(crate) fn get_mut<T: 'static>(&mut self) -> Result<&mut T> {
        self.find_mut().ok_or_else(|| ResourceId::of::<T>().missing())
    }

    /// As `get_mut`, for a resource that is often missing. It makes no error, which would allocate.
    pub(crate) fn find_mut<T: 'static>(&mut self) -> Option<&mut T> {
        let value = self.values.get_mut(&TypeId::of::<T>()).and_then(|all| all.last_mut());
        value.and_then(|value| value.value_mut()?.downcast_mut())
    }

    /// Borrows a resource that every app starts with, and that therefore cannot be missing.
    pub(crate) fn built_in<T: 'static>(&mut self) -> &mut T {
        self.get_mut().expect("the app's resources are never removed")
    }
}

impl Drop for Resources {
    fn drop(&mut self) {
        self.drop_in_order(|_| true);
    }
}

/// A resource's type, and its access key.
#[derive(Clone, Copy, Debug)]
pub struct ResourceId {
    pub(crate) type_id: TypeId,
    pub(crate) key: Key,
}

impl ResourceId {
    pub(crate) fn of<T: 'static>() -> Self {
        Self { type_id: TypeId::of::<T>(), key: Key::of::<T>() }
    }

    pub(crate) fn missing(self) -> Error {
        Error::MissingResource { resource: self.key.to_string() }
    }
}

/// A type of resource or behaviour.
#[derive(Clone, Copy)]
pub(crate) struct StateType {
    pub(crate) key: Key,
    /// Whether it is a user's type that holds any data.
    pub(crate) has_users_state: bool,
    /// Whether it holds any data.
    pub(crate) has_state: bool,
}

impl StateType {
    pub(crate) fn of<T: 'static>() -> Self {
        let home = std::any::type_name::<T>().split("::").next();
        let is_ours = matches!(home, Some("frameweave" | "frameweave_jobs" | "frameweave_render"));
        let has_state = size_of::<T>() > 0;
        Self { key: Key::of::<T>(), has_users_state: !is_ours && has_state, has_state }
    }
}

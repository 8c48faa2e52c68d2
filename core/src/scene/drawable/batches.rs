//! One node that draws many sprites or meshes.

use std::collections::BTreeMap;

use atomic_refcell::AtomicRefMut;
use frameweave_jobs::{Key, Workers};

use crate::error::{Error, Result};
use crate::id::NodeId;
use crate::scene::drawable::{Batch, Instance, InstanceSet, Members};
use crate::scene::{Scene, Slots};
use crate::schedule::{Needs, Param, ResourceId, Source};

/// The access key for the instances of all batches.
pub(crate) const BATCHES: Key = Key::named("batches");

/// A job's exclusive borrow of the instances of all [batches](crate::NodeEdit::batch).
///
/// ```
/// # use frameweave::prelude::*;
/// # let mut app = App::new();
/// struct Dust(Vec<Vec3>);
///
/// app.insert(Dust(vec![Vec3::ZERO; 50_000]));
/// let node = app.scene_mut().spawn().sprite(Sprite::solid(Color::WHITE, 2.0)).batch().id();
/// app.add_job(Phase::Update, "draw dust", move |dust: Read<Dust>, mut batches: Batches| {
///     batches.fill(node, dust.0.len(), |index| Instance::at(dust.0[index]))
/// })?;
/// app.step(std::time::Duration::ZERO)?;
/// assert_eq!(app.get::<Stats>()?.draw_calls, 1);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct Batches<'a> {
    slots: &'a Slots,
    instance_sets: AtomicRefMut<'a, BTreeMap<u32, InstanceSet>>,
    workers: Workers<'a>,
}

impl Batches<'_> {
    /// Replaces a batch's instances with `count` new ones, made in parallel from their indices.
    /// They stay until it is filled again. If `instance` panics, the batch is left empty.
    pub fn fill(
        &mut self,
        node: NodeId,
        count: usize,
        instance: impl Fn(usize) -> Instance + Sync,
    ) -> Result<()> {
        self.fill_as(false, node, count, instance)
    }

    /// As [`fill`](Self::fill), in a fixed step. Each instance is then drawn between its place in the
    /// last step and this one, going by its index, as an [interpolated](crate::NodeEdit::interpolated)
    /// node is. Outside a step it is a plain fill.
    pub fn fill_interpolated(
        &mut self,
        node: NodeId,
        count: usize,
        instance: impl Fn(usize) -> Instance + Sync,
    ) -> Result<()> {
        self.fill_as(self.slots.in_step, node, count, instance)
    }

    fn fill_as(
        &mut self,
        is_blended: bool,
        node: NodeId,
        count: usize,
        instance: impl Fn(usize) -> Instance + Sync,
    ) -> Result<()> {
        let set = self.instance_sets.get_mut(&self.slots.living(node)?);
        let Some(InstanceSet { members: Members::Batch(batch), revision }) = set else {
            return Err(Error::NotABatch { node });
        };
        if count > Scene::MAX_INSTANCES {
            return Err(Error::TooManyInstances { count });
        }
        *revision += 1;
        batch.set_blended(is_blended);
        batch.fill(self.workers, count, instance);
        Ok(())
    }
}

impl Scene {
    /// As [`Batches::fill`], on this thread, for code that has the whole scene.
    pub fn fill_batch(
        &mut self,
        node: NodeId,
        count: usize,
        instance: impl Fn(usize) -> Instance + Sync,
    ) -> Result<()> {
        self.batches(Workers::SERIAL).fill(node, count, instance)
    }

    /// Calls `change` on each batch that is drawn between two steps.
    pub(in crate::scene) fn for_each_blended(&mut self, mut change: impl FnMut(&mut Batch)) {
        for InstanceSet { members, revision } in self.instance_sets.get_mut().values_mut() {
            if let Members::Batch(batch) = members
                && batch.is_blended
            {
                *revision += 1;
                change(batch);
            }
        }
    }

    fn batches<'a>(&'a self, workers: Workers<'a>) -> Batches<'a> {
        Batches { slots: &self.slots, instance_sets: self.instance_sets.borrow_mut(), workers }
    }
}

impl Param for Batches<'_> {
    type State = ();
    type Item<'a> = Batches<'a>;

    fn whole() -> Option<ResourceId> {
        Some(ResourceId::of::<Scene>())
    }

    fn declare(needs: &mut Needs) {
        needs.write_part::<Scene>(BATCHES);
    }

    fn fetch<'a>((): &(), source: Source<'a>) -> Result<Batches<'a>> {
        Ok(source.whole::<Scene>().batches(source.run.workers()))
    }
}

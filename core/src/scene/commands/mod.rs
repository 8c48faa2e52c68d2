//! How parallel jobs ask for changes to the scene.
//!
//! [`Commands`] and its builder (`builder.rs`) record changes as data (`buffer.rs`). Each chunk of a
//! job has a buffer of its own, and the buffers are applied in serial order (`pending.rs`).

mod buffer;
mod builder;
mod pending;

use std::fmt;
use std::mem::MaybeUninit;
use std::sync::MutexGuard;

use frameweave_jobs::{Key, Run, Workers};

use super::erased::Moved;
use super::{NodeEdit, Scene};
use crate::error::{Error, Result};
use crate::id::NodeId;
use crate::schedule::{Needs, Param, Read, Resources, Source};

use buffer::CommandBuffer;
pub(crate) use buffer::Setting;
pub(super) use buffer::SharedBuffer;
pub use builder::NodeBuilder;
use pending::Recording;
pub(crate) use pending::{JobBuffers, PendingCommands};

const SPAWNS_PER_CHUNK: usize = 128;

/// Changes to the scene that wait for the next "apply changes" job, which makes them in serial
/// order. Jobs that take this parameter overlap each other. The changes of a timer, listener or
/// posted closure are made as soon as it returns.
///
/// The chunks of a [`Query`](crate::Query) or of [`Workers`] can share it. Their changes are made
/// in the order of a run on one thread.
///
/// A node may be gone by then, despawned by someone else. A change to it is then dropped.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// app.add_job(Phase::Update, "rain", |commands: Commands| {
///     let drop = Sprite::solid(Color::BLUE, 2.0);
///     commands.spawn_many(100, |index, node| node.sprite(drop).at(Vec2::X * index as f32));
/// })?;
/// app.step(Duration::ZERO)?;
/// assert_eq!(app.scene().len(), 100);
/// # Ok::<(), Error>(())
/// ```
pub struct Commands<'a> {
    recording: Recording<'a>,
    workers: Workers<'a>,
}

impl<'a> Commands<'a> {
    pub(crate) fn new(buffers: &'a JobBuffers, from: &'a Resources, run: &Run<'a>) -> Result<Self> {
        Ok(Self { recording: Recording::new(buffers, Read::from(from)?), workers: run.workers() })
    }

    /// Spawns a node, for the builder to fill in.
    pub fn create(&self) -> NodeBuilder<'_> {
        NodeBuilder::new(self.recording.buffer())
    }

    /// Spawns `count` nodes. `build` fills each in, now and in parallel, given its index.
    pub fn spawn_many(
        &self,
        count: usize,
        build: impl Fn(usize, NodeBuilder<'_>) -> NodeBuilder<'_> + Sync,
    ) {
        let spawn = |index| _ = build(index, self.create());
        if count > Scene::MAX_NODES {
            self.defer(|scene| scene.refuse(Error::TooManyNodes));
        } else if count > SPAWNS_PER_CHUNK {
            self.workers.for_each(0..count, SPAWNS_PER_CHUNK, |_, chunk| chunk.for_each(spawn));
        } else {
            (0..count).for_each(spawn);
        }
    }

    /// Changes a node, as the builder is told to.
    pub fn change(&self, node: NodeId) -> NodeBuilder<'_, false> {
        NodeBuilder::existing(self.recording.buffer(), node)
    }

    /// Despawns a node and its descendants.
    pub fn despawn(&self, node: NodeId) {
        self.buffer().despawn(node);
    }

    /// Puts a message in a node's [`Inbox`](crate::Inbox), for the whole of the next fixed step
    /// and for the whole of the next frame. No listener runs.
    pub fn post<M: Send + Sync + 'static>(&self, target: NodeId, message: M) {
        let place = &mut MaybeUninit::uninit();
        self.buffer().post(target, Moved::new(message, place));
    }

    /// Sends an event to its listeners and to the jobs that read [`Events`](crate::Events).
    pub fn send<E: Send + Sync + 'static>(&self, event: E) {
        self.defer(move |scene| scene.send(event));
    }

    /// Makes any other change, with a closure that runs on one thread.
    pub fn defer(&self, change: impl FnOnce(&mut Scene) + Send + 'static) {
        self.defer_typed(change);
    }

    /// As [`create`](Self::create), but `build` runs later, when the node has its id.
    pub fn spawn(&self, build: impl FnOnce(NodeEdit<'_>) -> NodeEdit<'_> + Send + 'static) {
        self.defer(move |scene| _ = build(scene.spawn()));
    }

    /// As [`spawn`](Self::spawn), for a child of `parent`.
    pub fn spawn_under(
        &self,
        parent: NodeId,
        build: impl FnOnce(NodeEdit<'_>) -> NodeEdit<'_> + Send + 'static,
    ) {
        self.defer(move |scene| match scene.spawn_under(parent) {
            Ok(node) => _ = build(node),
            Err(error) => scene.refuse(error),
        });
    }

    /// As [`change`](Self::change), with a closure that runs later.
    pub fn edit(
        &self,
        node: NodeId,
        change: impl FnOnce(NodeEdit<'_>) -> NodeEdit<'_> + Send + 'static,
    ) {
        self.defer(move |scene| {
            if scene.contains(node)
                && let Ok(node) = scene.edit(node)
            {
                change(node);
            }
        });
    }

    fn defer_typed<F: FnOnce(&mut Scene) + Send + 'static>(&self, change: F) {
        let place = &mut MaybeUninit::uninit();
        self.buffer()
            .run(Moved::unshared(change, place), |change, scene| change.take::<F>()(scene));
    }

    fn buffer(&self) -> MutexGuard<'_, CommandBuffer> {
        self.recording.buffer().lock()
    }
}

impl Drop for Commands<'_> {
    fn drop(&mut self) {
        self.recording.warn_of_strays();
    }
}

impl Param for Commands<'_> {
    type State = JobBuffers;
    type Item<'a> = Commands<'a>;

    fn declare(needs: &mut Needs) {
        needs.access.append(Key::of::<PendingCommands>());
        // Two `Commands` in one job would have the same turn, so their changes would have no order.
        needs.unique = Some(Key::named("Commands"));
    }

    fn fetch<'a>(buffers: &'a JobBuffers, source: Source<'a>) -> Result<Commands<'a>> {
        Commands::new(buffers, source.resources, source.run)
    }
}

impl fmt::Debug for Commands<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands").finish_non_exhaustive()
    }
}

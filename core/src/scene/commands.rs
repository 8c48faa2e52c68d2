//! How parallel jobs ask for changes to the scene.

use std::cell::Cell;
use std::fmt;

use frameweave_jobs::{Key, Run};

use super::command_buffer::{CommandBuffer, PendingCommands, Segment};
use super::{NodeEdit, Scene};
use crate::error::{Error, Result};
use crate::id::NodeId;
use crate::schedule::{Needs, Param, Read, Resources, Source};

/// Changes to the scene that wait for the next "apply changes" job, which makes them in serial
/// order. Jobs that take this parameter overlap each other. The changes of a timer, listener or
/// posted closure are made as soon as it returns.
///
/// A node may be gone by then, despawned by someone else. A change to it is then dropped.
///
/// ```
/// # use frameweave::prelude::*;
/// # use std::time::Duration;
/// # let mut app = App::new();
/// app.add_job(Phase::Update, "rain", |commands: Commands| {
///     commands.spawn(|drop| drop.sprite(Sprite::solid(Color::BLUE, 2.0)));
/// })?;
/// app.step(Duration::ZERO)?;
/// assert_eq!(app.scene().len(), 1);
/// # Ok::<(), Error>(())
/// ```
pub struct Commands<'a> {
    pending: Read<'a, PendingCommands>,
    buffer: &'a CommandBuffer,
    run: &'a Run<'a>,
    chunk: usize,
    count: Cell<usize>,
}

impl<'a> Commands<'a> {
    pub(crate) fn for_chunk(
        buffer: &'a CommandBuffer,
        resources: &'a Resources,
        run: &'a Run<'a>,
        chunk: usize,
    ) -> Result<Self> {
        Ok(Self { pending: Read::from(resources)?, buffer, run, chunk, count: Cell::new(0) })
    }

    /// Spawns a node at the top level, for `build` to fill in.
    pub fn spawn(&self, build: impl FnOnce(NodeEdit<'_>) -> NodeEdit<'_> + Send + 'static) {
        self.defer(move |scene| _ = build(scene.spawn()));
    }

    /// Spawns a child of `parent`, for `build` to fill in.
    pub fn spawn_under(
        &self,
        parent: NodeId,
        build: impl FnOnce(NodeEdit<'_>) -> NodeEdit<'_> + Send + 'static,
    ) {
        self.defer(move |scene| match scene.spawn_under(parent) {
            Ok(node) => _ = build(node),
            Err(error) => scene.refused_a_node |= matches!(error, Error::TooManyNodes),
        });
    }

    /// Changes a node, with all that a [`NodeEdit`] can do.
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

    /// Despawns a node and its descendants.
    pub fn despawn(&self, node: NodeId) {
        self.defer(move |scene| scene.despawn(node).unwrap_or(()));
    }

    /// Sends an event to its listeners and to the jobs that read [`Events`](crate::Events).
    pub fn send<E: Send + Sync + 'static>(&self, event: E) {
        self.defer(move |scene| scene.send(event));
    }

    /// Makes any other change.
    pub fn defer(&self, change: impl FnOnce(&mut Scene) + Send + 'static) {
        self.buffer.push(change);
        self.count.set(self.count.get() + 1);
    }
}

impl Drop for Commands<'_> {
    fn drop(&mut self) {
        let (chunk, count) = (self.chunk, self.count.get());
        if count > 0 {
            let (turn, buffer) = (self.run.turn(), self.buffer.clone());
            self.pending.post(Segment { turn, chunk, buffer, count });
        }
    }
}

impl Param for Commands<'_> {
    type State = CommandBuffer;
    type Item<'a> = Commands<'a>;

    fn declare(needs: &mut Needs) {
        needs.access.append(Key::of::<PendingCommands>());
        // Two `Commands` in one job would have the same turn, so their changes would have no order.
        needs.unique = Some(Key::named("Commands"));
    }

    fn fetch<'a>(buffer: &'a CommandBuffer, source: Source<'a>) -> Result<Commands<'a>> {
        Commands::for_chunk(buffer, source.resources, source.run, 0)
    }
}

impl fmt::Debug for Commands<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Commands").field("count", &self.count.get()).finish_non_exhaustive()
    }
}

//! The wide job that runs one method of one behaviour type.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};

use frameweave_jobs::Run;
use smallvec::SmallVec;

use super::cost::Cost;
use super::frame::{Borrowed, Method};
use super::uses::Declarations;
use super::{Behaviour, Frame, NodeMut, Uses};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::scene::{
    Borrows, Bucket, Chunk, Columns, Commands, Filter, JobBuffers, Mode, Nodes, Origin, Request,
    Row, Scene, Selection, Wanted,
};
use crate::schedule::{GraphJob, Param, Read, ResourceId, Resources};
use crate::time::Time;

/// Calls one method for each node of the batch that `node` is in.
type Loop = fn(&mut NodeMut<'_>, &Frame<'_>);

/// The buckets that run `fixed_update`, `update` and `late_update` of `B`. The three loops are all
/// the code that is compiled for each type.
pub(super) fn buckets_of<B: Behaviour>() -> [Bucket; 3] {
    let loops: [Loop; 3] = [
        |node, frame| {
            while let Some(state) = node.row.next::<B>() {
                state.fixed_update(node, frame);
            }
        },
        |node, frame| {
            while let Some(state) = node.row.next::<B>() {
                state.update(node, frame);
            }
        },
        |node, frame| {
            while let Some(state) = node.row.next::<B>() {
                state.late_update(node, frame);
            }
        },
    ];
    let own = Wanted::behaviour::<B>(B::COSMETIC, Mode::Exclusive, Filter::Required);
    buckets(own, B::TOUCHES, B::PRIORITY, (B::reads, B::uses), loops)
}

fn buckets(
    own: Wanted,
    touches: Columns,
    priority: i32,
    declare: Declarations,
    loops: [Loop; 3],
) -> [Bucket; 3] {
    [Method::FixedUpdate, Method::Update, Method::LateUpdate].map(|method| {
        let Uses { mut needs, mut request, conflict } = Uses::of(own, declare);
        request.set_columns(touches);
        let declared = needs.resources.clone();
        needs.read::<Time>();
        needs.read::<Input>();
        Commands::declare(&mut needs);
        request.declare(&mut needs);

        let is_empty_default = Arc::<AtomicBool>::default();
        Bucket {
            type_name: (own.name)().to_string(),
            priority,
            is_empty_default: is_empty_default.clone(),
            into_job: Box::new(move |name, origin| {
                let (buffers, cuts, written_columns) = Default::default();
                let runner = Arc::new(Runner {
                    method,
                    each_node: loops[method as usize],
                    priority,
                    origin,
                    request,
                    declared,
                    conflict,
                    cuts,
                    written_columns,
                    buffers,
                    is_empty_default,
                });
                let tag = runner.clone();
                let work = move |from: &Resources, run: &Run<'_>| runner.run(from, run);
                GraphJob::new(name, work).touches(&needs.access).located(origin).tagged(tag)
            }),
        }
    })
}

/// A bucket's work. It is its job's tag, by which `fusion.rs` finds it.
pub(super) struct Runner {
    method: Method,
    each_node: Loop,
    pub(super) priority: i32,
    pub(super) origin: Origin,
    /// Its first part is the bucket's own type.
    pub(super) request: Request,
    pub(super) declared: Vec<ResourceId>,
    /// What is wrong with the type's `uses`, if anything.
    pub(super) conflict: Option<String>,
    /// Only the bucket's own job locks it.
    cuts: Mutex<(Selection, Cost)>,
    /// As a selection's, for fused passes.
    pub(super) written_columns: AtomicU8,
    buffers: JobBuffers,
    is_empty_default: Arc<AtomicBool>,
}

/// What a bucket borrows for one call, besides the scene.
pub(super) struct Call<'a> {
    runner: &'a Runner,
    time: Read<'a, Time>,
    input: Read<'a, Input>,
    declared: SmallVec<[Borrowed<'a>; 16]>,
    commands: Commands<'a>,
}

impl Runner {
    pub(super) fn run(&self, from: &Resources, run: &Run<'_>) -> Result<()> {
        if !from.mode.simulates() {
            return Ok(());
        }
        let (scene, own) = (&*Read::<Scene>::from(from)?, self.request.parts[0]);
        let Some(store) = scene.behaviours.place_of(own.id) else { return Ok(()) };
        let (selection, cost) = &mut *self.cuts.lock().unwrap_or_else(PoisonError::into_inner);
        let mut borrows = Borrows::new(scene, &self.request, run.workers());
        borrows.set_nodes(self.nodes_in(store));
        let nodes = selection.update(borrows.view());
        // A conflict or a missing resource is an error only while there is a behaviour to run.
        if nodes == 0 {
            return Ok(());
        }
        let call = self.begin_call(from, run)?;
        cost.begin_call(nodes);
        borrows.for_each_chunk(selection, run.workers(), &|chunk| cost.measure(|| call.run(chunk)));
        if let Some(chunks) = cost.end_call() {
            selection.ask_for_chunks(chunks);
        }
        Ok(())
    }

    /// The nodes that it runs on, given the place of its type's store. A behaviour added in this
    /// frame gets its next fixed step wherever frames fall.
    pub(super) fn nodes_in(&self, store: usize) -> Nodes {
        match self.method {
            Method::FixedUpdate => Nodes::Unpaused,
            Method::Update | Method::LateUpdate => Nodes::Started { store },
        }
    }

    pub(super) fn begin_call<'a>(&'a self, from: &'a Resources, run: &Run<'a>) -> Result<Call<'a>> {
        if let Some(cause) = self.conflict.clone() {
            let behaviour = (self.request.parts[0].name)().to_string();
            return Err(Error::ConflictingUses { behaviour, cause });
        }
        let declared = self.declared.iter().map(|&id| Ok((id.type_id, from.cell(id)?.borrow())));
        Ok(Call {
            runner: self,
            declared: declared.collect::<Result<_>>()?,
            time: Read::from(from)?,
            input: Read::from(from)?,
            commands: Commands::new(&self.buffers, from, run)?,
        })
    }
}

impl Call<'_> {
    pub(super) fn run(&self, chunk: Chunk<'_>) {
        let Self { runner, time, input, declared, commands } = self;
        let (view, bucket) = (chunk.view, (runner.request.parts[0].id, runner.method));
        let is_empty_default = Cell::new(false);
        let frame = Frame { time, input, view, declared, commands, bucket, is_empty_default };
        let mut node = NodeMut { row: Row::new(chunk), commands };
        while node.row.next_batch() {
            (runner.each_node)(&mut node, &frame);
        }
        if frame.is_empty_default.get() {
            runner.is_empty_default.store(true, Relaxed);
        }
    }
}

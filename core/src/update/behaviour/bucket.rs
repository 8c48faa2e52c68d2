//! The wide job that runs one method of one behaviour type.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use frameweave_jobs::Run;
use smallvec::SmallVec;

use super::cost::Cost;
use super::frame::{Borrowed, Method};
use super::uses::Declarations;
use super::{Behaviour, Frame, NodeMut, Uses};
use crate::error::{Error, Result};
use crate::input::Input;
use crate::scene::{
    Borrows, Bucket, Chunk, Columns, Commands, Filter, JobBuffers, Mode, Nodes, Request, Row,
    Scene, Selection, Wanted,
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

        let (is_empty_default, buffers, selection, cost) = Default::default();
        let each_node = loops[method as usize];
        let mut runner = Runner {
            method,
            each_node,
            request,
            declared,
            conflict,
            selection,
            cost,
            buffers,
            is_empty_default,
        };
        Bucket {
            type_name: (own.name)().to_string(),
            priority,
            is_empty_default: runner.is_empty_default.clone(),
            into_job: Box::new(move |name| {
                let work = move |from: &Resources, run: &Run<'_>| runner.run(from, run);
                GraphJob::new(name, work).touches(&needs.access)
            }),
        }
    })
}

struct Runner {
    method: Method,
    each_node: Loop,
    /// Its first part is the bucket's own type.
    request: Request,
    declared: Vec<ResourceId>,
    /// What is wrong with the type's `uses`, if anything.
    conflict: Option<String>,
    selection: Selection,
    cost: Cost,
    buffers: JobBuffers,
    is_empty_default: Arc<AtomicBool>,
}

impl Runner {
    fn run(&mut self, from: &Resources, run: &Run<'_>) -> Result<()> {
        if !from.mode.simulates() {
            return Ok(());
        }
        let (scene, own) = (&*Read::<Scene>::from(from)?, self.request.parts[0]);
        let Some(store) = scene.behaviours.place_of(own.id) else { return Ok(()) };
        // A behaviour added in this frame gets its next fixed step wherever frames fall.
        self.request.nodes = match self.method {
            Method::FixedUpdate => Nodes::Unpaused,
            Method::Update | Method::LateUpdate => Nodes::Started { store },
        };
        let mut borrows = Borrows::new(scene, &self.request, run.workers());
        let nodes = self.selection.update(borrows.view());
        // A conflict or a missing resource is an error only while there is a behaviour to run.
        if nodes == 0 {
            return Ok(());
        }
        if let Some(cause) = self.conflict.clone() {
            return Err(Error::ConflictingUses { behaviour: (own.name)().to_string(), cause });
        }
        let declared = self.declared.iter().map(|&id| Ok(from.cell(id)?.borrow()));
        let declared = &declared.collect::<Result<SmallVec<[Borrowed<'_>; 16]>>>()?[..];
        let (time, input) = (&*Read::<Time>::from(from)?, &*Read::<Input>::from(from)?);
        let commands = &Commands::new(&self.buffers, from, run)?;

        self.cost.begin_call(nodes);
        borrows.for_each_chunk(&self.selection, run.workers(), &|chunk: Chunk<'_>| {
            let (view, bucket, is_empty_default) =
                (chunk.view, (own.id, self.method), Cell::new(false));
            let frame = Frame { time, input, view, declared, commands, bucket, is_empty_default };
            let mut node = NodeMut { row: Row::new(chunk), commands };
            self.cost.measure(|| {
                while node.row.next_batch() {
                    (self.each_node)(&mut node, &frame);
                }
            });
            if frame.is_empty_default.get() {
                self.is_empty_default.store(true, Relaxed);
            }
        });
        if let Some(chunks) = self.cost.end_call() {
            self.selection.ask_for_chunks(chunks);
        }
        Ok(())
    }
}

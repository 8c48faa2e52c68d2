//! The wide job that runs one method of one behaviour type.

use std::any::TypeId;
use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use frameweave_jobs::{Key, Run, Split};
use smallvec::SmallVec;

use super::frame::{Borrowed, Method};
use super::{Behaviour, Frame, NodeMut, Reads};
use crate::error::Result;
use crate::input::Input;
use crate::scene::{
    Bucket, ColumnPages, CommandBuffer, Commands, PAGE, Page, Pages, Scene, Slots, ones,
};
use crate::schedule::{GraphJob, Needs, Param, Read, ResourceId, Resources, contain};
use crate::time::Time;

/// A bucket is cut into about this many chunks even when it is small, since each of its behaviours
/// may be slow.
const CHUNKS_WANTED: usize = 32;
const MAX_PAGES_PER_CHUNK: usize = 32;

/// The buckets that run `fixed_update`, `update` and `late_update` of `B`.
pub(super) fn buckets_of<B: Behaviour>() -> [Bucket; 3] {
    [
        bucket::<B>(Method::FixedUpdate, |state, node, frame| state.fixed_update(node, frame)),
        bucket::<B>(Method::Update, |state, node, frame| state.update(node, frame)),
        bucket::<B>(Method::LateUpdate, |state, node, frame| state.late_update(node, frame)),
    ]
}

trait MethodFn<B>: Fn(&mut B, &mut NodeMut<'_>, &Frame<'_>) + Send + Sync + 'static {}
impl<B, F: Fn(&mut B, &mut NodeMut<'_>, &Frame<'_>) + Send + Sync + 'static> MethodFn<B> for F {}

fn bucket<B: Behaviour>(
    method_kind: Method,
    method: impl Fn(&mut B, &mut NodeMut<'_>, &Frame<'_>) + Send + Sync + 'static,
) -> Bucket {
    let mut needs = reads_of::<B>();
    let declared = needs.resources.clone();
    needs.read::<Time>();
    needs.read::<Input>();
    needs.read::<Scene>();
    Commands::declare(&mut needs);
    needs.access.write(Key::of::<Pages<B>>());
    B::TOUCHES.keys().for_each(|key| needs.write_part::<Scene>(key));

    let is_empty_default = Arc::new(AtomicBool::new(false));
    let mut runner =
        Runner { declared, buffers: Vec::new(), is_empty_default: is_empty_default.clone() };
    let work = move |from: &Resources, run: &Run<'_>| runner.run(from, run, method_kind, &method);
    Bucket {
        type_name: Key::of::<B>().to_string(),
        priority: B::PRIORITY,
        is_empty_default,
        into_job: Box::new(move |name| GraphJob::new(name, work).touches(&needs.access)),
    }
}

/// What [`Behaviour::reads`] declares. A bucket keeps its access for good, so after a panic the type
/// is asked once more. If that panics too, it gets what it had declared by then.
fn reads_of<B: Behaviour>() -> Needs {
    let mut reads = Reads(Needs::of_any_job());
    let mut ask = || contain(format_args!("`{}::reads`", Key::of::<B>()), || B::reads(&mut reads));
    ask().or_else(ask);
    reads.0
}

struct Runner {
    declared: Vec<ResourceId>,
    /// One command buffer for each chunk.
    buffers: Vec<CommandBuffer>,
    is_empty_default: Arc<AtomicBool>,
}

impl Runner {
    fn run<B: Behaviour>(
        &mut self,
        from: &Resources,
        run: &Run<'_>,
        method_kind: Method,
        method: &impl MethodFn<B>,
    ) -> Result<()> {
        if !from.mode.simulates() {
            return Ok(());
        }
        let scene = &*Read::<Scene>::from(from)?;
        let (time, input) = (&*Read::<Time>::from(from)?, &*Read::<Input>::from(from)?);
        let Some(mut column) = scene.behaviours.borrow_mut::<B>() else { return Ok(()) };
        let declared = self.declared.iter().map(|&id| Ok(from.cell(id)?.borrow()));
        // A behaviour added in this frame gets its next fixed step wherever frames fall.
        let runs_newcomers = method_kind == Method::FixedUpdate;
        let declared = match declared.collect::<Result<SmallVec<[Borrowed<'_>; 16]>>>() {
            Ok(declared) => declared,
            // A missing resource is an error only while there is a behaviour to run.
            Err(error) => {
                let is_due =
                    |(number, page)| due_on(page, number, &scene.slots, runs_newcomers) != 0;
                return if column.pages.iter().enumerate().any(is_due) {
                    Err(error)
                } else {
                    Ok(())
                };
            }
        };
        let declared = &declared[..];

        let count = column.pages.len();
        let mut columns = scene.columns.borrow_mut(B::TOUCHES);
        let all = Chunk { pages: &mut column.pages, columns: columns.pages(count) };
        let chunk_len = (count / CHUNKS_WANTED).clamp(1, MAX_PAGES_PER_CHUNK);
        self.buffers
            .resize_with(self.buffers.len().max(count.div_ceil(chunk_len)), CommandBuffer::default);
        let run_chunk = |first: usize, chunk: Chunk<'_, B>| {
            let commands = Commands::for_chunk(&self.buffers[first / chunk_len], from, run, first)?;
            let (bucket, is_empty_default) = ((TypeId::of::<B>(), method_kind), Cell::new(false));
            let frame = Frame { time, input, scene, declared, commands, bucket, is_empty_default };
            chunk.run(first, &frame, runs_newcomers, method);
            Ok(frame.is_empty_default.get())
        };
        let either = |a: Result<bool>, b: Result<bool>| Ok(a? | b?);
        if run.workers().reduce(all, chunk_len, run_chunk, either).transpose()? == Some(true) {
            self.is_empty_default.store(true, Relaxed);
        }
        Ok(())
    }
}

/// The nodes of page `number` whose behaviour is to run.
#[inline]
fn due_on<B>(page: &Page<B>, number: usize, slots: &Slots, runs_newcomers: bool) -> u64 {
    let started = if runs_newcomers { page.nodes } else { page.nodes & !page.newcomers };
    started & slots.live[number] & !slots.paused[number]
}

/// Consecutive pages of behaviours, with the same pages of their nodes' columns.
struct Chunk<'a, B> {
    pages: &'a mut [Page<B>],
    columns: ColumnPages<'a>,
}

impl<B> Chunk<'_, B>
where
    B: Behaviour,
{
    fn run(
        mut self,
        first: usize,
        frame: &Frame<'_>,
        runs_newcomers: bool,
        method: &impl MethodFn<B>,
    ) {
        let slots = &frame.scene.slots;
        for (index, page) in self.pages.iter_mut().enumerate().filter(|(_, page)| page.nodes != 0) {
            let due = due_on(page, first + index, slots, runs_newcomers);
            let first_slot = (first + index) * PAGE;
            let mut node = NodeMut {
                id: slots.id(first_slot as u32),
                page: self.columns.page(index),
                commands: &frame.commands,
            };
            for (offset, state) in ones(page.nodes).zip(&mut page.states) {
                if due >> offset & 1 == 1 {
                    let id = slots.id((first_slot + offset) as u32);
                    (node.id.slot, node.id.generation) = (id.slot, id.generation);
                    method(state, &mut node, frame);
                }
            }
        }
    }
}

impl<B: Send> Split for Chunk<'_, B> {
    fn count(&self) -> usize {
        self.pages.len()
    }

    fn split(self, at: usize) -> (Self, Self) {
        let (pages, columns) = (self.pages.split_at_mut(at), self.columns.split(at));
        (Self { pages: pages.0, columns: columns.0 }, Self { pages: pages.1, columns: columns.1 })
    }
}

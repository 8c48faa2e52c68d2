//! Finding the buffer of the running chunk, and applying all buffers in serial order.

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use frameweave_jobs::{Position, contain_panic};

use super::buffer::SharedBuffer;
use crate::scene::Scene;
use crate::schedule::Read;

/// The buffers of one job. Each always serves the same chunk, so it soon stops growing.
#[derive(Clone, Default)]
pub struct JobBuffers(Arc<Buffers>);

#[derive(Default)]
struct Buffers {
    /// For the job's code outside chunks.
    own: SharedBuffer,
    /// Most timers and listeners have no chunks, and are spared the memory.
    of_chunks: OnceLock<Box<ChunkBuffers>>,
    /// These are `Relaxed`, as they guard no data.
    has_warned: AtomicBool,
    /// Whether it is in `PendingCommands::large`.
    is_listed: AtomicBool,
}

#[derive(Default)]
struct ChunkBuffers {
    buffers: boxcar::Vec<Padded>,
    /// By [`Position::chunk`].
    numbers: Mutex<HashMap<Box<[u64]>, usize>>,
}

/// Keeps two threads' buffers off one cache line.
#[repr(align(128))]
struct Padded(SharedBuffer);

/// A chunk's place in `ChunkBuffers`, or `None` for the job's own buffer.
type BufferNumber = Option<usize>;

impl Buffers {
    fn get(&self, number: BufferNumber) -> &SharedBuffer {
        number.zip(self.of_chunks.get()).map_or(&self.own, |(number, all)| &all.buffers[number].0)
    }

    fn number_for(&self, chunk: &[u64]) -> BufferNumber {
        if chunk.is_empty() {
            return None;
        }
        let ChunkBuffers { buffers, numbers } = &**self.of_chunks.get_or_init(Box::default);
        let mut numbers = numbers.lock().unwrap_or_else(PoisonError::into_inner);
        Some(numbers.get(chunk).copied().unwrap_or_else(|| {
            *numbers.entry(chunk.into()).or_insert(buffers.push(Padded(SharedBuffer::roomy())))
        }))
    }
}

thread_local! {
    /// The buffer that this thread last recorded to: its count of changes of position then, the
    /// address of the job's buffers, and the number.
    static LAST_USED: Cell<(u64, usize, BufferNumber)> = const { Cell::new((0, 0, None)) };
}

/// One call of a job, recording. Its flags are `Relaxed`, as they guard no data.
pub(super) struct Recording<'a> {
    buffers: &'a JobBuffers,
    pending: Read<'a, PendingCommands>,
    start: Position,
    has_used_own: AtomicBool,
    /// Whether a thread has recorded that runs neither the job nor one of its chunks.
    has_strays: AtomicBool,
}

impl<'a> Recording<'a> {
    pub(super) fn new(buffers: &'a JobBuffers, pending: Read<'a, PendingCommands>) -> Self {
        // The last use may have been by an earlier call, such as of the same listener.
        LAST_USED.take();
        let start = Position::current().expect("parameters are fetched inside a job");
        let (has_used_own, has_strays) = Default::default();
        Self { buffers, pending, start, has_used_own, has_strays }
    }

    /// The buffer for the running code, with a segment open for it.
    pub(super) fn buffer(&self) -> &'a SharedBuffer {
        let (buffers, changes) = (&*self.buffers.0, Position::changes());
        let address = std::ptr::from_ref(buffers).addr();
        let last = LAST_USED.get();
        if (last.0, last.1) == (changes, address) {
            return buffers.get(last.2);
        }
        let Some(position) = Position::current().filter(|it| it.shares_call_with(&self.start))
        else {
            self.has_strays.store(true, Relaxed);
            if !self.has_used_own.swap(true, Relaxed) {
                self.open(self.start.clone(), None);
            }
            return &buffers.own;
        };
        let number = buffers.number_for(position.chunk());
        if number.is_none() {
            self.has_used_own.store(true, Relaxed);
        }
        self.open(position, number);
        LAST_USED.set((changes, address, number));
        buffers.get(number)
    }

    pub(super) fn warn_of_strays(&self) {
        if self.has_strays.load(Relaxed) && !self.buffers.0.has_warned.swap(true, Relaxed) {
            log::warn!(
                "`Commands` was used by a thread outside its job, as in `par_iter`, and such changes \
                 are made in the order of timing; use `Query::for_each` or `Workers::for_each`"
            );
        }
    }

    fn open(&self, position: Position, number: BufferNumber) {
        self.buffers.0.get(number).lock().begin_segment();
        let segment = Segment { position, buffers: self.buffers.clone(), number };
        self.pending.segments.lock().unwrap_or_else(PoisonError::into_inner).push(segment);
    }
}

/// The commands that were recorded at one position of the serial order.
struct Segment {
    position: Position,
    buffers: JobBuffers,
    number: BufferNumber,
}

/// The resource that collects the segments of all jobs until they are applied.
#[derive(Default)]
pub(crate) struct PendingCommands {
    segments: Mutex<Vec<Segment>>,
    /// The buffers that may have grown large.
    large: Vec<Weak<Buffers>>,
}

impl PendingCommands {
    /// Applies all changes in serial order, whether or not earlier ones panic. The error is the
    /// message of the first panic.
    pub(crate) fn apply(&mut self, scene: &mut Scene) -> Result<(), String> {
        let segments = self.segments.get_mut().unwrap_or_else(PoisonError::into_inner);
        segments.sort_unstable_by(|a, b| a.position.cmp(&b.position));
        let mut outcome = Ok(());
        let mut segments = segments.drain(..);
        while let Some(Segment { buffers, number, .. }) = segments.next() {
            if let Some(next) = segments.as_slice().first() {
                next.buffers.0.get(next.number).lock().prefetch(scene);
            }
            let mut buffer = buffers.0.get(number).lock();
            while let Err(message) = contain_panic(|| buffer.apply_segment(scene)) {
                outcome = outcome.and(Err(message));
            }
            if (number.is_some() || buffer.is_large()) && !buffers.0.is_listed.load(Relaxed) {
                buffers.0.is_listed.store(true, Relaxed);
                if self.large.len() == self.large.capacity() {
                    self.large.retain(|buffers| buffers.strong_count() > 0);
                }
                self.large.push(Arc::downgrade(&buffers.0));
            }
        }
        outcome
    }

    /// Gives back the memory that a burst of changes has left in the buffers.
    pub(crate) fn shrink(&mut self) {
        self.segments.get_mut().unwrap_or_else(PoisonError::into_inner).shrink_to_fit();
        for buffers in self.large.iter().filter_map(Weak::upgrade) {
            let of_chunks = buffers.of_chunks.get().into_iter().flat_map(|all| &all.buffers);
            of_chunks.for_each(|(_, buffer)| buffer.0.lock().shrink());
            buffers.own.lock().shrink();
        }
    }
}

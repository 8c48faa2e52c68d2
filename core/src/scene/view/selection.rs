//! The nodes that match a request, cut into chunks.
//!
//! Chunks have about equal numbers of nodes, wherever in the scene those lie. Unless more chunks are
//! asked for, the cuts depend on the matching nodes alone, so a reduction gives the same bits on any
//! number of workers.

use std::sync::atomic::AtomicU8;

use frameweave_jobs::Workers;

use super::{Borrows, Filter, Nodes, Subject, View};
use crate::scene::{PAGE, ones};

/// A pass is cut into this many chunks even when it is small, since each node may be slow.
const FEWEST_CHUNKS: usize = 32;
/// A pass of more than a page for each chunk gets up to this many, before its chunks grow.
const USUAL_CHUNKS: usize = 64;
const MAX_NODES_PER_CHUNK: usize = 2048;

/// Some matching nodes of one page. It is never empty.
#[derive(Clone, Copy, Debug)]
pub struct Run {
    nodes: u64,
    page: u32,
    /// Counting bits is not one instruction on every processor.
    len: u8,
    shares_page: bool,
}

impl Run {
    /// For the unused places of an array.
    pub(super) const FILLER: Self = Self { nodes: 1, page: 0, len: 1, shares_page: false };

    #[inline]
    pub(super) fn new(page: usize, nodes: u64) -> Option<Self> {
        let len = nodes.count_ones() as u8;
        (nodes != 0).then_some(Self { nodes, page: page as u32, len, shares_page: false })
    }

    #[inline]
    pub(crate) fn nodes(self) -> u64 {
        self.nodes
    }

    #[inline]
    pub(crate) fn page(self) -> usize {
        self.page as usize
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.len.into()
    }

    /// The same run with a mask that is a constant, if it has all nodes of its page.
    #[inline(always)]
    pub(crate) fn as_full_page(self) -> Option<Self> {
        (self.nodes == !0).then_some(Self { nodes: !0, shares_page: false, ..self })
    }

    /// Whether another chunk has nodes on the same page.
    #[inline]
    pub(super) fn shares_page(self) -> bool {
        self.shares_page
    }
}

/// What a selection was made from.
#[derive(PartialEq)]
struct Basis {
    scene: u64,
    nodes: Nodes,
    in_step: bool,
    versions: [u64; 2],
}

/// It is kept from call to call, and serves one request. Invariant: no node is in two runs.
#[derive(Default)]
pub struct Selection {
    basis: Option<Basis>,
    /// The number of chunks that has been asked for, if any.
    chunks_wanted: Option<usize>,
    runs: Vec<Run>,
    /// Working memory for cutting pages.
    spare: Vec<Run>,
    /// For each chunk and for the end, how many runs and how many nodes come before it.
    starts: Vec<(usize, usize)>,
    /// A bit for each column that a chunk has ever written. Only a hint, and so `Relaxed`.
    written_columns: AtomicU8,
}

impl Selection {
    /// Selects the nodes anew, unless none can have changed. Returns their number.
    pub(crate) fn update(&mut self, view: View<'_>) -> usize {
        let (scene, slots) = (view.scene, &view.scene.slots);
        let versions = [slots.version, scene.behaviours.version];
        let basis =
            Basis { scene: scene.serial, nodes: view.nodes, in_step: slots.in_step, versions };
        let follows_messages = view.parts.iter().any(|part| {
            matches!(part.wanted.subject, Subject::Message)
                && part.wanted.filter != Filter::Optional
        });
        if follows_messages || self.basis.as_ref() != Some(&basis) {
            self.basis = Some(basis);
            self.runs.clear();
            view.for_each_run(|run| self.runs.push(run));
            self.cut();
        }
        self.starts.last().map_or(0, |&(_, nodes)| nodes)
    }

    /// Asks for about this many chunks from the next update on. No result may depend on the cuts.
    pub(crate) fn ask_for_chunks(&mut self, count: usize) {
        (self.chunks_wanted, self.basis) = (Some(count), None);
    }

    /// Readies it for another request.
    pub(crate) fn forget(&mut self) {
        self.basis = None;
    }

    /// Cuts `runs`, which has one run for each page, into chunks.
    fn cut(&mut self) {
        let count: usize = self.runs.iter().map(|run| run.len()).sum();
        let chunks =
            self.chunks_wanted.unwrap_or((count / PAGE).min(USUAL_CHUNKS)).max(FEWEST_CHUNKS);
        let chunk_len = count.div_ceil(chunks).min(MAX_NODES_PER_CHUNK);
        if chunk_len < PAGE {
            self.cut_pages(chunk_len, chunks);
        }
        self.starts.clear();
        // A selection that changes in size then soon stops growing.
        self.starts.reserve(chunks.max(USUAL_CHUNKS) + 1);
        let (mut taken, mut end) = (0, 0);
        for (number, run) in self.runs.iter().enumerate() {
            if taken >= end {
                self.starts.push((number, taken));
                end += chunk_len;
            }
            taken += run.len();
        }
        self.starts.push((self.runs.len(), taken));
    }

    /// Ends a run after every `chunk_len` nodes.
    fn cut_pages(&mut self, chunk_len: usize, chunks: usize) {
        self.spare.clone_from(&self.runs);
        self.runs.clear();
        self.runs.reserve(self.spare.len() + chunks);
        let mut room = chunk_len;
        for &page in &self.spare {
            let mut rest = page.nodes;
            while rest != 0 {
                let end =
                    if rest.count_ones() as usize > room { ones(rest).nth(room) } else { None };
                let nodes = end.map_or(rest, |end| rest & ((1 << end) - 1));
                let len = nodes.count_ones() as u8;
                let run = Run { nodes, len, shares_page: nodes != page.nodes, ..page };
                self.runs.push(run);
                room = if run.len() == room { chunk_len } else { room - run.len() };
                rest ^= nodes;
            }
        }
    }

    fn chunk<'a>(&'a self, view: View<'a>, number: usize) -> Chunk<'a> {
        let [(start, first), (end, _)] = [self.starts[number], self.starts[number + 1]];
        Chunk { view, runs: &self.runs[start..end], first, written_columns: &self.written_columns }
    }

    fn chunks(&self) -> std::ops::Range<usize> {
        0..self.starts.len().saturating_sub(1)
    }
}

/// The exclusive right to some nodes' rows, in all that a view has borrowed exclusively.
pub(crate) struct Chunk<'a> {
    pub(crate) view: View<'a>,
    pub(super) runs: &'a [Run],
    /// How many selected nodes come before it.
    pub(crate) first: usize,
    pub(super) written_columns: &'a AtomicU8,
}

impl Chunk<'_> {
    #[inline]
    pub(crate) fn runs(&self) -> &[Run] {
        self.runs
    }
}

impl Borrows<'_> {
    /// Runs `work` on each chunk of a selection that is up to date, in parallel.
    pub(crate) fn for_each_chunk(
        &mut self,
        selection: &Selection,
        workers: Workers<'_>,
        work: &(dyn Fn(Chunk<'_>) + Sync),
    ) {
        let view = self.view();
        workers.for_each(selection.chunks(), 1, |number, _| work(selection.chunk(view, number)));
    }

    /// As `for_each_chunk`, and combines the results as [`Workers::reduce`] does.
    pub(crate) fn reduce_chunks<R: Send>(
        &mut self,
        selection: &Selection,
        workers: Workers<'_>,
        map: &(dyn Fn(Chunk<'_>) -> R + Sync),
        combine: &(dyn Fn(R, R) -> R + Sync),
    ) -> Option<R> {
        let view = self.view();
        workers.reduce(
            selection.chunks(),
            1,
            |number, _| map(selection.chunk(view, number)),
            combine,
        )
    }
}

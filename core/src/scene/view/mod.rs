//! The view of a scene that buckets and queries share.
//!
//! A `Request` (`request.rs`) names some columns, stores and inboxes. Borrowing them gives a
//! [`View`]. A `Selection` (`selection.rs`) lists the nodes that match, and cuts them into chunks
//! by their number. No node is in two chunks, so each chunk may write the rows of its own: a bucket
//! through a `Row` (`row.rs`), and a query through cursors (`cursor.rs`).
//!
//! Several buckets can share one pass over the pages (`fused.rs`).
//!
//! Only rows and cursors are generic, so a further type of behaviour adds little code.

#![expect(unsafe_code, reason = "chunks write different rows of the same columns and stores")]

mod column;
mod cursor;
mod fused;
mod request;
mod row;
mod selection;

use std::any::TypeId;

use atomic_refcell::{AtomicRef, AtomicRefMut};
use frameweave_jobs::Workers;
use smallvec::SmallVec;

use super::columns::COLUMNS;
use super::erased::AnyVec;
use super::messages::Inboxes;
use super::pages::NodeSet;
use super::{Inbox, PAGE, Scene, ones};
use crate::id::NodeId;

pub(super) use column::BorrowedColumn;
use column::RawColumn;
pub(crate) use cursor::{ColumnCursor, ColumnRows, Place, StoreCursor, StoreRows};
pub(crate) use fused::{FusedBorrows, FusedBucket};
pub(crate) use request::{Filter, Mode, Nodes, Request, Subject, Wanted};
pub(crate) use row::{Refusal, Row};
pub(crate) use selection::{Chunk, Run, Selection};

static NO_NODES: NodeSet = NodeSet::EMPTY;

/// A store or some inboxes, borrowed.
struct Part<'a> {
    wanted: Wanted,
    nodes: &'a NodeSet,
    /// The store's pages, which hold values of the type `wanted.id`. It is valid while `data` is.
    states: &'a [AnyVec],
    data: Data<'a>,
}

enum Data<'a> {
    None,
    Shared(AtomicRef<'a, Vec<AnyVec>>),
    Exclusive(AtomicRefMut<'a, Vec<AnyVec>>),
    /// A store that `FusedBorrows` holds, in a mode at least as strong as the wanted one.
    Lent,
    Inboxes(Inboxes<'a>),
}

impl<'a> Part<'a> {
    fn borrow(scene: &'a Scene, wanted: Wanted, workers: Workers<'_>) -> Self {
        let found = match wanted.subject {
            Subject::Behaviour { .. } => scene.behaviours.store(wanted.id).map(|store| {
                let data = match (wanted.filter, wanted.mode) {
                    (Filter::Excluded, _) => Data::None,
                    (_, Mode::Shared) => Data::Shared(store.states.borrow()),
                    (_, Mode::Exclusive) => Data::Exclusive(store.borrow_mut()),
                };
                (&store.nodes, data)
            }),
            Subject::Message => {
                let inboxes = scene.messages.inboxes(wanted.id, &scene.slots, workers);
                inboxes.map(|inboxes| (inboxes.nodes(), Data::Inboxes(inboxes)))
            }
        };
        let (nodes, data) = found.unwrap_or((&NO_NODES, Data::None));
        let states: *const [AnyVec] = match &data {
            Data::Shared(pages) => &pages[..],
            Data::Exclusive(pages) => &pages[..],
            Data::None | Data::Lent | Data::Inboxes(_) => &[],
        };
        // SAFETY: the guard keeps the pages in place, and views do not outlive their part.
        Self { wanted, nodes, states: unsafe { &*states }, data }
    }

    /// A valid pointer to a node's behaviour, if it has one. `B` is the part's type.
    #[inline]
    fn state_of<B>(&self, slot: u32) -> Option<*mut B> {
        self.nodes.contains(slot).then(|| {
            self.states[slot as usize / PAGE]
                .start()
                .cast::<B>()
                .wrapping_add(self.nodes.rank(slot))
        })
    }

    #[inline]
    fn inbox<M: 'static>(&self, scene: &Scene, slot: u32) -> Inbox<'a, M> {
        match &self.data {
            Data::Inboxes(inboxes) => inboxes.of(slot, &scene.slots),
            _ => Inbox::default(),
        }
    }
}

/// The borrows that a `Request` asked for.
pub(crate) struct Borrows<'a> {
    scene: &'a Scene,
    nodes: Nodes,
    columns: [BorrowedColumn<'a>; COLUMNS.len()],
    parts: SmallVec<[Part<'a>; 16]>,
}

impl<'a> Borrows<'a> {
    /// # Panics
    ///
    /// If the request conflicts with itself, or with a borrow that is alive.
    pub(crate) fn new(scene: &'a Scene, request: &Request, workers: Workers<'_>) -> Self {
        // The cells below catch a store that is named twice, but a column is borrowed only once.
        assert!(request.aliased_column.is_none(), "a query names a column twice, once as `&mut`");
        let parts = request.parts.iter().map(|&wanted| Part::borrow(scene, wanted, workers));
        let columns = scene.columns.borrow(request.columns);
        Self { scene, nodes: request.nodes, columns, parts: parts.collect() }
    }

    /// Selects among other nodes than the request does.
    pub(crate) fn set_nodes(&mut self, nodes: Nodes) {
        self.nodes = nodes;
    }

    #[inline]
    pub(crate) fn view(&self) -> View<'_> {
        View { scene: self.scene, nodes: self.nodes, columns: &self.columns, parts: &self.parts }
    }
}

/// A reference to some [`Borrows`]. Its safe methods read nothing that a chunk may be writing.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) scene: &'a Scene,
    nodes: Nodes,
    columns: &'a [BorrowedColumn<'a>; COLUMNS.len()],
    parts: &'a [Part<'a>],
}

impl<'a> View<'a> {
    /// The nodes that match, page by page.
    pub(crate) fn runs(self) -> impl Iterator<Item = Run> + use<'a> {
        (0..self.scene.slots.live.len().div_ceil(PAGE)).flat_map(move |group| {
            let pages = ones(self.candidates_in(group)).map(move |page| group * PAGE + page);
            pages.filter_map(move |page| Run::new(page, self.matches_on(page)))
        })
    }

    /// As [`runs`](Self::runs), but quicker for many: it takes one part at a time over 64 pages.
    fn for_each_run(self, mut each: impl FnMut(Run)) {
        for group in 0..self.scene.slots.live.len().div_ceil(PAGE) {
            let (first, candidates) = (group * PAGE, self.candidates_in(group));
            if candidates == 0 {
                continue;
            }
            let mut matches = [0; PAGE];
            ones(candidates).for_each(|page| matches[page] = self.eligible_on(first + page));
            for Part { wanted, nodes, .. } in self.parts {
                let words = matches.iter_mut().zip(nodes.words.get(first..).unwrap_or_default());
                match wanted.filter {
                    Filter::Required => words.for_each(|(matches, word)| *matches &= word),
                    Filter::Excluded => words.for_each(|(matches, word)| *matches &= !word),
                    Filter::Optional => {}
                }
            }
            ones(candidates)
                .filter_map(|page| Run::new(first + page, matches[page]))
                .for_each(&mut each);
        }
    }

    pub(crate) fn count(self) -> usize {
        let mut count = 0;
        self.for_each_run(|run| count += run.len());
        count
    }

    /// The run of one node, if it matches.
    #[inline]
    pub(crate) fn run_of(self, node: NodeId) -> Option<Run> {
        let (page, bit) = super::page_and_bit(self.scene.slots.find(node)?);
        Run::new(page, self.matches_on(page) & bit)
    }

    /// A live node's behaviour, from a store that is shared. The outer `None` means that the
    /// request did not ask for that store on any node.
    #[inline(always)]
    pub(crate) fn behaviour<B: 'static>(self, node: NodeId) -> Option<Option<&'a B>> {
        let is_it =
            |part: &&Part<'_>| part.wanted.id == TypeId::of::<B>() && part.wanted.of_any_node;
        let part = self.parts.iter().find(is_it)?;
        let slot = self.scene.slots.find_living(node).filter(|_| part.wanted.mode == Mode::Shared);
        // SAFETY: the store is of `B`, and nothing writes it while it is shared.
        Some(slot.and_then(|slot| part.state_of(slot)).map(|state| unsafe { &*state }))
    }

    /// A node's inbox, from the request's part number `part`.
    #[inline]
    pub(crate) fn inbox<M: 'static>(self, part: usize, slot: u32) -> Inbox<'a, M> {
        self.parts[part].inbox(self.scene, slot)
    }

    /// Which of a group of 64 pages have a node of each required part.
    #[inline]
    fn candidates_in(self, group: usize) -> u64 {
        let pages = (self.scene.slots.live.len() - group * PAGE).min(PAGE);
        let required = self.parts.iter().filter(|part| part.wanted.filter == Filter::Required);
        let occupied = required.map(|part| part.nodes.occupied.get(group).map_or(0, |&it| it));
        occupied.fold(!0 >> (PAGE - pages), |all, one| all & one)
    }

    /// The nodes of a page that match if they have the right parts.
    #[inline(always)]
    fn eligible_on(self, page: usize) -> u64 {
        let slots = &self.scene.slots;
        match self.nodes {
            Nodes::Listed => slots.listed(page),
            Nodes::Live => slots.live[page],
            Nodes::Unpaused => slots.live[page] & !slots.paused[page],
            Nodes::Started { store } => {
                let newcomers = self.scene.behaviours.stores[store].newcomers.get(page);
                slots.live[page] & !slots.paused[page] & !newcomers.unwrap_or(&0)
            }
        }
    }

    #[inline]
    fn matches_on(self, page: usize) -> u64 {
        self.parts.iter().fold(self.eligible_on(page), |all, part| match part.wanted.filter {
            Filter::Required => all & part.nodes.on(page),
            Filter::Excluded => all & !part.nodes.on(page),
            Filter::Optional => all,
        })
    }

    #[inline]
    fn column(self, index: usize) -> RawColumn {
        self.columns[index].raw
    }
}

impl std::fmt::Debug for View<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("View").finish_non_exhaustive()
    }
}

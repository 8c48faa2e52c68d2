//! One node at a time of a bucket's chunk.

use std::any::TypeId;
use std::ops::Range;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::{Chunk, Mode, Part, RawColumn, Run, Subject, View};
use crate::id::{NodeId, NodeKind};
use crate::scene::columns::COLUMNS;
use crate::scene::prefetch::prefetch;
use crate::scene::{Inbox, NodeColumn, PAGE, Scene, Transform, ones};

/// A batch whose runs have fewer nodes than this on average is too scattered for the processor to
/// fetch ahead by itself.
const DENSE_RUN: usize = 12;
/// A run of up to this many nodes is listed with no loop.
const FEW: usize = 4;

/// Why a behaviour cannot have what it asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Refusal {
    Undeclared,
    ReadOnly,
    /// A cosmetic behaviour would change the simulation.
    Simulated,
}

/// Walks over a chunk, and lends the rows of the node that it is on.
///
/// It lists up to 64 nodes at a time as a *batch*, from however many pages. A type that has one or
/// two nodes on each page thus runs in as long a loop as one that has all.
///
/// The request's first part is the bucket's own type. [`next`](Self::next) hands those behaviours
/// out, each once, and no other method reaches them.
pub(crate) struct Row<'a> {
    view: View<'a>,
    /// Always one of the chunk's nodes.
    slot: u32,
    /// That node's bit in `changed`.
    bit: u64,
    /// The places of the batch that are still to come.
    left: Range<usize>,
    /// The batch's nodes and their behaviours.
    slots: [u32; PAGE + FEW],
    states: [*mut u8; PAGE + FEW],
    batch: &'a [Run],
    later_runs: &'a [Run],
    state_type: TypeId,
    columns: [RawColumn; COLUMNS.len()],
    /// For each column, the places of the batch that have been written.
    changed: [u64; COLUMNS.len()],
    written_columns: &'a AtomicU8,
    /// Whether the bucket's type is cosmetic and the batch's nodes are not.
    guards_simulation: bool,
}

impl<'a> Row<'a> {
    #[inline]
    pub(crate) fn new(Chunk { view, runs, written_columns, .. }: Chunk<'a>) -> Self {
        let own = &view.parts[0];
        assert!(own.wanted.mode == Mode::Exclusive && own.wanted.is_behaviour(own.wanted.id));
        let (columns, last_page) =
            (std::array::from_fn(|it| view.column(it)), runs[runs.len() - 1].page());
        assert!(columns.iter().all(|it: &RawColumn| it.read.is_null() || last_page < it.pages));
        Self {
            view,
            slot: (runs[0].page() * PAGE) as u32 + runs[0].nodes().trailing_zeros(),
            bit: 0,
            left: 0..0,
            slots: [0; _],
            states: [std::ptr::null_mut(); _],
            batch: &[],
            later_runs: runs,
            state_type: own.wanted.id,
            columns,
            changed: [0; COLUMNS.len()],
            written_columns,
            guards_simulation: false,
        }
    }

    /// Moves on to the next batch. False at the chunk's end.
    pub(crate) fn next_batch(&mut self) -> bool {
        self.mark_dirty();
        let (runs, own, slots) = (self.later_runs, &self.view.parts[0], &self.view.scene.slots);
        let is_guarded =
            |run: Run| own.is_cosmetic() && slots.kind_of(run.page()) == NodeKind::Simulated;
        let Some(guards) = runs.first().map(|&run| is_guarded(run)) else { return false };
        let (mut len, mut taken) = (0, 0);
        while let Some(&run) = runs.get(taken)
            && len + run.len() <= PAGE
            && is_guarded(run) == guards
        {
            self.list(own, run, len);
            (len, taken) = (len + run.len(), taken + 1);
        }
        ((self.batch, self.later_runs), self.left) = (runs.split_at(taken), 0..len);
        if taken * DENSE_RUN > len {
            self.prefetch_batch();
        }

        let transforms = index_of::<Transform>();
        let declared = self.view.column(transforms).write;
        self.columns[transforms].write = if guards { std::ptr::null_mut() } else { declared };
        self.guards_simulation = guards;
        true
    }

    /// Moves on to the batch's next node, and returns its behaviour.
    #[inline(always)]
    pub(crate) fn next<B: 'static>(&mut self) -> Option<&'a mut B> {
        let place = self.left.next().filter(|_| self.state_type == TypeId::of::<B>())? % PAGE;
        (self.slot, self.bit) = (self.slots[place], 1 << place);
        // SAFETY: it is this node's behaviour, in a store of `B` that is borrowed exclusively. The
        // node is this chunk's alone, and is not visited again.
        Some(unsafe { &mut *self.states[place].cast::<B>() })
    }

    #[inline]
    pub(crate) fn scene(&self) -> &'a Scene {
        self.view.scene
    }

    #[inline]
    pub(crate) fn slot(&self) -> u32 {
        self.slot
    }

    #[inline]
    pub(crate) fn id(&self) -> NodeId {
        self.view.scene.slots.id(self.slot)
    }

    #[inline]
    pub(crate) fn column<C: NodeColumn>(&self) -> Result<&C::Value, Refusal> {
        let values = self.columns[C::INDEX].read.cast::<C::Value>();
        if values.is_null() {
            return Err(Refusal::Undeclared);
        }
        // SAFETY: `new` checked the bounds, and no other chunk writes this node's row.
        Ok(unsafe { &*values.add(self.slot as usize) })
    }

    #[inline]
    pub(crate) fn column_mut<C: NodeColumn>(&mut self) -> Result<&mut C::Value, Refusal> {
        self.edit::<C>(|_| true)
    }

    /// As `column_mut`, but the node counts as changed only if `will_change` says so.
    #[inline]
    pub(crate) fn edit<C: NodeColumn>(
        &mut self,
        will_change: impl FnOnce(&C::Value) -> bool,
    ) -> Result<&mut C::Value, Refusal> {
        let values = self.columns[C::INDEX].write.cast::<C::Value>();
        if values.is_null() {
            return Err(self.refusal_of(C::INDEX));
        }
        // SAFETY: `new` checked the bounds, the column is borrowed exclusively, and no other chunk
        // uses this node's row.
        let value = unsafe { &mut *values.add(self.slot as usize) };
        self.changed[C::INDEX] |= if will_change(value) { self.bit } else { 0 };
        Ok(value)
    }

    #[inline]
    pub(crate) fn behaviour<B: 'static>(&self) -> Result<Option<&B>, Refusal> {
        // SAFETY: no other chunk writes this node's behaviours.
        Ok(self.store_of::<B>()?.state_of(self.slot).map(|state| unsafe { &*state }))
    }

    #[inline]
    pub(crate) fn behaviour_mut<B: 'static>(&mut self) -> Result<Option<&mut B>, Refusal> {
        let part = self.store_of::<B>()?;
        if part.wanted.mode == Mode::Shared {
            return Err(Refusal::ReadOnly);
        } else if self.guards_simulation && !part.is_cosmetic() {
            return Err(Refusal::Simulated);
        }
        // SAFETY: the store is borrowed exclusively, and no other chunk uses this node's behaviours.
        Ok(part.state_of(self.slot).map(|state| unsafe { &mut *state }))
    }

    #[inline]
    pub(crate) fn inbox<M: 'static>(&self) -> Result<Inbox<'a, M>, Refusal> {
        let is_it = |part: &&Part<'_>| {
            part.wanted.id == TypeId::of::<M>() && matches!(part.wanted.subject, Subject::Message)
        };
        let part = self.view.parts.iter().find(is_it).ok_or(Refusal::Undeclared)?;
        Ok(part.inbox(self.view.scene, self.slot))
    }

    #[inline]
    fn store_of<B: 'static>(&self) -> Result<&'a Part<'a>, Refusal> {
        let mut others = self.view.parts[1..].iter();
        others.find(|part| part.wanted.is_behaviour(TypeId::of::<B>())).ok_or(Refusal::Undeclared)
    }

    #[inline]
    fn refusal_of(&self, column: usize) -> Refusal {
        match self.view.column(column) {
            declared if declared.read.is_null() => Refusal::Undeclared,
            declared if declared.write.is_null() => Refusal::ReadOnly,
            _ => Refusal::Simulated,
        }
    }

    /// Puts a run's nodes in the batch, from the place `first`.
    #[inline(always)]
    fn list(&mut self, own: &Part<'_>, run: Run, first: usize) {
        let (states, present) = (&own.states[run.page()], own.nodes.on(run.page()));
        let first_slot = (run.page() * PAGE) as u32;
        assert!(run.nodes() & !present == 0);
        if run.nodes() == !0 {
            for place in 0..PAGE {
                (self.slots[place], self.states[place]) =
                    (first_slot + place as u32, states.at(place));
            }
            return;
        }
        // A type that is mixed with many others has a few nodes on each page. Listing a fixed number
        // needs no branch on how many, and the next run overwrites the excess.
        if run.nodes() == present && run.len() <= FEW {
            let mut rest = present;
            for index in 0..FEW {
                (self.slots[first + index], self.states[first + index]) =
                    (first_slot + rest.trailing_zeros(), states.at(index));
                rest &= rest.wrapping_sub(1);
            }
            return;
        }
        // A node that is not of the run is listed too, and then overwritten. That needs no branch.
        let (mut place, to_last) = (first, !0 >> run.nodes().leading_zeros());
        for (index, offset) in ones(present & to_last).enumerate() {
            (self.slots[place], self.states[place]) =
                (first_slot + offset as u32, states.at(index));
            place += (run.nodes() >> offset & 1) as usize;
        }
    }

    fn prefetch_batch(&self) {
        self.states[self.left.clone()].iter().for_each(|&state| prefetch(state));
        for column in ones(self.written_columns.load(Relaxed).into()) {
            self.slots[self.left.clone()].iter().for_each(|&it| self.columns[column].prefetch(it));
        }
    }

    /// Passes the batch's writes on to the columns' dirty bits.
    fn mark_dirty(&mut self) {
        for (index, (column, changed)) in self.columns.iter().zip(&mut self.changed).enumerate() {
            let mut places = std::mem::take(changed);
            if places != 0 && self.written_columns.load(Relaxed) >> index & 1 == 0 {
                self.written_columns.fetch_or(1 << index, Relaxed);
            }
            for &run in self.batch.iter().take(if places == 0 { 0 } else { PAGE }) {
                let all = !0 >> (PAGE - run.len());
                let nodes = match places & all {
                    0 => 0,
                    some if some == all => run.nodes(),
                    some => (ones(run.nodes()).enumerate())
                        .fold(0, |nodes, (place, offset)| nodes | (some >> place & 1) << offset),
                };
                if nodes != 0 {
                    column.mark_dirty(run, nodes);
                }
                places = places.unbounded_shr(run.len() as u32);
            }
        }
    }
}

fn index_of<C: NodeColumn>() -> usize {
    C::INDEX
}

impl Part<'_> {
    #[inline]
    fn is_cosmetic(&self) -> bool {
        matches!(self.wanted.subject, Subject::Behaviour { is_cosmetic: true, .. })
    }
}

/// What a behaviour wrote before it panicked counts as changed too.
impl Drop for Row<'_> {
    fn drop(&mut self) {
        self.mark_dirty();
    }
}

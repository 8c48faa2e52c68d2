//! One node at a time of a bucket's chunk.

use std::any::TypeId;

use super::{Chunk, Data, Part, RawColumn, Run, Subject, View};
use crate::id::{NodeId, NodeKind};
use crate::scene::columns::COLUMNS;
use crate::scene::{Inbox, NodeColumn, PAGE, Scene, Transform};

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
/// The request's first part is the bucket's own type. [`next`](Self::next) hands those behaviours
/// out, each once, and no other method reaches them.
pub(crate) struct Row<'a> {
    view: View<'a>,
    /// Always one of the chunk's nodes.
    slot: u32,
    run: Run,
    later_runs: std::slice::Iter<'a, Run>,
    /// The run's nodes that come after the stretch.
    rest: u64,
    /// The nodes that are left of the *stretch*: some whose behaviours are neighbours in the store.
    stretch: u64,
    /// The behaviour of the first of those.
    state: *mut u8,
    state_type: TypeId,
    columns: [RawColumn; COLUMNS.len()],
    /// For each column, the run's nodes that have been written.
    changed: [u64; COLUMNS.len()],
    /// Whether the bucket's type is cosmetic and the run's nodes are not.
    guards_simulation: bool,
}

impl<'a> Row<'a> {
    pub(crate) fn new(Chunk { view, runs, .. }: Chunk<'a>) -> Self {
        let own = &view.parts[0];
        assert!(matches!(own.data, Data::Exclusive(_)));
        let (columns, last_page) =
            (std::array::from_fn(|it| view.column(it)), runs[runs.len() - 1].page());
        assert!(columns.iter().all(|it: &RawColumn| it.read.is_null() || last_page < it.pages));
        let mut row = Self {
            view,
            slot: 0,
            run: runs[0],
            later_runs: runs[1..].iter(),
            rest: 0,
            stretch: 0,
            state: std::ptr::null_mut(),
            state_type: own.wanted.id,
            columns,
            changed: [0; COLUMNS.len()],
            guards_simulation: false,
        };
        row.enter(runs[0]);
        row
    }

    /// Moves on to the next stretch. False at the chunk's end.
    pub(crate) fn next_stretch(&mut self) -> bool {
        if self.rest == 0 {
            let Some(&run) = self.later_runs.next() else { return false };
            self.enter(run);
        }
        let (own, page) = (&self.view.parts[0], self.run.page());
        let present = own.nodes.on(page);
        assert!(self.rest & !present == 0);
        let before_first = (self.rest - 1) & !self.rest;
        let (earlier, skipped) = (present & before_first, present & !before_first & !self.rest);
        self.stretch = self.rest & skipped.wrapping_sub(1) & !skipped;
        self.rest ^= self.stretch;
        let index = if earlier == 0 { 0 } else { earlier.count_ones() as usize };
        self.state = own.states[page].at(index);
        true
    }

    /// Moves on to the stretch's next node, and returns its behaviour.
    #[inline(always)]
    pub(crate) fn next<B: 'static>(&mut self) -> Option<&'a mut B> {
        if self.stretch == 0 || self.state_type != TypeId::of::<B>() {
            return None;
        }
        self.slot = (self.run.page() * PAGE) as u32 + self.stretch.trailing_zeros();
        self.stretch &= self.stretch - 1;
        let state = self.state.cast::<B>();
        self.state = state.wrapping_add(1).cast();
        // SAFETY: it is this node's behaviour, in a store of `B` that is borrowed exclusively. The
        // node is this chunk's alone, and is not visited again.
        Some(unsafe { &mut *state })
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
        let values = self.columns[C::INDEX].write.cast::<C::Value>();
        if values.is_null() {
            return Err(self.refusal_of(C::INDEX));
        }
        self.changed[C::INDEX] |= 1 << (self.slot as usize % PAGE);
        // SAFETY: `new` checked the bounds, the column is borrowed exclusively, and no other chunk
        // uses this node's row.
        Ok(unsafe { &mut *values.add(self.slot as usize) })
    }

    #[inline]
    pub(crate) fn behaviour<B: 'static>(&self) -> Result<Option<&B>, Refusal> {
        // SAFETY: no other chunk writes this node's behaviours.
        Ok(self.store_of::<B>()?.state_of(self.slot).map(|state| unsafe { &*state }))
    }

    #[inline]
    pub(crate) fn behaviour_mut<B: 'static>(&mut self) -> Result<Option<&mut B>, Refusal> {
        let part = self.store_of::<B>()?;
        if part.wanted.mode == super::Mode::Shared {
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

    fn enter(&mut self, run: Run) {
        self.mark_dirty();
        (self.run, self.rest) = (run, run.nodes());
        self.slot = (run.page() * PAGE) as u32 + run.nodes().trailing_zeros();
        if self.view.parts[0].is_cosmetic() {
            self.guards_simulation =
                self.view.scene.slots.kind_of(run.page()) == NodeKind::Simulated;
            let transforms = index_of::<Transform>();
            let declared = self.view.column(transforms).write;
            self.columns[transforms].write =
                if self.guards_simulation { std::ptr::null_mut() } else { declared };
        }
    }

    fn mark_dirty(&mut self) {
        for (column, changed) in self.columns.iter().zip(&mut self.changed) {
            if *changed != 0 {
                column.mark_dirty(self.run, std::mem::take(changed));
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

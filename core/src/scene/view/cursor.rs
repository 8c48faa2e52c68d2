//! Typed pointers into columns and stores, for queries.
//!
//! Types and modes are checked once for a chunk, as the *rows* are found. Bounds are checked once
//! for a run, as its *cursor* is made. Nothing is left to check for a node.

use std::any::TypeId;
use std::marker::PhantomData;

use super::{Mode, RawColumn, Run, View};
use crate::scene::{AnyVec, NodeColumn, PAGE, ones};

/// One node of a run.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// Its bit on the page.
    offset: usize,
    /// How many of the run's nodes come before it.
    nth: usize,
}

impl Place {
    /// The node at `offset`, of a run that has all nodes of its page.
    #[inline(always)]
    pub(crate) fn on_full_page(offset: usize) -> Self {
        Self { offset, nth: offset }
    }
}

impl Run {
    #[inline]
    pub(crate) fn places(self) -> impl Iterator<Item = Place> {
        ones(self.nodes()).enumerate().map(|(nth, offset)| Place { offset, nth })
    }

    #[inline]
    pub(crate) fn slot_at(self, place: Place) -> u32 {
        (self.page() * PAGE + place.offset) as u32
    }

    /// All bits from its first node to its last.
    #[inline(always)]
    fn span(self) -> u64 {
        !0 << self.nodes().trailing_zeros() & !0 >> self.nodes().leading_zeros()
    }
}

/// A borrowed column of `T`.
pub struct ColumnRows<T>(RawColumn, PhantomData<*mut T>);

/// One page of a column.
pub struct ColumnCursor<T>(*mut T);

impl<T> ColumnRows<T> {
    #[inline]
    pub(crate) fn new<C: NodeColumn<Value = T>>(view: View<'_>) -> Self {
        Self(view.column(C::INDEX), PhantomData)
    }

    /// With [`Mode::Exclusive`], all of the run's nodes count as changed.
    #[inline(always)]
    pub(crate) fn cursor(&self, run: Run, mode: Mode) -> ColumnCursor<T> {
        assert!(run.page() < self.0.pages);
        if mode == Mode::Exclusive {
            self.0.mark_dirty(run, run.nodes());
        }
        ColumnCursor(self.0.read.cast::<T>().cast_mut().wrapping_add(run.page() * PAGE))
    }
}

impl<T> ColumnCursor<T> {
    /// A valid pointer, if `place` is of the cursor's run.
    #[inline(always)]
    pub(crate) fn at(&self, place: Place) -> *mut T {
        self.0.wrapping_add(place.offset)
    }
}

/// A borrowed store of `B`.
pub struct StoreRows<'a, B> {
    nodes: &'a [u64],
    pages: &'a [AnyVec],
    behaviour: PhantomData<*mut B>,
}

/// One page of a store.
pub struct StoreCursor<B> {
    states: *mut B,
    /// The page's nodes that have a behaviour.
    present: u64,
    /// The behaviour of the run's first node, if each of its nodes has one and those are neighbours.
    first: Option<*mut B>,
}

impl<'a, B: 'static> StoreRows<'a, B> {
    /// The request's part number `part`.
    #[inline]
    pub(crate) fn new(view: View<'a>, part: usize, mode: Mode) -> Self {
        let part = &view.parts[part];
        assert!(part.wanted.is_behaviour(TypeId::of::<B>()));
        assert!(mode == Mode::Shared || part.wanted.mode == mode);
        Self { nodes: &part.nodes.words, pages: part.states, behaviour: PhantomData }
    }

    /// For a run whose nodes all have the behaviour.
    #[inline(always)]
    pub(crate) fn required(&self, run: Run) -> StoreCursor<B> {
        let present = self.nodes[run.page()];
        assert!(run.nodes() & !present == 0);
        self.cursor(run, present | run.nodes())
    }

    #[inline(always)]
    pub(crate) fn optional(&self, run: Run) -> StoreCursor<B> {
        match self.nodes.get(run.page()) {
            Some(&present) => self.cursor(run, present),
            None => StoreCursor { states: std::ptr::null_mut(), present: 0, first: None },
        }
    }

    #[inline(always)]
    fn cursor(&self, run: Run, present: u64) -> StoreCursor<B> {
        let states = self.pages[run.page()].start().cast::<B>();
        // Most runs start their page's behaviours, and counting bits is not always one instruction.
        let first = (present & run.span() == run.nodes()).then(|| {
            match present & (run.nodes() - 1) & !run.nodes() {
                0 => states,
                earlier => states.wrapping_add(earlier.count_ones() as usize),
            }
        });
        StoreCursor { states, present, first }
    }
}

impl<B> StoreCursor<B> {
    /// A valid pointer, if `place` is of the cursor's run and its node has a behaviour.
    #[inline(always)]
    pub(crate) fn at(&self, place: Place) -> *mut B {
        match self.first {
            Some(first) => first.wrapping_add(place.nth),
            None if self.present == !0 => self.states.wrapping_add(place.offset),
            None => {
                let earlier = self.present & ((1 << place.offset) - 1);
                self.states.wrapping_add(earlier.count_ones() as usize)
            }
        }
    }

    #[inline(always)]
    pub(crate) fn find(&self, place: Place) -> Option<*mut B> {
        (self.present >> place.offset & 1 == 1).then(|| self.at(place))
    }
}

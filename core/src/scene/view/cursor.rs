//! Typed pointers to the rows of one run, for queries. All checks are made once for the run.

use super::{Data, Mode, Run, View};
use crate::scene::{IdOf, NodeColumn, PAGE, ones};

/// One node of a run.
#[derive(Clone, Copy, Debug)]
pub struct Place {
    /// Its bit on the page.
    offset: usize,
    /// How many of the run's nodes come before it.
    nth: usize,
    /// Whether the run is known to have no gaps. It is a constant wherever it is true.
    is_gapless: bool,
}

impl Run {
    #[inline]
    pub(crate) fn places(self) -> impl Iterator<Item = Place> {
        ones(self.nodes()).enumerate().map(|(nth, offset)| Place { offset, nth, is_gapless: false })
    }

    /// Calls `each` for every node. A run with no gaps gets a loop that the compiler can vectorise.
    #[inline(always)]
    pub(crate) fn for_each_place(self, mut each: impl FnMut(Place)) {
        if self.nodes() == self.span() {
            let first = self.nodes().trailing_zeros() as usize;
            for nth in 0..PAGE - first - self.nodes().leading_zeros() as usize {
                each(Place { offset: first + nth, nth, is_gapless: true });
            }
        } else {
            for place in self.places() {
                each(place);
            }
        }
    }

    #[inline]
    pub(crate) fn slot_at(self, place: Place) -> u32 {
        (self.page() * PAGE + place.offset) as u32
    }

    /// All bits from its first node to its last.
    #[inline]
    fn span(self) -> u64 {
        !0 << self.nodes().trailing_zeros() & !0 >> self.nodes().leading_zeros()
    }
}

/// One page of a column.
#[derive(Debug)]
pub struct ColumnCursor<T>(*mut T);

impl<T> ColumnCursor<T> {
    /// With [`Mode::Exclusive`], all of the run's nodes count as changed.
    #[inline]
    pub(crate) fn new<C: NodeColumn<Value = T>>(view: View<'_>, run: Run, mode: Mode) -> Self {
        let column = view.column(C::INDEX);
        assert!(run.page() < column.pages);
        if mode == Mode::Exclusive {
            column.mark_dirty(run, run.nodes());
        }
        Self(column.read.cast::<T>().cast_mut().wrapping_add(run.page() * PAGE))
    }

    /// A valid pointer, if `place` is of the cursor's run.
    #[inline(always)]
    pub(crate) fn at(&self, place: Place) -> *mut T {
        self.0.wrapping_add(place.offset)
    }
}

/// One page of a store.
#[derive(Debug)]
pub struct StoreCursor<B> {
    states: *mut B,
    /// The page's nodes that have a behaviour.
    present: u64,
    /// The behaviour of the run's first node.
    first: *mut B,
    /// Whether each of the run's nodes has a behaviour, and those are neighbours in the store.
    is_dense: bool,
}

impl<B: 'static> StoreCursor<B> {
    /// For a run whose nodes all have the behaviour, which is the request's part number `part`.
    #[inline]
    pub(crate) fn required(view: View<'_>, part: usize, run: Run, mode: Mode) -> Self {
        let cursor = Self::optional(view, part, run, mode);
        assert!(run.nodes() & !cursor.present == 0);
        cursor
    }

    #[inline]
    pub(crate) fn optional(view: View<'_>, part: usize, run: Run, mode: Mode) -> Self {
        let part = &view.parts[part];
        let present = part.nodes.on(run.page());
        let states = if present == 0 {
            std::ptr::null_mut()
        } else {
            assert!(mode == Mode::Shared || matches!(part.data, Data::Exclusive(_)));
            part.states_on(run.page()).as_ptr::<B>(&IdOf::new()).cast::<B>()
        };
        // Most runs start their page's behaviours, and counting bits is not always one instruction.
        let earlier = present & (run.nodes() - 1) & !run.nodes();
        let first =
            if earlier == 0 { states } else { states.wrapping_add(earlier.count_ones() as usize) };
        Self { states, present, first, is_dense: present & run.span() == run.nodes() }
    }

    /// A valid pointer, if the cursor is [required](Self::required) and `place` is of its run.
    #[inline(always)]
    pub(crate) fn at(&self, place: Place) -> *mut B {
        if place.is_gapless || self.is_dense {
            self.first.wrapping_add(place.nth)
        } else {
            self.states
                .wrapping_add((self.present & ((1 << place.offset) - 1)).count_ones() as usize)
        }
    }

    /// A valid pointer, if `place` is of the cursor's run and its node has a behaviour.
    #[inline(always)]
    pub(crate) fn find(&self, place: Place) -> Option<*mut B> {
        (self.present >> place.offset & 1 == 1)
            .then(|| self.at(Place { is_gapless: false, ..place }))
    }
}

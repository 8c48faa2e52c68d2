//! The list of work that idle threads can help with. `tests/loom.rs` checks this very file.
//!
//! The work borrows from its owner's stack, and the threads that help outlive it. So this module
//! erases a lifetime. That is sound because
//! [`WorkList::publish`] neither returns nor unwinds until the last helper has left.

#![allow(unsafe_code)]

use std::ptr;
use std::sync::PoisonError;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use crossbeam::utils::CachePadded;

use super::sync::{AtomicPtr, AtomicU64, AtomicUsize, Condvar, Mutex, spin_until};

/// What a helper calls. Its result is handed back by [`WorkList::help`].
pub(super) type Help<'a> = dyn Fn(Flag<'_>) -> bool + Sync + 'a;

pub(super) struct WorkList {
    /// A bit for each slot that has an owner. The bits past the last slot are always set.
    owned: CachePadded<AtomicU64>,
    /// A bit for each slot whose [`Flag`] is raised. Idle threads read only this.
    raised: CachePadded<AtomicU64>,
    slots: Box<[CachePadded<Slot>]>,
}

/// `state` is one of:
///
/// - `OPEN` plus a count of helpers: more may enter, and `help` is valid;
/// - a count alone: none may enter, and `help` is valid until the count is 0;
/// - `OWNER_ASLEEP` plus a count: the same, and the last helper to leave must wake the owner.
#[derive(Default)]
struct Slot {
    state: AtomicUsize,
    /// Points to a `&Help` on the owner's stack.
    help: AtomicPtr<()>,
    lock: Mutex<()>,
    emptied: Condvar,
}

const OPEN: usize = 1 << (usize::BITS - 1);
const OWNER_ASLEEP: usize = OPEN >> 1;

/// Tells idle threads whether one piece of work can use another of them.
#[derive(Clone, Copy)]
pub(super) struct Flag<'a> {
    list: &'a WorkList,
    index: u32,
}

impl WorkList {
    /// A list with room for `slots` pieces of work, which is 64 at most.
    pub(super) fn new(slots: u32) -> Self {
        Self {
            owned: AtomicU64::new(u64::MAX.unbounded_shl(slots)).into(),
            raised: AtomicU64::new(0).into(),
            slots: (0..slots).map(|_| CachePadded::default()).collect(),
        }
    }

    /// Lets other threads call `help` while `own_part` runs, and then waits for those calls to end.
    /// Returns false, having called neither, if the list is full.
    pub(super) fn publish(&self, help: &Help<'_>, own_part: impl FnOnce(Flag<'_>)) -> bool {
        let take_lowest = |owned: u64| Some(owned | owned.checked_add(1)?);
        // Acquire pairs with the Release with which the slot's last owner gave it up.
        let Ok(owned) = self.owned.fetch_update(Acquire, Relaxed, take_lowest) else {
            return false;
        };
        let flag = Flag { list: self, index: owned.trailing_ones() };
        let _withdraw = Withdraw(flag);
        flag.slot().help.store(ptr::from_ref::<&Help<'_>>(&help).cast_mut().cast(), Relaxed);
        // Release pairs with the Acquire in `Slot::enter`, and publishes all that `help` borrows.
        flag.slot().state.store(OPEN, Release);
        own_part(flag);
        true
    }

    /// Helps with the first work whose flag is raised. Returns `None` if there is none.
    pub(super) fn help(&self) -> Option<bool> {
        let mut raised = self.raised.load(Relaxed);
        while raised != 0 {
            let flag = Flag { list: self, index: raised.trailing_zeros() };
            if let Some(_inside) = flag.slot().enter() {
                // SAFETY: the slot was open, so `publish` has stored the address of its `help`
                // argument there. It keeps that and all it borrows alive until `_inside` drops.
                // The closure is `Sync`, and neither its argument nor its result can hold a borrow.
                let help = unsafe { *flag.slot().help.load(Relaxed).cast::<&Help<'_>>() };
                return Some(help(flag));
            }
            raised &= !flag.bit();
        }
        None
    }

    /// Whether any flag is raised. `Sleep` orders this against [`Flag::raise`] with its fences.
    pub(super) fn needs_help(&self) -> bool {
        self.raised.load(Relaxed) != 0
    }
}

impl Flag<'_> {
    /// Call this after adding work. Release pairs with the Acquire in [`lower`](Self::lower).
    pub(super) fn raise(self) {
        self.list.raised.fetch_or(self.bit(), AcqRel);
    }

    /// The caller must then look for work again, and raise the flag if there is any. Work that is
    /// added meanwhile is never missed: either its `raise` comes later and stands, or it came
    /// earlier and this acquires the work from it.
    pub(super) fn lower(self) {
        self.list.raised.fetch_and(!self.bit(), AcqRel);
    }

    fn bit(self) -> u64 {
        1 << self.index
    }

    fn slot(&self) -> &Slot {
        &self.list.slots[self.index as usize]
    }
}

impl Slot {
    fn enter(&self) -> Option<Inside<'_>> {
        let count_in = |state| (state & OPEN != 0).then_some(state + 1);
        // Acquire pairs with the Release with which `publish` opened the slot.
        self.state.fetch_update(Acquire, Relaxed, count_in).ok().map(|_| Inside(self))
    }

    /// Waits until the last helper has left a closed slot. It runs nothing else meanwhile.
    fn wait_until_empty(&self) {
        // Acquire pairs with the Release with which each helper leaves, and takes over its writes.
        let is_empty = || self.state.load(Acquire) & !OWNER_ASLEEP == 0;
        if !spin_until(is_empty) {
            let mut lock = self.lock.lock().unwrap_or_else(PoisonError::into_inner);
            self.state.fetch_or(OWNER_ASLEEP, Relaxed);
            while !is_empty() {
                lock = self.emptied.wait(lock).unwrap_or_else(PoisonError::into_inner);
            }
        }
    }
}

/// A helper's stay in a slot, which ends when this drops.
struct Inside<'a>(&'a Slot);

impl Drop for Inside<'_> {
    fn drop(&mut self) {
        // Release pairs with the Acquire in `wait_until_empty`.
        if self.0.state.fetch_sub(1, Release) == OWNER_ASLEEP + 1 {
            // The owner holds the lock from setting the bit until it waits, so it cannot miss this.
            drop(self.0.lock.lock());
            self.0.emptied.notify_one();
        }
    }
}

/// Takes work off the list when it drops, which it does in a panic too.
struct Withdraw<'a>(Flag<'a>);

impl Drop for Withdraw<'_> {
    fn drop(&mut self) {
        let flag = self.0;
        flag.slot().state.fetch_and(!OPEN, Relaxed);
        // Idle threads may sleep while the last helpers finish.
        flag.lower();
        flag.slot().wait_until_empty();
        // One of those helpers may have raised the flag again.
        flag.lower();
        // Release pairs with the Acquire with which `publish` takes the slot next.
        flag.list.owned.fetch_and(!flag.bit(), Release);
    }
}

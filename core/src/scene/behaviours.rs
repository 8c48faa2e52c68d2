//! One column for each behaviour type, paged like the node columns.
//!
//! A run of behaviour pages then matches a run of node pages, so a chunk can own both. Behaviours
//! also stay in slot order however nodes come and go.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::panic::Location;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use atomic_refcell::{AtomicRef, AtomicRefCell, AtomicRefMut};
use frameweave_jobs::Job;

use super::{PAGE, ones, page_and_bit};
use crate::schedule::{Resources, StateType, discard};

/// The behaviours of one type on one page of nodes.
pub(crate) struct Page<B> {
    /// One bit for each node that has the behaviour.
    pub(crate) nodes: u64,
    /// The nodes that got the behaviour during the running frame. It runs from the next one.
    pub(crate) newcomers: u64,
    /// One behaviour for each set bit of `nodes`, in order.
    pub(crate) states: Vec<B>,
}

impl<B> Page<B> {
    /// The slot of each behaviour in `states`, given that this is page `number`.
    pub(crate) fn slots(&self, number: usize) -> impl Iterator<Item = u32> + use<B> {
        ones(self.nodes).map(move |offset| (number * PAGE + offset) as u32)
    }

    fn index_of(&self, bit: u64) -> usize {
        (self.nodes & (bit - 1)).count_ones() as usize
    }
}

impl<B> Drop for Page<B> {
    fn drop(&mut self) {
        self.states.drain(..).for_each(discard);
    }
}

/// All behaviours of one type.
pub(crate) struct Pages<B> {
    pub(crate) pages: Vec<Page<B>>,
    with_newcomers: Vec<usize>,
}

impl<B> Pages<B> {
    pub(crate) fn get(&self, slot: u32) -> Option<&B> {
        self.locate(slot).map(|(page, index)| &self.pages[page].states[index])
    }

    pub(crate) fn get_mut(&mut self, slot: u32) -> Option<&mut B> {
        self.locate(slot).map(|(page, index)| &mut self.pages[page].states[index])
    }

    fn locate(&self, slot: u32) -> Option<(usize, usize)> {
        let (number, bit) = page_and_bit(slot);
        let page = self.pages.get(number).filter(|page| page.nodes & bit != 0)?;
        Some((number, page.index_of(bit)))
    }
}

/// What the scene does to a `Pages` without knowing its behaviour type.
trait AnyPages: Any + Send + Sync {
    fn nodes_in(&self, page: usize) -> u64;
    fn state_type(&self) -> StateType;
    fn remove(&mut self, slot: u32);
    fn start_newcomers(&mut self);
}

impl<B: Any + Send + Sync> AnyPages for Pages<B> {
    fn nodes_in(&self, page: usize) -> u64 {
        self.pages.get(page).map_or(0, |page| page.nodes)
    }

    fn state_type(&self) -> StateType {
        StateType::of::<B>()
    }

    fn remove(&mut self, slot: u32) {
        let (page, bit) = page_and_bit(slot);
        if let Some(page) = self.pages.get_mut(page).filter(|page| page.nodes & bit != 0) {
            page.nodes &= !bit;
            discard(page.states.remove(page.index_of(bit)));
        }
    }

    fn start_newcomers(&mut self) {
        self.with_newcomers.drain(..).for_each(|page| self.pages[page].newcomers = 0);
    }
}

/// The job that calls one method on all behaviours of one type, before the loop has given it a
/// place and a name.
pub(crate) struct Bucket {
    pub(crate) type_name: String,
    pub(crate) priority: i32,
    /// Set once the method turns out to be the trait's empty default, so that the job can be left
    /// out. It is read between frames.
    pub(crate) is_empty_default: Arc<AtomicBool>,
    pub(crate) into_job: Box<MakeJob>,
}

/// Makes a bucket's job, given its name.
type MakeJob = dyn FnOnce(&str) -> Job<Resources>;
type MakeBuckets = fn() -> [Bucket; 3];
/// Where a type was first given to a node, which is the place that Tracy shows for its buckets.
type Origin = &'static Location<'static>;

/// All of a scene's behaviours.
#[derive(Default)]
pub(crate) struct BehaviourStorage {
    /// In the order in which the types were first used.
    columns: Vec<(TypeId, AtomicRefCell<Box<dyn AnyPages>>)>,
    /// Each type's place in `columns`.
    places: BTreeMap<TypeId, usize>,
    /// The behaviour types that are new to this scene, and may have no jobs in the loop yet.
    pub(crate) unscheduled: Vec<(TypeId, MakeBuckets, Origin)>,
}

impl BehaviourStorage {
    pub(crate) fn insert<B: Any + Send + Sync>(
        &mut self,
        slot: u32,
        behaviour: B,
        buckets: MakeBuckets,
        origin: Origin,
    ) {
        if self.cell::<B>().is_none() {
            let empty = Pages::<B> { pages: Vec::new(), with_newcomers: Vec::new() };
            self.places.insert(TypeId::of::<B>(), self.columns.len());
            self.columns.push((TypeId::of::<B>(), AtomicRefCell::new(Box::new(empty))));
            self.unscheduled.push((TypeId::of::<B>(), buckets, origin));
        }
        let Pages { pages, with_newcomers } = self.get_mut().expect("the column was just made");
        let (number, bit) = page_and_bit(slot);
        let empty = || Page { nodes: 0, newcomers: 0, states: Vec::new() };
        pages.resize_with(pages.len().max(number + 1), empty);

        let page = &mut pages[number];
        if page.newcomers == 0 {
            with_newcomers.push(number);
        }
        page.newcomers |= bit;
        let index = page.index_of(bit);
        if page.nodes & bit == 0 {
            page.nodes |= bit;
            page.states.insert(index, behaviour);
        } else {
            discard(std::mem::replace(&mut page.states[index], behaviour));
        }
    }

    pub(crate) fn remove<B: Any + Send + Sync>(&mut self, slot: u32) {
        self.get_mut::<B>().into_iter().for_each(|pages| pages.remove(slot));
    }

    pub(crate) fn remove_all(&mut self, slot: u32) {
        self.columns.iter_mut().for_each(|(_, pages)| pages.get_mut().remove(slot));
    }

    pub(crate) fn start_newcomers(&mut self) {
        self.columns.iter_mut().for_each(|(_, pages)| pages.get_mut().start_newcomers());
    }

    /// The types of behaviour, in the order in which this scene first used them.
    pub(crate) fn type_ids(&self) -> impl Iterator<Item = TypeId> {
        self.columns.iter().map(|(id, _)| *id)
    }

    pub(crate) fn has_unscheduled(&self) -> bool {
        !self.unscheduled.is_empty()
    }

    /// Calls `each` for every type, in the order of first use, with a way to ask which nodes of a page
    /// have that type.
    pub(super) fn for_each_type(&self, mut each: impl FnMut(&(dyn Fn(usize) -> u64 + Sync))) {
        for (_, pages) in &self.columns {
            let pages = &**pages.borrow();
            each(&|page| pages.nodes_in(page));
        }
    }

    pub(crate) fn types(&self) -> impl Iterator<Item = StateType> {
        self.columns.iter().map(|(_, pages)| pages.borrow().state_type())
    }

    pub(crate) fn get_mut<B: Any + Send + Sync>(&mut self) -> Option<&mut Pages<B>> {
        let (_, pages) = &mut self.columns[*self.places.get(&TypeId::of::<B>())?];
        (&mut **pages.get_mut() as &mut dyn Any).downcast_mut()
    }

    pub(crate) fn borrow<B: Any + Send + Sync>(&self) -> Option<AtomicRef<'_, Pages<B>>> {
        let pages = self.cell::<B>()?.borrow();
        AtomicRef::filter_map(pages, |pages| (&**pages as &dyn Any).downcast_ref())
    }

    pub(crate) fn borrow_mut<B: Any + Send + Sync>(&self) -> Option<AtomicRefMut<'_, Pages<B>>> {
        let pages = self.cell::<B>()?.borrow_mut();
        AtomicRefMut::filter_map(pages, |pages| (&mut **pages as &mut dyn Any).downcast_mut())
    }

    fn cell<B: Any + Send + Sync>(&self) -> Option<&AtomicRefCell<Box<dyn AnyPages>>> {
        self.places.get(&TypeId::of::<B>()).map(|&place| &self.columns[place].1)
    }
}

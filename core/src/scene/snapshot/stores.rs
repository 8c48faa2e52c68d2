//! Copying and restoring the behaviours of simulated nodes.

use std::any::TypeId;
use std::collections::{BTreeMap, BTreeSet};
use std::mem::MaybeUninit;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use frameweave_jobs::Workers;

use super::{Saveable, SavedNodes, Values};
use crate::id::NodeKind;
use crate::scene::pages::pages_in;
use crate::scene::{
    AnyVec, BehaviourType, Change, IdOf, Moved, Origin, PAGE, Scene, Slots, Store, ValueType, ones,
};

/// All that is compiled for a type of behaviour in order to copy it.
pub(crate) struct StoreOps {
    pub(crate) name: String,
    behaviour_type: &'static BehaviourType,
    value_type: &'static ValueType,
    origin: Origin,
    copy: fn(&[&AnyVec]) -> Values,
    restore: fn(&Values, Range<usize>, &mut AnyVec),
}

impl StoreOps {
    #[track_caller]
    pub(crate) fn of<B: Saveable>(name: &str, behaviour_type: &'static BehaviourType) -> Self {
        Self {
            name: name.into(),
            behaviour_type,
            value_type: const { &ValueType::of::<B>() },
            origin: std::panic::Location::caller(),
            copy: |pages| {
                let mut all = Vec::<B>::with_capacity(pages.iter().map(|page| page.len()).sum());
                pages.iter().for_each(|page| all.extend_from_slice(page.as_slice(&IdOf::new())));
                Values::new(all)
            },
            restore: |values, range, page| {
                let saved = &values.as_slice::<B>()[range];
                let (over, further) = saved.split_at(saved.len().min(page.len()));
                page.remove(over.len()..page.len());
                page.as_mut_slice(&IdOf::new()).clone_from_slice(over);
                for behaviour in further {
                    page.push(Moved::new(behaviour.clone(), &mut MaybeUninit::uninit()));
                }
            },
        }
    }
}

/// The behaviours of one type.
#[derive(Clone)]
pub(crate) struct SavedStore {
    pub(super) ops: Arc<StoreOps>,
    /// The groups of 64 pages that have any, by number.
    pub(super) groups: BTreeMap<usize, Arc<SavedGroup>>,
}

pub(super) struct SavedGroup {
    /// For each page, the nodes that have the behaviour.
    pub(super) nodes: [u64; PAGE],
    pub(super) values: Values,
}

impl SavedNodes {
    fn store(&self, id: TypeId) -> Option<&SavedStore> {
        self.stores.iter().find(|store| store.ops.behaviour_type.id == id)
    }
}

impl Store {
    fn is_in_snapshots(&self) -> bool {
        self.is_simulated && !self.behaviour_type.is_cosmetic
    }

    /// The groups that may differ from `last`, which is what the store was last saved as.
    fn changed_groups(&self, last: Option<&SavedStore>, slots: &Slots) -> BTreeSet<usize> {
        let is_all_new = last.is_none() || self.was_lent.load(Relaxed);
        let occupied = pages_in(if is_all_new { &self.nodes.occupied } else { &[] });
        let pages = occupied.chain(self.unsaved.among(self.nodes.words.len()));
        let mut last = None;
        let groups = pages.filter_map(|page| Some(slots.simulated_number(page)? / PAGE));
        groups.filter(|&group| last.replace(group) != Some(group)).collect()
    }

    fn save_group(&self, group: usize, ops: &StoreOps, slots: &Slots) -> Option<SavedGroup> {
        let (states, mut nodes, mut pages) =
            (self.states.borrow(), [0; PAGE], Vec::with_capacity(PAGE));
        for (nodes, number) in nodes.iter_mut().zip(group * PAGE..) {
            if let Some(page) = slots.simulated_page(number).filter(|&it| self.nodes.on(it) != 0) {
                *nodes = self.nodes.on(page);
                pages.push(&states[page]);
            }
        }
        (!pages.is_empty()).then(|| SavedGroup { nodes, values: (ops.copy)(&pages) })
    }

    /// Calls `on_change` with each page whose nodes change, and with its nodes before and after.
    fn restore_group(
        &mut self,
        group: usize,
        saved: Option<(&SavedGroup, &StoreOps)>,
        slots: &Slots,
        mut on_change: impl FnMut(usize, u64, u64),
    ) {
        let mut first = 0;
        for (number, offset) in (group * PAGE..).zip(0..PAGE) {
            let Some(page) = slots.simulated_page(number) else { continue };
            let (old, new) = (self.nodes.on(page), saved.map_or(0, |(it, _)| it.nodes[offset]));
            if old | new == 0 {
                continue;
            }
            // The page counts as empty until it is whole, in case a `clone` panics.
            self.nodes.set_page(page, 0);
            self.len -= old.count_ones() as usize;
            let (states, count) = (self.states.get_mut(), new.count_ones() as usize);
            match saved {
                Some((group, ops)) => {
                    states.resize_with(states.len().max(page + 1), || AnyVec::new(ops.value_type));
                    self.newcomers.resize(states.len(), 0);
                    (ops.restore)(&group.values, first..first + count, &mut states[page]);
                }
                None => states[page].remove(0..old.count_ones() as usize),
            }
            self.nodes.set_page(page, new);
            (self.len, first) = (self.len + count, first + count);
            if old != new {
                on_change(page, old, new);
            }
        }
    }
}

impl Scene {
    /// The types of behaviour that a snapshot must hold.
    pub(crate) fn simulated_types(&self) -> impl Iterator<Item = &'static BehaviourType> {
        self.behaviours.stores.iter().filter(|it| it.is_in_snapshots()).map(|it| it.behaviour_type)
    }

    pub(super) fn save_stores<'a>(
        &self,
        last: Option<&SavedNodes>,
        ops_of: impl Fn(&BehaviourType) -> &'a Arc<StoreOps>,
        workers: Workers<'_>,
    ) -> Vec<SavedStore> {
        let (mut saved, mut due) = (Vec::new(), Vec::new());
        for store in self.behaviours.stores.iter().filter(|store| store.is_in_snapshots()) {
            let last = last.and_then(|last| last.store(store.behaviour_type.id));
            let changed = store.changed_groups(last, &self.slots);
            due.extend(changed.into_iter().map(|group| (saved.len(), store, group, None)));
            let groups = last.map(|last| last.groups.clone()).unwrap_or_default();
            saved.push(SavedStore { ops: ops_of(store.behaviour_type).clone(), groups });
        }
        workers.for_each(&mut due[..], 1, |_, due| {
            let (place, store, group, copy) = &mut due[0];
            *copy = store.save_group(*group, &saved[*place].ops, &self.slots).map(Arc::new);
        });
        for (place, _, group, copy) in due {
            let groups = &mut saved[place].groups;
            _ = match copy {
                Some(copy) => groups.insert(group, copy),
                None => groups.remove(&group),
            };
        }
        saved
    }

    pub(super) fn restore_stores(
        &mut self,
        last: Option<&SavedNodes>,
        saved: &SavedNodes,
        workers: Workers<'_>,
    ) {
        let were_simulated = Vec::from_iter(self.simulated_types().map(|it| it.id));
        self.restore_order_of_types(saved);
        self.behaviours.version += 1;
        let (slots, feeds) = (&self.slots, &self.feeds);
        let is_due = |store: &&mut Store| {
            store.is_in_snapshots() || were_simulated.contains(&store.behaviour_type.id)
        };
        let mut stores = Vec::from_iter(self.behaviours.stores.iter_mut().filter(is_due));
        // Each feed is of one type, so the order of the stores does not show in any.
        workers.for_each(&mut stores[..], 1, |_, stores| {
            let (id, store) = (stores[0].behaviour_type.id, &mut *stores[0]);
            let (last, saved) = (last.and_then(|last| last.store(id)), saved.store(id));
            let mut groups = store.changed_groups(last, slots);
            let [last_groups, saved_groups] = [last, saved].map(|it| it.map(|store| &store.groups));
            groups.extend(
                last_groups.into_iter().chain(saved_groups).flat_map(BTreeMap::keys).filter(
                    |&it| {
                        let [last, saved] =
                            [last_groups, saved_groups].map(|all| all.and_then(|all| all.get(it)));
                        last.map(Arc::as_ptr) != saved.map(Arc::as_ptr)
                    },
                ),
            );
            let is_heard = feeds.has_any_for(id);
            let report = |page: usize, old: u64, new: u64| {
                for offset in ones(if is_heard { old ^ new } else { 0 }) {
                    let change =
                        if new >> offset & 1 == 1 { Change::Added } else { Change::Removed };
                    feeds.report(Some(id), change(slots.id((page * PAGE + offset) as u32)));
                }
            };
            for group in groups {
                let saved = saved.and_then(|it| Some((&**it.groups.get(&group)?, &*it.ops)));
                store.restore_group(group, saved, slots, report);
            }
        });
    }

    /// The order in which types were first used is the order of their buckets. A type that was first
    /// used after the snapshot counts as unused again.
    fn restore_order_of_types(&mut self, saved: &SavedNodes) {
        let types = self.simulated_types().zip(&saved.stores);
        let in_order =
            types.take_while(|(now, saved)| now.id == saved.ops.behaviour_type.id).count();
        let stores = self.behaviours.stores.iter_mut().filter(|store| store.is_in_snapshots());
        stores.skip(in_order).for_each(|store| store.is_simulated = false);
        for SavedStore { ops, .. } in &saved.stores[in_order..] {
            self.behaviours.store_for(ops.behaviour_type, NodeKind::Simulated, ops.origin);
        }
    }
}

//! One delivery's messages, grouped by node with a parallel stable sort.

use frameweave_jobs::{Sorter, Workers};

use crate::id::NodeId;
use crate::scene::pages::NodeSet;
use crate::scene::{PAGE, Slots, page_and_bit};

const MESSAGES_PER_CHUNK: usize = 2048;
/// A group is the 64 pages of one word of `NodeSet::occupied`.
const GROUPS_PER_CHUNK: usize = 4;

/// Sorts after every slot.
const NO_SLOT: u32 = u32::MAX;

#[derive(Default)]
pub(crate) struct InboxIndex {
    /// The nodes that have messages.
    pub(super) nodes: NodeSet,
    /// Each message's slot.
    slots: Vec<u32>,
    sorter: Sorter,
    /// For each page that has messages, where they start and end in the sorted order.
    spans: Vec<[u32; 2]>,
}

impl InboxIndex {
    pub(super) fn rebuild(&mut self, targets: &[NodeId], scene: &Slots, workers: Workers<'_>) {
        self.slots.resize(targets.len(), NO_SLOT);
        let pairs = (&mut self.slots[..], targets);
        workers.for_each(pairs, MESSAGES_PER_CHUNK, |_, (slots, targets)| {
            for (slot, &target) in slots.iter_mut().zip(targets) {
                *slot = scene.find_living(target).unwrap_or(NO_SLOT);
            }
        });
        let slots = &self.slots[..];
        let order = self.sorter.sort_by_key(workers, slots.len(), |message| slots[message]);

        let pages = scene.live.len().next_multiple_of(PAGE);
        self.nodes.resize(pages);
        self.spans.resize(pages, [0; 2]);
        let NodeSet { words, occupied } = &mut self.nodes;
        let groups = (
            &mut occupied[..],
            words.as_chunks_mut::<PAGE>().0,
            self.spans.as_chunks_mut::<PAGE>().0,
        );
        workers.for_each(groups, GROUPS_PER_CHUNK, |first_group, (occupied, words, spans)| {
            let (words, spans) = (words.as_flattened_mut(), spans.as_flattened_mut());
            occupied.fill(0);
            words.fill(0);
            let first_slot = (first_group * PAGE * PAGE) as u32;
            let start = order.partition_point(|&message| slots[message as usize] < first_slot);
            for (place, &message) in (start as u32..).zip(&order[start..]) {
                let (page, bit) = page_and_bit(slots[message as usize] - first_slot);
                let Some(word) = words.get_mut(page) else { break };
                spans[page] = [if *word == 0 { place } else { spans[page][0] }, place + 1];
                *word |= bit;
                occupied[page / PAGE] |= 1 << (page % PAGE);
            }
        });
    }

    /// The numbers of the messages for a slot, in serial order.
    #[inline]
    pub(super) fn messages_for(&self, slot: u32) -> &[u32] {
        if !self.nodes.contains(slot) {
            return &[];
        }
        let [start, end] = self.spans[page_and_bit(slot).0];
        let of_page = &self.sorter.order()[start as usize..end as usize];
        let slot_of = |&message: &u32| self.slots[message as usize];
        let from_slot = &of_page[of_page.partition_point(|it| slot_of(it) < slot)..];
        &from_slot[..from_slot.partition_point(|it| slot_of(it) == slot)]
    }
}

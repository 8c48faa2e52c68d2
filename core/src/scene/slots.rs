//! Generational ids over reusable slots.

use super::NONE;
use super::pages::{PAGE, Renumbering, UnsavedPages, page_and_bit};
use super::prefetch::prefetch_row;
use crate::error::{Error, Result};
use crate::id::{AppTag, NodeId, NodeIndex, NodeKind, SceneId, UNUSED};

/// Hands out the slots of a scene's nodes. A slot is live, then despawned but still readable until
/// the frame ends, then free.
///
/// A page holds nodes of one kind. So simulated nodes have the same ids, order and neighbours on
/// their pages, however many cosmetic pages lie between.
///
/// A page with no nodes can be *absent*: it then has indices and generations, but no slots. See
/// `compaction.rs`.
#[derive(Debug, Default)]
pub(crate) struct Slots {
    pub(super) scene: SceneId,
    pub(super) app: AppTag,
    /// The index of each page's first slot.
    pub(crate) first_indices: Vec<NodeIndex>,
    /// The same, with the absent pages in their places.
    all_pages: Vec<NodeIndex>,
    /// Rises whenever the slots are renumbered.
    pub(crate) renumberings: u64,
    /// One bit for each slot, in a word for each page. `paused` has the same layout.
    pub(crate) live: Vec<u64>,
    pub(crate) paused: Vec<u64>,
    /// By [`NodeKind`].
    pools: [Pool; 2],
    /// How many simulated slots at the end of the free list are only lent. See
    /// `Scene::lend_despawned`.
    pub(super) lent: usize,
    /// Whether a fixed step is running. Lists of nodes then leave the cosmetic ones out.
    pub(crate) in_step: bool,
    /// Rises whenever `live` or `paused` changes.
    pub(super) version: u64,
    pub(super) unsaved: UnsavedPages,
}

/// The slots of one kind of node.
#[derive(Debug, Default)]
struct Pool {
    /// The page that holds each 64 indices, or `NONE` if it is absent.
    pages: Vec<u32>,
    /// By index.
    generations: Vec<u32>,
    /// How many indices have been handed out. After a restore, there may be pages beyond them.
    used: usize,
    live_count: usize,
    despawned: Vec<u32>,
    /// The indices that the next spawns take, last first.
    free: Vec<u32>,
}

impl Slots {
    /// The page of the next free slot must not be absent.
    pub(super) fn allocate(&mut self, kind: NodeKind, limit: usize) -> Option<u32> {
        let slot = match self.pools[kind as usize].free.pop() {
            Some(index) => self.slot_of(NodeIndex(index))?,
            None => self.add_slot(kind, limit)?,
        };
        let (page, bit) = page_and_bit(slot);
        self.live[page] |= bit;
        self.set_paused(slot, false);
        self.pools[kind as usize].live_count += 1;
        Some(slot)
    }

    fn add_slot(&mut self, kind: NodeKind, limit: usize) -> Option<u32> {
        if self.used(kind) == self.page_count(kind) * PAGE {
            if self.all_pages.len() * PAGE >= limit {
                return None;
            }
            self.add_page(kind);
        }
        let Pool { generations, used, .. } = &mut self.pools[kind as usize];
        let index = NodeIndex::new(kind, *used);
        generations[*used] = 0;
        *used += 1;
        self.slot_of(index)
    }

    pub(super) fn add_page(&mut self, kind: NodeKind) {
        let pool = &mut self.pools[kind as usize];
        let first = NodeIndex::new(kind, pool.pages.len() * PAGE);
        pool.pages.push(self.live.len() as u32);
        pool.generations.extend([UNUSED; PAGE]);
        self.first_indices.push(first);
        self.all_pages.push(first);
        self.live.push(0);
        self.paused.push(0);
    }

    /// The number of pages of a kind, with the absent ones.
    pub(super) fn page_count(&self, kind: NodeKind) -> usize {
        self.pools[kind as usize].pages.len()
    }

    pub(crate) fn used(&self, kind: NodeKind) -> usize {
        self.pools[kind as usize].used
    }

    /// The slots' page for a page of simulated indices, unless it is absent.
    pub(super) fn simulated_page(&self, number: usize) -> Option<usize> {
        let page = self.pools[NodeKind::Simulated as usize].pages.get(number);
        page.filter(|&&page| page != NONE).map(|&page| page as usize)
    }

    pub(super) fn simulated_generations(&self, number: usize) -> &[u32; PAGE] {
        &self.pools[NodeKind::Simulated as usize].generations.as_chunks().0[number]
    }

    pub(super) fn restore_generations(&mut self, number: usize, saved: &[u32; PAGE]) {
        self.pools[NodeKind::Simulated as usize].generations.as_chunks_mut().0[number] = *saved;
    }

    pub(super) fn restore_free_list(&mut self, used: usize, free: &[u32]) {
        let pool = &mut self.pools[NodeKind::Simulated as usize];
        pool.used = used;
        free.clone_into(&mut pool.free);
        self.version += 1;
    }

    /// Makes a simulated slot live, for a restore.
    pub(super) fn revive(&mut self, slot: u32) {
        let (page, bit) = page_and_bit(slot);
        self.live[page] |= bit;
        self.pools[NodeKind::Simulated as usize].live_count += 1;
    }

    pub(super) fn set_paused(&mut self, slot: u32, paused: bool) {
        let (page, bit) = page_and_bit(slot);
        self.paused[page] = if paused { self.paused[page] | bit } else { self.paused[page] & !bit };
        self.version += 1;
        self.unsaved.mark(page);
    }

    pub(super) fn despawn(&mut self, slot: u32) {
        let (page, bit) = page_and_bit(slot);
        self.live[page] &= !bit;
        self.version += 1;
        self.unsaved.mark(page);
        let pool = &mut self.pools[self.kind_of(page) as usize];
        pool.live_count -= 1;
        pool.despawned.push(slot);
    }

    /// Takes the latest despawned slot of `kind`, for the caller to free or lend.
    pub(super) fn pop_despawned(&mut self, kind: NodeKind) -> Option<u32> {
        self.pools[kind as usize].despawned.pop()
    }

    /// Returns false if the slot has run out of generations. It is then retired, so that ids never
    /// repeat.
    pub(super) fn free(&mut self, slot: u32) -> bool {
        let index = self.index_of(slot);
        let Pool { generations, free, .. } = &mut self.pools[index.kind() as usize];
        generations[index.number()] += 1;
        let is_free = generations[index.number()] != UNUSED;
        free.extend(is_free.then_some(index.0));
        is_free
    }

    /// Frees a despawned simulated slot in a way that can be undone. False if it was retired
    /// instead.
    pub(super) fn lend(&mut self, slot: u32) -> bool {
        let is_lent = self.free(slot);
        self.lent += usize::from(is_lent);
        is_lent
    }

    /// Makes the lent slots that no spawn has taken despawned and readable again. They are the
    /// next to be freed, in the same order as before.
    pub(crate) fn take_back_lent(&mut self) {
        let Pool { pages, generations, free, despawned, .. } =
            &mut self.pools[NodeKind::Simulated as usize];
        let first = free.len() - std::mem::take(&mut self.lent);
        for index in free.drain(first..).rev().map(|index| index as usize) {
            let slot = pages[index / PAGE] as usize * PAGE + index % PAGE;
            generations[index] -= 1;
            despawned.push(slot as u32);
        }
    }

    #[inline]
    pub(crate) fn id(&self, slot: u32) -> NodeId {
        let index = self.index_of(slot);
        let generation = self.pools[index.kind() as usize].generations[index.number()];
        NodeId { index, generation, scene: self.scene, app: self.app }
    }

    #[inline]
    pub(super) fn prefetch(&self, index: NodeIndex) {
        prefetch_row(&self.pools[index.kind() as usize].generations, index.number() as u32);
    }

    #[inline]
    pub(crate) fn index_of(&self, slot: u32) -> NodeIndex {
        NodeIndex(self.first_indices[slot as usize / PAGE].0 + slot % PAGE as u32)
    }

    #[inline]
    pub(crate) fn slot_of(&self, index: NodeIndex) -> Option<u32> {
        let &page = self.pools[index.kind() as usize].pages.get(index.number() / PAGE)?;
        (page != NONE).then(|| page * PAGE as u32 + index.0 % PAGE as u32)
    }

    #[inline]
    pub(crate) fn kind_of(&self, page: usize) -> NodeKind {
        self.first_indices[page].kind()
    }

    /// The slot of a live node, or of one despawned in this frame.
    #[inline]
    pub(crate) fn find(&self, node: NodeId) -> Option<u32> {
        let generation =
            self.pools[node.index.kind() as usize].generations.get(node.index.number());
        let is_ours = node.scene == self.scene && node.app.is(self.app);
        self.slot_of(node.index).filter(|_| is_ours && generation == Some(&node.generation))
    }

    /// The slot of a node that has not been despawned.
    #[inline]
    pub(crate) fn find_living(&self, node: NodeId) -> Option<u32> {
        self.find(node).filter(|&slot| self.is_live(slot))
    }

    #[inline]
    pub(crate) fn is_live(&self, slot: u32) -> bool {
        let (page, bit) = page_and_bit(slot);
        self.live[page] & bit != 0
    }

    /// As [`find`](Self::find), with an error for a node that is gone.
    #[inline]
    pub(crate) fn readable(&self, node: NodeId) -> Result<u32> {
        self.find(node).map_or_else(|| Err(Error::StaleNode { node }), Ok)
    }

    /// As [`find_living`](Self::find_living), with an error for a node that is gone.
    pub(crate) fn living(&self, node: NodeId) -> Result<u32> {
        self.find_living(node).map_or_else(|| Err(Error::StaleNode { node }), Ok)
    }

    /// The nodes of a page that belong in a list: the live ones, but in a fixed step no cosmetic
    /// ones.
    #[inline]
    pub(crate) fn listed(&self, page: usize) -> u64 {
        if self.in_step && self.kind_of(page) == NodeKind::Cosmetic { 0 } else { self.live[page] }
    }

    #[inline]
    pub(crate) fn is_listed(&self, slot: u32) -> bool {
        let (page, bit) = page_and_bit(slot);
        self.listed(page) & bit != 0
    }

    pub(super) fn listed_count(&self) -> usize {
        let [simulated, cosmetic] = &self.pools;
        simulated.live_count + if self.in_step { 0 } else { cosmetic.live_count }
    }

    /// Pairs each value with its slot's id, and leaves out those of nodes that are not
    /// [listed](Self::listed).
    pub(crate) fn listed_among<T>(
        &self,
        slots: impl Iterator<Item = u32>,
        values: impl Iterator<Item = T>,
    ) -> impl Iterator<Item = (NodeId, T)> {
        let listed = slots.zip(values).filter(|&(slot, _)| self.is_listed(slot));
        listed.map(|(slot, value)| (self.id(slot), value))
    }

    /// The first index of each page, whether or not it is absent.
    pub(super) fn all_pages(&self) -> &[NodeIndex] {
        &self.all_pages
    }

    /// The generations of the page that starts at `first`, as far as they have been handed out.
    pub(super) fn generations_of(&self, first: NodeIndex) -> &[u32] {
        let Pool { generations, used, .. } = &self.pools[first.kind() as usize];
        generations.get(first.number()..(first.number() + PAGE).min(*used)).unwrap_or_default()
    }

    pub(super) fn free_list(&self, kind: NodeKind) -> &[u32] {
        &self.pools[kind as usize].free
    }

    pub(super) fn live_count(&self) -> usize {
        self.pools.iter().map(|pool| pool.live_count).sum()
    }

    /// Whether some nodes are despawned but not yet freed.
    pub(crate) fn has_despawned(&self) -> bool {
        self.lent > 0 || self.pools.iter().any(|pool| !pool.despawned.is_empty())
    }

    /// The indices that the next spawns take, in order, as far as there are pages for them.
    pub(super) fn next_indices(&self, kind: NodeKind) -> impl Iterator<Item = NodeIndex> {
        let Pool { free, used, generations, .. } = &self.pools[kind as usize];
        let new = (*used..generations.len()).map(move |number| NodeIndex::new(kind, number));
        free.iter().rev().map(|&index| NodeIndex(index)).chain(new)
    }

    pub(super) fn is_next_page_absent(&self, kind: NodeKind) -> bool {
        self.next_indices(kind).next().is_some_and(|index| self.slot_of(index).is_none())
    }

    /// Gives slots to the pages that `is_wanted` accepts by their first index, and to no others.
    pub(super) fn renumber(&mut self, is_wanted: impl Fn(NodeIndex) -> bool) -> Renumbering {
        let mut new_numbers = vec![NONE; self.live.len()];
        self.first_indices.clear();
        for &first in &self.all_pages {
            let pages = &mut self.pools[first.kind() as usize].pages;
            let is_kept = is_wanted(first);
            let new = if is_kept { self.first_indices.len() as u32 } else { NONE };
            let old = std::mem::replace(&mut pages[first.number() / PAGE], new);
            new_numbers.get_mut(old as usize).into_iter().for_each(|number| *number = new);
            self.first_indices.extend(is_kept.then_some(first));
        }
        let pages = Renumbering { new_numbers, count: self.first_indices.len() };
        pages.move_pages(&mut self.live, || 0);
        pages.move_pages(&mut self.paused, || 0);
        for Pool { despawned, .. } in &mut self.pools {
            *despawned = despawned.iter().map(|&slot| pages.slot(slot)).collect();
        }
        self.version += 1;
        self.renumberings += 1;
        pages
    }
}

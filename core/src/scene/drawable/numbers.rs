//! The four numbers that each node gives its material.
//!
//! They are no column, since few nodes have any: a page gets its memory when one of them is first
//! set. They count as a part of the shape column, so whoever may change a node's shape may change its
//! numbers, and marks its shape as changed.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use frameweave_jobs::Workers;
use glam::Vec4;

use crate::scene::hash::words::{float_bits, hash_rows};
use crate::scene::pages::Renumbering;
use crate::scene::{PAGE, Slots, ones, sum_pages};

/// Chunks share a page, so the values are atomic. `Relaxed` is enough, since each node has one writer
/// in a pass, and the end of the pass orders that before any reader.
type Page = [[AtomicU32; 4]; PAGE];

#[derive(Default)]
pub(crate) struct Numbers(Vec<OnceLock<Box<Page>>>);

impl Numbers {
    #[inline]
    pub(crate) fn get(&self, slot: usize) -> Vec4 {
        let of_page =
            |page: &Page| page[slot % PAGE].each_ref().map(|it| f32::from_bits(it.load(Relaxed)));
        self.0[slot / PAGE].get().map_or(Vec4::ZERO, |page| of_page(page).into())
    }

    /// Whether a node has exactly these, bit for bit.
    #[inline]
    pub(crate) fn are(&self, slot: usize, numbers: Vec4) -> bool {
        self.get(slot).to_array().map(f32::to_bits) == numbers.to_array().map(f32::to_bits)
    }

    #[inline]
    pub(crate) fn set(&self, slot: usize, numbers: Vec4) {
        if !self.are(slot, numbers) {
            let page = self.0[slot / PAGE]
                .get_or_init(|| Box::new(std::array::from_fn(|_| Default::default())));
            page[slot % PAGE]
                .iter()
                .zip(numbers.to_array())
                .for_each(|(it, value)| it.store(value.to_bits(), Relaxed));
        }
    }

    /// The live nodes whose numbers are not all 0.
    pub(in crate::scene) fn set_slots(&self, slots: &Slots) -> impl Iterator<Item = usize> {
        let pages = (0..self.0.len()).filter(|&page| self.0[page].get().is_some());
        pages
            .flat_map(|page| ones(self.set_on(page, slots)).map(move |offset| page * PAGE + offset))
    }

    /// It is 0 if no node has any.
    pub(in crate::scene) fn hash(&self, slots: &Slots, workers: Workers<'_>) -> u64 {
        sum_pages(workers, self.0.len(), |page| match self.set_on(page, slots) {
            0 => 0,
            set => hash_rows(page, set, |offset| {
                self.get(page * PAGE + offset).to_array().map(float_bits)
            }),
        })
    }

    pub(in crate::scene) fn add_page(&mut self) {
        self.0.push(OnceLock::new());
    }

    pub(in crate::scene) fn renumber(&mut self, pages: &Renumbering) {
        pages.move_pages(&mut self.0, OnceLock::new);
    }

    fn set_on(&self, page: usize, slots: &Slots) -> u64 {
        let live = self.0[page].get().map_or(0, |_| slots.live[page]);
        ones(live).fold(0, |set, it| set | u64::from(!self.are(page * PAGE + it, Vec4::ZERO)) << it)
    }
}

impl crate::scene::Scene {
    pub(in crate::scene) fn set_numbers(&mut self, slot: u32, numbers: Vec4) {
        if !self.numbers.are(slot as usize, numbers) {
            self.numbers.set(slot as usize, numbers);
            self.columns.shapes.get_mut().edit(slot);
        }
    }
}

//! Drawing nodes between their last two fixed steps.
//!
//! The blended matrices are kept apart from the true ones, so the simulation never sees them and
//! does not depend on the frame rate. A scene that interpolates nothing pays nothing.

use frameweave_jobs::Workers;
use glam::{Affine3A, Vec3};

use super::hash::sum_pages;
use super::hash::words::{Words, hash_rows};
use super::pages::Renumbering;
use super::transform::{Transform, WorldMatrix};
use super::{PAGE, Scene, ones, page_and_bit};
use crate::error::Result;
use crate::id::NodeId;

/// The state of a scene's interpolation. In each `Vec<u64>`, a word has one bit for each node of a
/// page.
#[derive(Default)]
pub(crate) struct Interpolation {
    in_use: bool,
    /// Whether `drawn` has been filled. A node may be made interpolated after the transform update.
    is_ready: bool,
    /// How far the last frame was from one fixed step to the next, from 0 to 1.
    pub(crate) fraction: f32,
    wanted: Vec<u64>,
    /// The nodes whose `previous` is valid, since they were not spawned or teleported after the
    /// last step began.
    blended: Vec<u64>,
    /// Only a page that has had an interpolated node has these.
    previous: Vec<Option<Box<[Transform; PAGE]>>>,
    drawn: Vec<WorldMatrix>,
    /// The nodes whose `drawn` is out of date. After `interpolate`, the nodes whose movement has
    /// yet to be passed on to the visit.
    pub(crate) dirty: Vec<u64>,
}

impl Interpolation {
    pub(super) fn set(&mut self, slot: u32, wanted: bool) {
        self.in_use |= wanted;
        if self.in_use {
            let (page, bit) = page_and_bit(slot);
            self.cover(page + 1);
            self.wanted[page] =
                if wanted { self.wanted[page] | bit } else { self.wanted[page] & !bit };
            if wanted {
                self.previous[page].get_or_insert_with(|| Box::new([Transform::IDENTITY; PAGE]));
            }
            self.snap(slot);
        }
    }

    pub(super) fn wanted_on(&self, page: usize) -> u64 {
        self.wanted.get(page).copied().unwrap_or(0)
    }

    /// Gives a page its saved flags. Its nodes have jumped, and so are drawn where they are.
    pub(super) fn restore_page(&mut self, page: usize, wanted: u64) {
        for offset in ones(wanted ^ self.wanted_on(page)) {
            self.set((page * PAGE + offset) as u32, wanted >> offset & 1 == 1);
        }
        if let Some(blended) = self.blended.get_mut(page) {
            self.dirty[page] |= std::mem::take(blended);
        }
    }

    pub(super) fn is_wanted(&self, slot: u32) -> bool {
        let (page, bit) = page_and_bit(slot);
        self.wanted.get(page).is_some_and(|wanted| wanted & bit != 0)
    }

    /// Readies the slot of a new node, which must not show where the slot's last node was.
    pub(super) fn reset(&mut self, slot: u32) {
        self.set(slot, false);
        if let Some(drawn) = self.drawn.get_mut(slot as usize) {
            *drawn = WorldMatrix::default();
        }
    }

    /// Draws the node where it is, until the next step begins.
    pub(crate) fn snap(&mut self, slot: u32) {
        let (page, bit) = page_and_bit(slot);
        if page < self.blended.len() {
            self.blended[page] &= !bit;
            self.dirty[page] |= bit;
        }
    }

    pub(super) fn note_moved(&mut self, moved: &[u64]) {
        self.dirty.iter_mut().zip(moved).for_each(|(dirty, moved)| *dirty |= moved);
    }

    pub(super) fn renumber(&mut self, pages: &Renumbering) {
        pages.move_pages(&mut self.wanted, || 0);
        pages.move_pages(&mut self.blended, || 0);
        pages.move_pages(&mut self.previous, || None);
        pages.move_rows(&mut self.drawn, WorldMatrix::default());
        pages.move_pages(&mut self.dirty, || !0);
    }

    fn cover(&mut self, pages: usize) {
        if pages <= self.wanted.len() {
            return;
        }
        self.wanted.resize(pages, 0);
        self.blended.resize(pages, 0);
        self.previous.resize(pages, None);
        self.drawn.resize(pages * PAGE, WorldMatrix::default());
        self.dirty.resize(pages, !0);
    }
}

impl Scene {
    /// Where a node is drawn, as of `PostLateUpdate/transforms`. It differs from
    /// [`world`](Self::world) if the node or an ancestor is [interpolated](crate::NodeEdit::interpolated).
    ///
    /// It depends on the frame rate, so use it for the view, such as a camera that follows a node,
    /// and never for the simulation.
    pub fn drawn_world(&self, node: NodeId) -> Result<Affine3A> {
        Ok(self.drawn_worlds()[self.slots.readable(node)? as usize].unpack())
    }

    /// The world matrices to draw with: the blended ones if the scene has them, else the true ones.
    pub(crate) fn drawn_worlds(&self) -> &[WorldMatrix] {
        let drawn = &self.interpolation.drawn;
        if self.interpolation.is_ready { drawn } else { &self.worlds }
    }

    /// Which nodes are interpolated, and from where.
    pub(crate) fn hash_interpolation(&self, workers: Workers<'_>) -> u64 {
        let Interpolation { wanted, blended, previous, fraction, .. } = &self.interpolation;
        sum_pages(workers, wanted.len(), |page| {
            let live = self.slots.live[page];
            let hash = |all: &[Transform; PAGE]| {
                hash_rows(page, blended[page] & live, |it| all[it].words())
            };
            let from = previous[page].as_deref().map_or(0, hash);
            let fraction = if blended[page] & live == 0 { 0 } else { fraction.to_bits() };
            from.wrapping_add(hash_rows(page, wanted[page] & live, |_| fraction))
        })
    }

    pub(crate) fn remember_transforms(&mut self, workers: Workers<'_>) {
        self.for_each_blended(|batch| batch.set_blended(false));
        let Interpolation { wanted, blended, previous, .. } = &mut self.interpolation;
        let transforms = &self.columns.transforms.get_mut().values;
        blended.copy_from_slice(wanted);
        workers.for_each((&wanted[..], &mut previous[..]), 64, |first, (wanted, previous)| {
            for (page, (&wanted, previous)) in (first..).zip(wanted.iter().zip(previous)) {
                let Some(previous) = previous else { continue };
                ones(wanted).for_each(|offset| previous[offset] = transforms[page * PAGE + offset]);
            }
        });
    }

    pub(crate) fn interpolate(&mut self, workers: Workers<'_>, fraction: f32) {
        self.interpolation.fraction = fraction;
        self.for_each_blended(|batch| batch.interpolate(workers, fraction));
        if !self.interpolation.in_use {
            return;
        }
        self.interpolation.cover(self.slots.live.len());
        self.interpolation.is_ready = true;
        let Interpolation { blended, previous, drawn, dirty, .. } = &mut self.interpolation;
        dirty.iter_mut().zip(&*blended).for_each(|(dirty, blended)| *dirty |= blended);
        let ((levels, children), transforms) =
            (self.hierarchy.levels(), &self.columns.transforms.get_mut().values);
        let (blended, previous, transforms) = (&blended[..], &previous[..], &transforms[..]);
        levels.propagate(workers, children, dirty, drawn, move |slot, parent| {
            let (page, bit) = page_and_bit(slot as u32);
            let mut local = transforms[slot];
            if blended[page] & bit != 0
                && let Some(previous) = &previous[page]
            {
                local = between(previous[slot % PAGE], local, fraction);
            }
            WorldMatrix::of(local, parent)
        });
    }
}

/// A node that has been mirrored would shrink to nothing on the way. So its scale and rotation
/// jump, and only its translation is blended.
#[inline]
pub(super) fn between(from: Transform, to: Transform, fraction: f32) -> Transform {
    let is_mirrored = (from.scale * to.scale).cmplt(Vec3::ZERO).any();
    let from = if is_mirrored { Transform { translation: from.translation, ..to } } else { from };
    from.blend(to, fraction)
}

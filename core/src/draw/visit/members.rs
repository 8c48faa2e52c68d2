//! Staging the members of an instance set: their materials, and their instance data for the GPU.

use frameweave_render::{Color, Material, Packet};
use glam::{Affine3A, Vec4};

use crate::scene::{InstanceSet, Members, NO_QUAD, PAGE, Scene, Shape};

/// What staging has found that may call for a new draw order.
#[derive(Clone, Copy, Default)]
pub(super) struct MemberChanges {
    pub(super) has_new_materials: bool,
    pub(super) has_meshes: bool,
}

impl MemberChanges {
    pub(super) fn and(self, other: Self) -> Self {
        let has_new_materials = self.has_new_materials | other.has_new_materials;
        Self { has_new_materials, has_meshes: self.has_meshes | other.has_meshes }
    }
}

/// Consecutive members of one instance set, and what they share.
pub(super) struct MemberRun<'a> {
    own: Shape,
    world: Affine3A,
    tint: Color,
    clip: u32,
    numbers: Vec4,
    first_member: usize,
    first_slot: usize,
    packet: &'a Packet,
}

impl<'a> MemberRun<'a> {
    pub(super) fn new(
        scene: &Scene,
        node: u32,
        first_member: usize,
        first_slot: usize,
        packet: &'a Packet,
    ) -> Self {
        let node = node as usize;
        Self {
            own: scene.columns.shapes.borrow().values[node],
            world: scene.drawn_worlds()[node].unpack(),
            tint: scene.inherited[node].tint,
            clip: scene.clips.number_for(node),
            numbers: scene.numbers.get(node),
            first_member,
            first_slot,
            packet,
        }
    }

    /// Stages one member for each of `materials`. Glyphs, sprites and meshes each get their own
    /// copy of the loops, so that no loop branches on the kind.
    pub(super) fn stage(&self, set: &InstanceSet, materials: &mut [Material]) -> MemberChanges {
        let run = self.first_member..self.first_member + materials.len();
        match (&set.members, self.own) {
            (Members::Text(text), _) => {
                let shape = |glyph: &_| Shape::of_glyph(glyph, text.label.get_material());
                self.stage_each(&text.glyphs[run], materials, shape, |glyph| {
                    Affine3A::from_translation(glyph.origin.extend(0.0))
                })
            }
            (Members::Batch(batch), Shape::Sprite(sprite)) => {
                let shape = |it: &_| Shape::Sprite(sprite.for_instance(it));
                self.stage_each(&batch.drawn()[run], materials, shape, |it| it.to_affine())
            }
            (Members::Batch(batch), Shape::Mesh(mesh)) => {
                let shape = |it: &_| Shape::Mesh(mesh.for_instance(it));
                self.stage_each(&batch.drawn()[run], materials, shape, |it| it.to_affine())
            }
            (Members::Batch(_), Shape::Empty) => MemberChanges::default(),
        }
    }

    #[inline(always)]
    fn stage_each<M>(
        &self,
        members: &[M],
        materials: &mut [Material],
        shape: impl Fn(&M) -> Shape,
        local: impl Fn(&M) -> Affine3A,
    ) -> MemberChanges {
        let Self { world, tint, clip, .. } = *self;
        let mut changes = MemberChanges::default();
        for (place, member) in materials.iter_mut().zip(members) {
            let material = shape(member).material(tint, || world * local(member)).clipped(clip);
            if *place != material {
                (*place, changes.has_new_materials) = (material, true);
            }
            changes.has_meshes |= material.is_mesh();
        }
        if self.packet.has_gpu() {
            self.packet.write(|writer| {
                let quad = |member: &M| {
                    let (quad, cube) = shape(member).place(world * local(member));
                    if cube.truncate().is_finite() { quad } else { NO_QUAD }
                };
                self.in_pages(members, quad, |first, quads| writer.quads(first, quads));
                let look = |member: &M| shape(member).look(tint);
                self.in_pages(members, look, |first, looks| writer.looks(first, looks));
                if materials.first().is_some_and(|material| material.is_shaded()) {
                    self.in_pages(
                        members,
                        |_| self.numbers,
                        |first, numbers| writer.numbers(first, numbers),
                    );
                }
                if changes.has_meshes {
                    let axis = |member: &M| (world.matrix3 * local(member).z_axis).into();
                    self.in_pages(members, axis, |first, axes| writer.z_axes(first, axes));
                }
            });
        }
        changes
    }

    #[inline(always)]
    fn in_pages<M, T: Copy + Default>(
        &self,
        members: &[M],
        of: impl Fn(&M) -> T,
        mut put: impl FnMut(u32, &[T]),
    ) {
        let mut page = [T::default(); PAGE];
        for (members, first) in members.chunks(PAGE).zip((self.first_slot..).step_by(PAGE)) {
            page.iter_mut().zip(members).for_each(|(item, member)| *item = of(member));
            put(first as u32, &page[..members.len()]);
        }
    }
}

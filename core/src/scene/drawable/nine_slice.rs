//! Sprites whose borders keep their size as they stretch.

use glam::{UVec2, Vec2};

use super::{Instance, Members, Outline, Sprite};
use crate::scene::{NodeEdit, Scene};

impl NodeEdit<'_> {
    /// Draws `sprite` so that only its middle stretches, as for a panel or a button. The `borders` are
    /// its left, top, right and bottom ones, in texels, and each texel of them is one unit wide.
    ///
    /// The sprite needs a [`region`](Sprite::region), even for a whole texture. The node becomes a batch
    /// of nine that can be pressed as one; call this again to resize it.
    pub fn nine_slice(self, sprite: Sprite, borders: [u32; 4]) -> Self {
        let Some(region) = sprite.get_region() else {
            log::warn!("{} is not sliced, since its sprite has no region", self.id());
            return self.draw_nothing().sprite(sprite);
        };
        let node = self.id();
        self.sprite(sprite).batch().change(|scene, slot| {
            let filled = scene
                .fill_batch(node, 9, |index| slice(sprite.outline, region, borders, index as u32));
            filled.expect("the node has just become a batch");
            scene.mark_as_panel(slot);
        })
    }
}

impl Scene {
    pub(in crate::scene) fn mark_as_panel(&mut self, slot: u32) {
        if let Some(Members::Batch(batch)) =
            self.instance_sets.get_mut().get_mut(&slot).map(|it| &mut it.members)
        {
            batch.is_panel = true;
        }
    }
}

/// One of the nine, row by row from the top left.
fn slice(
    Outline { size, anchor }: Outline,
    (corner, texels): (UVec2, UVec2),
    borders: [u32; 4],
    index: u32,
) -> Instance {
    let near = UVec2::new(borders[0], borders[1]).min(texels);
    let far = UVec2::new(borders[2], borders[3]).min(texels - near);
    // Borders that do not fit shrink together.
    let room = size.abs().max((near + far).as_vec2()).max(Vec2::splat(f32::MIN_POSITIVE));
    let texel_cuts = [UVec2::ZERO, near, texels - far, texels];
    let cuts = [Vec2::ZERO, near.as_vec2() / room, 1.0 - far.as_vec2() / room, Vec2::ONE];

    let (column, row) = (index as usize % 3, index as usize / 3);
    let [from, to] = [0, 1].map(|it| UVec2::new(texel_cuts[column + it].x, texel_cuts[row + it].y));
    let [top_left, bottom_right] =
        [0, 1].map(|it| Vec2::new(cuts[column + it].x, cuts[row + it].y));
    let share = if (to - from).min_element() == 0 { Vec2::ZERO } else { bottom_right - top_left };
    let bottom_left = Vec2::new(top_left.x, 1.0 - bottom_right.y);
    let position = (bottom_left - anchor + anchor * share) * size;
    Instance::at(position.extend(0.0)).scale(share.extend(1.0)).region(corner + from, to - from)
}

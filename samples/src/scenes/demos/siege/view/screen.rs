//! Nodes that keep their place on the screen when the view changes its size.

use frameweave::prelude::*;

pub(super) struct Pin {
    /// A point of the view, from (0, 0) at the bottom left to (1, 1).
    anchor: Vec2,
    /// From there, in logical pixels.
    offset: Vec2,
}

impl Behaviour for Pin {
    const COSMETIC: bool = true;
}

impl Pin {
    pub(super) fn spawn(scene: &mut Scene, anchor: Vec2, offset: Vec2) -> NodeEdit<'_> {
        scene.spawn_cosmetic().mask(Mask::SCREEN).behaviour(Self { anchor, offset })
    }
}

/// A dark plate for text to stand on.
pub(super) fn panel(size: Vec2) -> Sprite {
    Sprite::solid(Color::hex(0x10121a).with_alpha(0.985), 1.0).size(size)
}

pub(super) fn place(viewport: Read<Viewport>, mut pinned: Query<(&Pin, &mut Transform)>) {
    let size = viewport.logical_size();
    pinned.for_each(|(pin, transform)| {
        transform.translation = (size * pin.anchor + pin.offset).round().extend(0.0);
    });
}

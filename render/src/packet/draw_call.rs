//! A draw call, as a run of the draw order.

use crate::{Blend, Material, TextureId};

/// The GPU state that all instances of one draw call share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct DrawState {
    pub(crate) material: Material,
    /// The segment of the instance buffers that is bound. It is 0 unless the scene has more slots
    /// than the device can bind at once.
    pub(crate) segment: u32,
}

/// A run of neighbours in the draw order that share a state. It starts where the previous call
/// ends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DrawCall {
    pub(crate) state: DrawState,
    pub(crate) end: u32,
}

/// The textures of one draw, each in its [place](TextureId::place).
pub(crate) type TextureSet = [Option<TextureId>; TextureId::PER_DRAW];

/// Copies `calls` to `merged`, and makes one call of each run of sprites whose textures alternate.
/// `sets` gets the index and the textures of each such call.
///
/// Choosing a texture costs each pixel, so a run stays as it is unless it has two calls for each of its
/// textures.
pub(super) fn merge_alternating(
    mut calls: &[DrawCall],
    merged: &mut Vec<DrawCall>,
    sets: &mut Vec<(usize, TextureSet)>,
) {
    let shared = |call: &DrawCall| (call.state.material.without_texture(), call.state.segment);
    while let Some(first) = calls.first() {
        // A texture that is not there yet is bound as transparent, which an opaque sprite would show.
        let can_share =
            !first.state.material.is_mesh() && first.state.material.blend() != Blend::Opaque;
        let mut set = TextureSet::default();
        let fits = |call: &&DrawCall| {
            let texture = call.state.material.texture();
            can_share
                && shared(call) == shared(first)
                && *set[texture.place()].get_or_insert(texture) == texture
        };
        let run = calls.iter().take_while(fits).count();
        let taken = if run >= 2 * set.iter().flatten().count() && run > 0 { run } else { 1 };
        sets.extend((taken > 1).then_some((merged.len(), set)));
        merged.push(DrawCall { end: calls[taken - 1].end, ..*first });
        calls = &calls[taken..];
    }
}

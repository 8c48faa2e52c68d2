//! The order in which targets are drawn: each after those that it shows.

use crate::{Effects, Error, MaterialId, Materials, Packet, Result, Target, TextureId, View};

/// Gives each view that has a target its turn, going by what it draws in this frame.
///
/// # Errors
///
/// If a view or an effect would read what it draws to, directly or through other views.
pub fn order_targets(
    packets: &mut [Packet],
    materials: &Materials,
    effects: &Effects,
) -> Result<()> {
    let extras =
        |shader: MaterialId| materials.recipe(shader).into_iter().flat_map(|it| it.textures);
    for effect in effects.enabled() {
        let drawn = effect.target.map(|it| it.texture());
        if let Some(texture) =
            extras(effect.material).chain(effect.source).find(|&it| Some(it) == drawn)
        {
            return Err(Error::TargetCycle { textures: vec![texture.0] });
        }
    }

    // A target's number here is its bit in a set of targets.
    let (mut textures, mut count) = ([TextureId::WHITE; Target::MAX], 0);
    let views = || packets.iter().flat_map(|packet| &packet.views);
    for target in views().filter_map(|view| view.target) {
        if !textures[..count].contains(&target.texture()) {
            *textures
                .get_mut(count)
                .ok_or(Error::TooMany { what: "targets", limit: Target::MAX })? = target.texture();
            count += 1;
        }
    }
    if count == 0 {
        return Ok(());
    }
    let number_of = |texture| textures[..count].iter().position(|&it| it == texture);
    let drawn_by = |view: &View| number_of(view.target?.texture());
    let mut needs = [0_u64; Target::MAX];
    for (view, number) in views().filter_map(|view| Some((view, drawn_by(view)?))) {
        let materials = view.draw_calls.iter().map(|call| call.state.material);
        let own = materials.flat_map(|it| extras(it.shader()).chain([it.texture()]));
        let shown = own.chain(view.texture_sets.iter().flat_map(|(_, set)| set).flatten().copied());
        shown.filter_map(number_of).for_each(|needed| needs[number] |= 1 << needed);
    }

    let (mut turns, mut done) = ([0; Target::MAX], 0_u64);
    for turn in 0..count {
        let mut waiting = (0..count).filter(|number| done >> number & 1 == 0);
        let next = waiting.clone().find(|&number| needs[number] & !done == 0);
        let cycle =
            || Error::TargetCycle { textures: waiting.by_ref().map(|it| textures[it].0).collect() };
        let next = next.ok_or_else(cycle)?;
        (turns[next], done) = (turn, done | 1 << next);
    }
    for view in packets.iter_mut().flat_map(|packet| &mut packet.views) {
        view.turn = drawn_by(view).map_or(0, |number| turns[number]);
    }
    Ok(())
}

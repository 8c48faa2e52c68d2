//! The score, wave and ships along the top of a round, and its announcements.

use std::time::Duration;

use frameweave::prelude::*;

use super::round::Round;
use super::view::caption;
use crate::scenes::setup::HALF_VIEW;

/// An event that shows its text for a moment.
pub(super) struct Announce(pub(super) String);

pub(super) fn show(scene: &mut Scene) -> Result<()> {
    let mut shown = Round::START;
    let nodes = figures(shown).map(|(label, place)| caption(scene.spawn_cosmetic(), label, place));
    let refresh = move |round: Read<Round>, commands: Commands| {
        if std::mem::replace(&mut shown, *round) != *round {
            for (node, (label, _)) in nodes.into_iter().zip(figures(shown)) {
                commands.change(node).label(label);
            }
        }
    };
    scene.add_job(Phase::Update, Job::new("hud", refresh));
    scene.listen(0, announce)?;
    Ok(())
}

fn figures(Round { score, ships, wave }: Round) -> [(Label, Vec2); 3] {
    let figure = |text: String, across: f32| {
        let place = Vec2::new(2.0 * across - 1.0, 1.0) * (HALF_VIEW - Vec2::new(24.0, 16.0));
        (Label::new(text).size(26.0).anchor(Vec2::new(across, 1.0)), place)
    };
    [
        figure(format!("SCORE  {score}"), 0.0),
        figure(format!("WAVE  {}", wave.max(1)), 0.5),
        figure(format!("SHIPS  {ships}"), 1.0),
    ]
}

fn announce(text: &Event<Announce>, mut scene: Write<Scene>) -> Result<()> {
    let node = caption(scene.spawn_cosmetic(), Label::new(&text.0).size(56.0), Vec2::ZERO);
    let timer = Timer::once(Duration::from_secs(1)).on_node(node);
    scene.add_timer(timer, move |commands: Commands| commands.despawn(node))?;
    // Removes the text when another scene covers this one, as it would show through that scene's
    // text.
    scene.on_exit(move |scene| scene.despawn(node).unwrap_or(()));
    Ok(())
}

//! The figures along the top of a round, and its announcements.

use std::time::Duration;

use frameweave::prelude::*;

use super::round::Round;
use super::view::Caption;
use crate::setup::HALF_VIEW;

/// An event that shows its text for a moment.
pub(super) struct Announce(pub(super) String);

pub(super) fn show(scene: &mut Scene, viewport: Viewport) -> Result<()> {
    let mut shown = Round::START;
    let nodes = figures(shown).map(|caption| caption.spawn(scene, viewport).id());
    let refresh = move |round: Read<Round>, mut captions: BehavioursMut<Caption>| {
        if std::mem::replace(&mut shown, *round) != *round {
            for (node, figure) in nodes.into_iter().zip(figures(shown)) {
                captions.get_mut(node).into_iter().for_each(|caption| *caption = figure.clone());
            }
        }
    };
    scene.add_job(Phase::Update, Job::new("hud", refresh));
    scene.listen(0, announce)?;
    Ok(())
}

fn figures(Round { score, ships, wave }: Round) -> [Caption; 3] {
    let figure = |text: String, across: f32| {
        let place = Vec2::new(2.0 * across - 1.0, 1.0) * (HALF_VIEW - Vec2::new(24.0, 16.0));
        Caption::new(Label::new(text).anchor(Vec2::new(across, 1.0)), 26.0, place)
    };
    [
        figure(format!("SCORE  {score}"), 0.0),
        figure(format!("WAVE  {}", wave.max(1)), 0.5),
        figure(format!("SHIPS  {ships}"), 1.0),
    ]
}

fn announce(
    text: &Event<Announce>,
    viewport: Read<Viewport>,
    mut scene: Write<Scene>,
) -> Result<()> {
    let caption = Caption::new(Label::new(&text.0), 56.0, Vec2::ZERO);
    let node = caption.spawn(&mut scene, *viewport).id();
    let timer = Timer::once(Duration::from_secs(1)).on(node);
    scene.add_timer(timer, move |commands: Commands| commands.despawn(node))?;
    // It would show through the text of an overlay.
    scene.on_exit(move |scene| scene.despawn(node).unwrap_or(()));
    Ok(())
}

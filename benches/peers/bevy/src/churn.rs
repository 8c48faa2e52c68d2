//! Each frame, 1% of the nodes fall as leaves and grow elsewhere, and some change their z.

use bevy::diagnostic::FrameCount;
use bevy::prelude::*;

use crate::motion::{self, Spin, direction};
use crate::random::Random;
use crate::scene::{BRANCH, Setup, at};

/// A window moves over the shuffled leaves, as in the sample.
#[derive(Resource)]
struct Rota {
    seed: u64,
    twigs: Vec<Entity>,
    /// Each with the index of its twig.
    leaves: Vec<(Entity, usize)>,
    falling: usize,
}

pub(crate) fn start<S: Component + Clone>(
    app: &mut App,
    setup: Setup,
    dot: S,
    planted: &[(Entity, Entity)],
) {
    let (mut leaves, mut twigs) = (Vec::new(), Vec::new());
    for &(leaf, parent) in planted {
        if twigs.last() != Some(&parent) {
            twigs.push(parent);
        }
        leaves.push((leaf, twigs.len() - 1));
    }
    let mut random = setup.random(setup.nodes);
    for last in 1..leaves.len() {
        leaves.swap(last, random.below(last + 1));
    }
    app.insert_resource(Rota { seed: random.bits(), twigs, leaves, falling: setup.nodes / 100 });

    let churn = move |mut rota: ResMut<Rota>,
                      frames: Res<FrameCount>,
                      mut transforms: Query<&mut Transform>,
                      mut commands: Commands| {
        let Rota { seed, twigs, leaves, falling } = &mut *rota;
        let (frame, tickets) = (frames.0 as usize + 1, leaves.len());
        let turn = |place: usize| {
            let ticket = (frame * *falling + place) % tickets;
            (ticket, Random::new(*seed ^ frame as u64, ticket as u64))
        };
        for (ticket, mut random) in (0..*falling).map(turn) {
            let (leaf, twig) = &mut leaves[ticket];
            *twig = (*twig + 1 + random.below(twigs.len() - 1)) % twigs.len();
            let (place, spin) = (at(direction(&mut random) * BRANCH, 0.0), Spin::new(&mut random));
            commands.entity(*leaf).despawn();
            *leaf = commands.spawn((dot.clone(), place, spin, ChildOf(twigs[*twig]))).id();
        }
        for (ticket, mut random) in (tickets - falling.div_ceil(10)..tickets).map(turn) {
            if let Ok(mut transform) = transforms.get_mut(leaves[ticket].0) {
                transform.translation.z = [-2.0, -1.0, 1.0, 2.0][random.below(4)];
            }
        }
    };
    app.add_systems(Update, churn.after(motion::spin));
}

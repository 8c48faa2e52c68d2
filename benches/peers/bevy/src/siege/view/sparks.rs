//! What a fight leaves for a moment: sparks, flames, dust and the fallen.

use bevy::prelude::*;

use crate::scene::{self, point};
use crate::siege::art::{Effects, z};
use crate::siege::battle::{Burning, Burst, Company, Fell, Luck, Position, Soldier, Struck};
use crate::siege::gallery::{Easel, Gallery, Picture};
use crate::siege::troops::Missile;

const FLAMES: f32 = 5.0;
const REST: f32 = 6.0;

#[derive(Clone, Copy)]
enum Film {
    Spark,
    Flame,
    Dust,
    Blast,
}

impl Film {
    /// Its frames, and its length in seconds.
    fn frames(self, effects: &Effects) -> (&[Picture], f32) {
        match self {
            Self::Spark => (&effects.spark, 0.16),
            Self::Flame => (&effects.flame, 0.3),
            Self::Dust => (&effects.dust, 0.45),
            Self::Blast => (&effects.blast, 0.55),
        }
    }
}

#[derive(Component)]
pub(super) struct Flipbook {
    film: Film,
    seconds: f32,
}

/// The seconds for which a body still lies.
#[derive(Component)]
pub(super) struct Fading(f32);

/// Starts a film for each soldier who is hit, each flame of one who burns, and each burst.
pub(super) fn kindle(
    (mut hits, mut bursts): (MessageReader<Struck>, MessageReader<Burst>),
    soldiers: Query<&Position, With<Soldier>>,
    burning: Query<(Entity, &Position), (With<Soldier>, With<Burning>)>,
    (gallery, luck, time): (Res<Gallery>, Res<Luck>, Res<Time>),
    mut wounded: Local<Vec<Entity>>,
    mut commands: Commands,
) {
    wounded.extend(hits.read().filter(|it| it.hit.damage > 0).map(|it| it.target));
    wounded.sort_unstable();
    wounded.dedup();
    let near = |feet: &Position, mut random| {
        feet.0 + Vec2::Y * 10.0 + point(&mut random, Vec2::splat(4.0))
    };
    let sparks = wounded.drain(..).filter_map(|soldier| {
        Some((Film::Spark, near(soldiers.get(soldier).ok()?, luck.of(soldier))))
    });
    let flames = burning.iter().filter_map(|(soldier, feet)| {
        let mut random = luck.of(soldier);
        (random.unit() < FLAMES * time.delta_secs()).then(|| (Film::Flame, near(feet, random)))
    });
    let clouds = bursts.read().map(|burst| {
        (if burst.missile == Missile::Firepot { Film::Blast } else { Film::Dust }, burst.at)
    });
    let films = sparks.chain(flames).chain(clouds).map(|(film, at)| {
        let look = gallery.look(film.frames(&gallery.effects).0[0]);
        (look, scene::at(at, z::SPARKS), Flipbook { film, seconds: 0.0 })
    });
    commands.spawn_batch(films.collect::<Vec<_>>());
}

pub(super) fn play(
    mut flipbooks: Query<(Entity, &mut Flipbook, Easel)>,
    (gallery, time): (Res<Gallery>, Res<Time>),
    commands: ParallelCommands,
) {
    flipbooks.par_iter_mut().for_each(|(entity, mut flipbook, mut easel)| {
        flipbook.seconds += time.delta_secs();
        let (frames, length) = flipbook.film.frames(&gallery.effects);
        match frames.get((flipbook.seconds / length * frames.len() as f32) as usize) {
            Some(&picture) => gallery.show(picture, &mut easel),
            None => commands.command_scope(|mut commands| commands.entity(entity).despawn()),
        }
    });
}

pub(super) fn lay_down(
    mut fallen: MessageReader<Fell>,
    companies: Query<&Company>,
    gallery: Res<Gallery>,
    mut commands: Commands,
) -> Result {
    for &Fell { company, kind, at, .. } in fallen.read() {
        let mut look =
            gallery.look(gallery.army(companies.get(company)?.side).soldier(kind).fallen);
        look.0.flip_x = at.x.to_bits() % 2 == 0;
        commands.spawn((look, scene::at(at, z::FALLEN), Fading(REST)));
    }
    Ok(())
}

pub(super) fn fade(
    bodies: Query<(Entity, &mut Fading, &mut Sprite)>,
    time: Res<Time>,
    mut commands: Commands,
) {
    for (entity, mut fading, mut sprite) in bodies {
        fading.0 -= time.delta_secs();
        match fading.0 {
            ..0.0 => commands.entity(entity).despawn(),
            0.0..1.0 => sprite.color.set_alpha(fading.0),
            _ => {}
        }
    }
}

//! What a fight leaves for a moment: sparks, flames, dust and the fallen.

use frameweave::prelude::*;

use super::looks::Looks;
use crate::scenes::demos::siege::art::{Art, Effects, z};
use crate::scenes::demos::siege::battle::{Burning, Burst, Company, Fell};
use crate::scenes::demos::siege::troops::{Hit, Missile};
use crate::scenes::setup::point;

/// How many flames a burning soldier gives off in a second.
const FLAMES: f32 = 5.0;
/// The seconds for which a soldier that is hit flashes.
const FLASH: f32 = 0.12;
/// The seconds for which the fallen lie, the last of which they dissolve in.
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
    fn frames(self, effects: &Effects) -> (&[Sprite], f32) {
        match self {
            Self::Spark => (&effects.spark, 0.16),
            Self::Flame => (&effects.flame, 0.3),
            Self::Dust => (&effects.dust, 0.45),
            Self::Blast => (&effects.blast, 0.55),
        }
    }

    fn material(self, looks: &Looks) -> MaterialId {
        if matches!(self, Self::Dust) { MaterialId::PLAIN } else { looks.fire }
    }

    fn play(self, at: Vec2, (art, looks): (&Art, &Looks), commands: &Commands) {
        // Dust lies below all fire, so that each is one draw.
        let z = if matches!(self, Self::Dust) { z::SPARKS - 0.5 } else { z::SPARKS };
        let node = commands.create().cosmetic().at(at).global_z(z);
        node.sprite(self.frames(&art.effects).0[0].material(self.material(looks)))
            .behaviour(Flipbook { film: self, seconds: 0.0 });
    }
}

/// Plays a film once, and then despawns its node.
struct Flipbook {
    film: Film,
    seconds: f32,
}

impl Behaviour for Flipbook {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<Art>();
        uses.resource::<Looks>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.seconds += frame.time().delta();
        let (frames, length) = self.film.frames(&frame.get::<Art>().effects);
        match frames.get((self.seconds / length * frames.len() as f32) as usize) {
            Some(&sprite) => node.set_sprite(sprite.material(self.film.material(frame.get()))),
            None => frame.commands().despawn(node.id()),
        }
    }
}

/// Flashes and gives off a spark when its soldier is hit, and flames while it burns.
#[derive(Default)]
pub(super) struct Sparks {
    flash: f32,
}

impl Behaviour for Sparks {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<Art>();
        uses.resource::<Looks>();
        uses.own::<Burning>();
        uses.inbox::<Hit>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let random = &mut Random::new(frame.time().frame(), node.id().number());
        let is_hit = node.inbox::<Hit>().any(|hit| hit.damage > 0);
        if is_hit || self.flash > 0.0 {
            self.flash =
                if is_hit { 1.0 } else { (self.flash - frame.time().delta() / FLASH).max(0.0) };
            node.set_numbers(Vec4::X * self.flash);
        }
        let flares =
            node.get::<Burning>().is_some() && random.unit() < FLAMES * frame.time().delta();
        for film in
            [is_hit.then_some(Film::Spark), flares.then_some(Film::Flame)].into_iter().flatten()
        {
            let at = node.position() + Vec2::Y * 10.0 + point(random, Vec2::splat(4.0));
            film.play(at, (frame.get(), frame.get()), frame.commands());
        }
    }
}

/// Lays down a body for each soldier whose death its company hears of.
pub(super) struct Mourner;

impl Behaviour for Mourner {
    const COSMETIC: bool = true;

    fn uses(uses: &mut Uses) {
        uses.resource::<Art>();
        uses.resource::<Looks>();
        uses.own::<Company>();
        uses.inbox::<Fell>();
    }

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(company) = node.get::<Company>() else { return };
        let army = frame.get::<Art>().army(company.side);
        for &Fell { kind, at, .. } in node.inbox::<Fell>() {
            let sprite = army
                .soldier(kind)
                .fallen
                .flip(at.x.to_bits() % 2 == 0, false)
                .material(frame.get::<Looks>().skin);
            let body = frame.commands().create().cosmetic().at(at).sprite(sprite);
            body.global_z(z::FALLEN).behaviour(Fading(REST));
        }
    }
}

/// Despawns its node after this many seconds, and dissolves it in the last one.
struct Fading(f32);

impl Behaviour for Fading {
    const COSMETIC: bool = true;

    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.0 -= frame.time().delta();
        match self.0 {
            ..0.0 => frame.commands().despawn(node.id()),
            0.0..1.0 => node.set_numbers(Vec4::Y * (1.0 - self.0)),
            _ => {}
        }
    }
}

pub(super) fn bursts(
    bursts: Events<Burst>,
    art: Read<Art>,
    looks: Read<Looks>,
    commands: Commands,
) {
    for &Burst { missile, at } in &bursts {
        let film = if missile == Missile::Firepot { Film::Blast } else { Film::Dust };
        film.play(at, (&art, &looks), &commands);
    }
}

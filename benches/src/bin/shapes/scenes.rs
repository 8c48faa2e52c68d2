//! The scenes. They use only what the first release had, and tune nothing.

use std::array;

use frameweave::prelude::*;
use frameweave_samples::VIEW;

/// The most types that [`movers`] can mix.
pub(crate) const TYPES: usize = 40;
const AGENTS: usize = 200;
/// The routes that an agent weighs in each frame.
const ROUTES: usize = 4000;
const SPARK_FRAMES: u32 = 10;
const HALF_VIEW: Vec2 = Vec2::new(VIEW.x as f32 / 2.0, VIEW.y as f32 / 2.0);

/// Moves and spins a node, and bounces it off the edges of the view. Each `TYPE` has a bucket.
struct Mover<const TYPE: usize> {
    velocity: Vec2,
    spin: f32,
}

impl<const TYPE: usize> Behaviour for Mover<TYPE> {
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let delta = frame.time().delta();
        let position = node.position() + self.velocity * delta;
        self.velocity =
            Vec2::select(position.abs().cmpgt(HALF_VIEW), -self.velocity, self.velocity);
        node.set_position(position.clamp(-HALF_VIEW, HALF_VIEW));
        node.rotate_z(self.spin * delta);
    }
}

fn set_moving<const TYPE: usize>(node: NodeEdit<'_>, random: &mut Random) {
    node.behaviour(Mover::<TYPE> { velocity: point(random) / 6.0, spin: random.range(-3.0..3.0) });
}

/// Walks towards the best of many random places.
struct Agent(Random);

impl Behaviour for Agent {
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let here = node.position();
        let cost = |place: &Vec2| (place.distance(here) - 100.0).abs() + place.length() / 8.0;
        let places = (0..ROUTES).map(|_| point(&mut self.0));
        let best = places.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or(here);
        node.set_position(here.lerp(best, frame.time().delta()));
    }
}

/// Despawns its node after this many frames.
struct Spark(u32);

impl Behaviour for Spark {
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.0 -= 1;
        if self.0 == 0 {
            frame.commands().despawn(node.id());
        }
    }
}

pub(crate) fn movers(app: &mut App, count: usize, types: usize) {
    macro_rules! for_types {
        ($($number:literal)*) => { [$(set_moving::<$number>),*] };
    }
    let setters: [fn(NodeEdit<'_>, &mut Random); TYPES] = for_types!(
        0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19
        20 21 22 23 24 25 26 27 28 29 30 31 32 33 34 35 36 37 38 39
    );
    let mut scene = app.scene_mut();
    for mut random in randoms(count) {
        let node = scene.spawn().at(point(&mut random)).sprite(dot());
        setters[random.below(types)](node, &mut random);
    }
}

pub(crate) fn agents(app: &mut App, still: usize) {
    let mut scene = app.scene_mut();
    for mut random in randoms(still) {
        scene.spawn().at(point(&mut random)).sprite(dot());
    }
    for mut random in randoms(AGENTS) {
        scene.spawn().at(point(&mut random)).sprite(dot()).behaviour(Agent(random));
    }
}

/// Still sprites of four textures, all in view and sorted by y.
pub(crate) fn sorted(app: &mut App, still: usize, spawns_a_frame: usize) -> Result<()> {
    let image = Image::from_rgba(1, 1, vec![255; 4])?;
    let mut textures = app.get_mut::<Textures>()?;
    let sprites: [_; 4] =
        array::from_fn(|_| Sprite::new(textures.add(image.clone()), Vec2::splat(4.0)));
    drop(textures);
    for mut random in randoms(still) {
        let at = point(&mut random);
        // Each texture has bands of its own, as terrain does.
        let sprite = sprites[((at.y + HALF_VIEW.y) / 16.0) as usize % sprites.len()];
        app.scene_mut().spawn().at(at).sprite(sprite).global_z(-at.y);
    }
    app.add_job(Phase::Update, "sparks", move |time: Read<Time>, commands: Commands| {
        let mut random = Random::new(2, time.frame());
        for _ in 0..spawns_a_frame {
            let at = point(&mut random);
            commands.spawn(move |node| {
                node.at(at).sprite(dot()).global_z(-at.y).behaviour(Spark(SPARK_FRAMES))
            });
        }
    })
}

/// A square field of tiles, of which the view shows a part, and one mover.
pub(crate) fn tiles(app: &mut App, count: usize, has_parent: bool) -> Result<()> {
    const SIDE: f32 = 16.0;
    let mut scene = app.scene_mut();
    let (parent, across) = (has_parent.then(|| scene.spawn().id()), count.isqrt().max(1));
    for index in 0..count {
        let cell = Vec2::new((index % across) as f32, (index / across) as f32);
        let tile = match parent {
            Some(parent) => scene.spawn_under(parent)?,
            None => scene.spawn(),
        };
        tile.at((cell - across as f32 / 2.0) * SIDE).sprite(Sprite::solid(Color::GREEN, SIDE));
    }
    set_moving::<0>(scene.spawn().sprite(dot()), &mut Random::new(1, 0));
    Ok(())
}

fn randoms(count: usize) -> impl Iterator<Item = Random> {
    (0..count as u64).map(|index| Random::new(1, index))
}

fn point(random: &mut Random) -> Vec2 {
    Vec2::new(random.range(-1.0..1.0), random.range(-1.0..1.0)) * HALF_VIEW
}

fn dot() -> Sprite {
    Sprite::solid(Color::WHITE, 4.0)
}

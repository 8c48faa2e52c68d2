//! A random game that changes only in fixed steps, and writes down all that those steps observe.
//!
//! Each caller has dice of its own and runs once a step, so its calls depend only on the seed, on
//! the step's number and on what it has observed.

use std::hash::Hash;

use frameweave::prelude::*;

use crate::model::callers::switch_scenes;
use crate::model::dice::Dice;
use crate::model::{crowd, nodes};

/// How many fixed steps have run.
#[derive(Hash)]
pub(super) struct Steps(pub(super) u64);

/// Sums up every node's id and world transform, as the step began.
struct WorldDigest(u64);

#[derive(Debug)]
pub(super) struct Ping(u64);

struct Nudge(Vec2);

/// A task whose result is a ping.
struct Echo(u64);

impl StepTask for Echo {
    type Output = Ping;

    fn run(&self) -> Ping {
        Ping(self.0)
    }
}

/// Follows another node. The types' moves do not commute, so the order of buckets shows.
struct Mover<const N: usize> {
    leader: Option<NodeId>,
    dice: Dice,
}

impl<const N: usize> Behaviour for Mover<N> {
    const PRIORITY: i32 = if N == 0 { 1 } else { 0 };

    fn uses(uses: &mut Uses) {
        uses.inbox::<Nudge>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        if node.id().is_cosmetic() {
            return;
        }
        let nudged = node.inbox::<Nudge>().fold(node.position(), |at, nudge| at * 0.5 + nudge.0);
        let leader = self.leader.and_then(|leader| frame.world(leader));
        let pull = leader.map_or(Vec2::ONE, |world| world.translation.truncate() / 16.0);
        node.set_position(nudged * 0.75 + pull + N as f32);
        let (id, mut dice) = (node.id(), self.dice.fork());
        match dice.below(40) {
            0 => frame.commands().defer(move |scene| call(scene, &mut dice)),
            1 => frame.commands().send(Ping(id.number())),
            2..8 => frame.commands().defer(move |scene| dice.note(scene, "moved", (id, N, leader))),
            8..16 => frame.commands().post(self.leader.unwrap_or(id), Nudge(pull)),
            16 => _ = frame.commands().create().under(id).at(pull).child(|child| child.cosmetic()),
            _ => {}
        }
    }
}

pub(super) const MOVER_TYPES: usize = 8;

/// Whether the step with this number asks for another scene.
pub(super) fn switches_scenes(seed: u64, step: u64) -> bool {
    Random::new(seed, step).below(12) == 0
}

pub(super) fn install(app: &mut App, seed: u64, is_large: bool, dice: &mut Dice) {
    app.insert(Steps(0));
    app.insert(WorldDigest(0));
    app.hash_resource(Steps::hash);
    app.add_job(Phase::FixedUpdate, "digest", digest).unwrap();

    let mut own = dice.fork();
    let play = move |mut scene: Write<Scene>,
                     mut steps: Write<Steps>,
                     worlds: Read<WorldDigest>,
                     input: Read<Input>,
                     time: Read<Time>,
                     pings: Events<Ping>| {
        steps.0 += 1;
        own.ledger(&mut scene).fuel = 30;
        own.note(&mut scene, "step", (steps.0, time.elapsed(), time.delta(), worlds.0));
        own.note(&mut scene, "input", (input.events(), input.held(Key::Space), input.motion()));
        own.note(&mut scene, "read", &pings);
        (0..own.below(4)).for_each(|_| call(&mut scene, &mut own));
        if is_large {
            (0..6).for_each(|_| crowd::disturb(&mut scene, &mut own));
        }
    };
    app.add_job(Phase::FixedUpdate, "play", play).unwrap();

    let mut own = dice.fork();
    let join = move |mut movers: Query<(&Transform, Option<&Mover<1>>, Without<Mover<2>>)>,
                     feeds: (Feed<Mover<1>>, Despawned),
                     steps: Read<Steps>,
                     commands: Commands| {
        let sum = movers.reduce(|(at, ..)| at.translation.x, |a, b| a + b).map(f32::to_bits);
        // The first step also hears of the menu, which differs from player to player.
        let changes =
            (steps.0 > 1).then(|| (Vec::from_iter(feeds.0.iter()), Vec::from_iter(feeds.1.iter())));
        let own = own.fork();
        commands.defer(move |scene| own.note(scene, "joined", (sum, changes)));
    };
    app.add_job(Phase::FixedUpdate, "join", join).unwrap();

    let mut own = dice.fork();
    let switch = move |steps: Read<Steps>, mut director: Write<Director>| {
        if switches_scenes(seed, steps.0) {
            switch_scenes(&mut director, &mut own, &build);
        }
    };
    app.add_job(Phase::FixedUpdate, "switch", switch).unwrap();

    let mut own = dice.fork();
    let on_enter_key = move |event: &Event<InputEvent>, mut scene: Write<Scene>| {
        if let InputEvent::Key { key: Key::Enter, .. } = **event {
            (0..4).for_each(|_| call(&mut scene, &mut own));
        }
    };
    app.listen(0, on_enter_key).unwrap();
}

/// Fills a scene with only some types of mover, so that others first appear in the midst of play.
pub(super) fn build(scene: &mut Scene, dice: &mut Dice) {
    let kinds = [dice.below(MOVER_TYPES), dice.below(MOVER_TYPES)];
    for _ in 0..dice.pick(&[3, 30, 100]) {
        let node = nodes::spawn(scene, dice).id();
        add_mover(scene, node, dice.pick(&kinds), dice);
    }
    (0..3).for_each(|_| add_code(scene, dice));
    scene.send(Ping(0));
}

pub(super) fn call(scene: &mut Scene, dice: &mut Dice) {
    let Some(fuel) = dice.ledger(scene).fuel.checked_sub(1) else { return };
    dice.ledger(scene).fuel = fuel;
    match (dice.below(16), nodes::any_node(scene, dice)) {
        (0..3, Some(node)) => add_mover(scene, node, dice.below(MOVER_TYPES), dice),
        (3..9, _) => nodes::change(scene, dice),
        (9 | 10, _) => scene.send(Ping(dice.bits())),
        (11, _) => add_code(scene, dice),
        (12, _) => _ = scene.start_task(dice.pick(&[1, 4]), Echo(dice.bits())),
        (13, Some(node)) => {
            let (timer, own) =
                (Timer::every_steps(dice.pick(&[1, 3])).times(2).on_node(node), dice.fork());
            scene
                .add_timer(timer, move |mut scene: Write<Scene>| {
                    own.note(&mut scene, "fired", node)
                })
                .unwrap();
        }
        _ => {
            let node = nodes::spawn(scene, dice).id();
            dice.note(scene, "spawned", node);
        }
    }
}

pub(super) fn add_mover(scene: &mut Scene, node: NodeId, kind: usize, dice: &mut Dice) {
    fn add<const N: usize>(node: NodeEdit, leader: Option<NodeId>, dice: Dice) {
        node.behaviour(Mover::<N> { leader, dice });
    }
    let adders: [_; MOVER_TYPES] =
        [add::<0>, add::<1>, add::<2>, add::<3>, add::<4>, add::<5>, add::<6>, add::<7>];
    let leader = nodes::any_node(scene, dice);
    adders[kind](scene.edit(node).unwrap(), leader, dice.fork());
}

/// Adds a job that reads pings in each step, or a listener of them.
fn add_code(scene: &mut Scene, dice: &mut Dice) {
    let mut own = dice.fork();
    if dice.one_in(3) {
        let read = move |pings: Events<Ping>, mut scene: Write<Scene>| {
            own.note(&mut scene, "a scene's job read", &pings);
        };
        let name = format!("read {}", dice.bits());
        return scene.add_job(Phase::FixedUpdate, Job::new(&name, read));
    }
    let priority = nodes::any_node(scene, dice).map_or(Priority::Fixed(0), Priority::Node);
    let hear = move |ping: &Event<Ping>, mut scene: Write<Scene>| {
        own.note(&mut scene, "heard", (ping.0, ping.node()));
        if own.one_in(6) {
            call(&mut scene, &mut own);
        }
    };
    scene.listen(priority, hear).unwrap();
}

fn digest(nodes: Column<Transform>, worlds: WorldTransforms, mut digest: Write<WorldDigest>) {
    let mix = |sum: u64, word: u64| (sum.rotate_left(5) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    digest.0 = nodes.iter().fold(0, |sum, (node, _)| {
        let world = worlds.get(node).unwrap().to_cols_array();
        world.iter().fold(mix(sum, node.number()), |sum, it| mix(sum, it.to_bits().into()))
    });
}

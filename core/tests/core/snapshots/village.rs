//! A random game that uses all that a snapshot holds. Each step's choices follow from all that
//! earlier steps have observed, so anything that a restore loses shows soon.
//!
//! `village-version-1.save` was made from it. Add a new game rather than change this one.

use std::fmt::Write as _;

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Chronicle {
    /// A digest of all that has been observed, in order.
    digest: u64,
    /// Some of these are stale.
    pub(crate) nodes: Vec<NodeId>,
    timers: Vec<TimerId>,
    listeners: Vec<ListenerId>,
}

impl Chronicle {
    fn note(&mut self, observed: u64) {
        self.digest = Random::new(self.digest, observed).bits();
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Walker(u64);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Gossip {
    friend: NodeId,
    heard: Vec<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Letter(u64);

#[derive(Clone, Serialize, Deserialize)]
struct Bell(u64);

#[derive(Clone, Serialize, Deserialize)]
struct Errand(u64);

/// A scene's own resource.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Visits(u64);

impl Behaviour for Walker {
    fn uses(uses: &mut Uses) {
        uses.inbox::<Letter>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.0 = node.inbox::<Letter>().fold(self.0, |sum, it| Random::new(sum, it.0).bits());
        let seen = frame.world(node.id()).map_or(0.0, |world| world.translation.x.fract());
        node.set_position(node.position() * 0.9 + Vec2::new(seen, (self.0 % 7) as f32));
        node.rotate_y(0.1);
    }
}

/// It reads what `Walker` writes, so the order of their buckets matters.
impl Behaviour for Gossip {
    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.heard.insert(0, node.position().x.to_bits().into());
        self.heard.truncate(3);
        frame.commands().post(self.friend, Letter(self.heard[0]));
    }
}

impl StepTask for Errand {
    type Output = Bell;

    fn run(&self) -> Bell {
        Bell(!self.0)
    }
}

fn ring(time: Read<Time>, mut chronicle: Write<Chronicle>, commands: Commands) {
    chronicle.note(time.step());
    commands.send(Bell(chronicle.digest));
}

fn hear(bell: &Event<Bell>, mut chronicle: Write<Chronicle>) {
    chronicle.note(bell.0);
}

fn overhear(bell: &Event<Bell>, mut chronicle: Write<Chronicle>) {
    chronicle.note(bell.0 / 2);
}

fn observe(
    (bells, despawned, walkers): (Events<Bell>, Despawned, Feed<Walker>),
    mut chronicle: Write<Chronicle>,
) {
    let nodes = despawned.iter().chain(walkers.iter().map(|change| change.node()));
    let observed = bells.iter().map(|bell| bell.0).chain(nodes.map(NodeId::number));
    observed.for_each(|value| chronicle.note(value));
}

fn act(mut scene: Write<Scene>, mut chronicle: Write<Chronicle>, time: Read<Time>) {
    let random = &mut Random::new(chronicle.digest, time.step());
    (0..random.below(6)).for_each(|_| meddle(&mut scene, &mut chronicle, random));
}

fn pick<T: Copy>(all: &[T], random: &mut Random) -> Option<T> {
    all.iter().rev().nth(random.below(all.len().clamp(1, 40))).copied()
}

/// Makes one random call, and notes whether it was refused.
pub(crate) fn meddle(scene: &mut Scene, chronicle: &mut Chronicle, random: &mut Random) {
    let (bits, steps) = (random.bits(), 1 + random.below(6) as u64);
    let other = pick(&chronicle.nodes, random).filter(|&it| scene.contains(it));
    let Some(node) =
        pick(&chronicle.nodes, random).filter(|&it| scene.contains(it) && bits % 4 > 0)
    else {
        let node =
            scene.spawn().at(Vec2::splat(random.unit())).sprite(Sprite::solid(Color::RED, 9.0));
        let node = node.id();
        _ = scene.set_parent(node, other.filter(|_| bits % 3 == 0));
        chronicle.nodes.push(node);
        return chronicle.note(node.number());
    };
    let timer = Timer::every_steps(steps).times(3);
    let is_done = match random.below(16) {
        0 | 1 => scene.despawn(node).is_ok(),
        2 => scene.set_parent(node, other).is_ok(),
        3 | 4 => scene.edit(node).map(|it| it.behaviour(Walker(bits))).is_ok(),
        5 => {
            let gossip = Gossip { friend: other.unwrap_or(node), heard: Vec::new() };
            scene.edit(node).map(|it| it.behaviour(gossip)).is_ok()
        }
        6 => scene.edit(node).map(|it| it.remove_behaviour::<Walker>()).is_ok(),
        7 => {
            let timer = if bits % 3 == 0 { timer } else { timer.on_node(node) };
            scene.add_timer(timer, ring).map(|it| chronicle.timers.push(it)).is_ok()
        }
        8 => pick(&chronicle.timers, random).is_some_and(|it| scene.cancel_timer(it)),
        9 => {
            let listener = match bits % 3 {
                0 => scene.listen(steps as i32 - 3, hear),
                _ => scene.listen(node, overhear),
            };
            listener.map(|it| chronicle.listeners.push(it)).is_ok()
        }
        10 => pick(&chronicle.listeners, random).is_some_and(|it| scene.remove_listener(it)),
        11 => {
            chronicle.timers.push(scene.start_task(steps, Errand(bits)));
            scene.send_to(node, Bell(bits));
            true
        }
        _ => restyle(scene, node, random).is_ok(),
    };
    chronicle.note(is_done.into());
}

fn restyle(scene: &mut Scene, id: NodeId, random: &mut Random) -> Result<()> {
    let (node, value) = (scene.edit(id)?, random.range(-3.0..3.0));
    _ = match random.below(9) {
        0 => node.interpolated(value > 0.0),
        1 => node.paused(value > 1.0),
        2 => node.visible(value > -1.0).tint(Color::WHITE.with_alpha(value.abs() / 3.0)),
        3 => node.local_z(value as i32),
        4 => node.global_z(value),
        5 => node.clip((value > 0.0).then(|| Rect::new(Vec2::ZERO, Vec2::splat(value)))),
        6 => node.label(Label::new(format!("{value}"))),
        7 => node.draw_nothing(),
        _ => {
            node.batch();
            return scene.fill_batch(id, random.below(4), |_| Instance::at(Vec3::splat(value)));
        }
    };
    Ok(())
}

/// The scene that tests push.
pub(crate) fn inn(scene: &mut Scene) {
    scene.set_name("inn");
    scene.insert(Visits(0));
    scene.spawn().behaviour(Walker(1));
    let count = |bells: Events<Bell>, mut visits: Write<Visits>| {
        visits.0 += 1 + bells.iter().count() as u64
    };
    scene.add_job(Phase::FixedUpdate, Job::new("count", count));
}

pub(crate) fn found(mut app: App, seed: u64) -> App {
    let mut build = || {
        app.register_resource::<Chronicle>("chronicle")?;
        app.register_resource::<Visits>("visits")?;
        app.register_behaviour::<Walker>("walker")?;
        app.register_behaviour::<Gossip>("gossip")?;
        app.register_message::<Letter>("letter")?;
        app.register_event::<Bell>("bell")?;
        app.register_task::<Errand>("errand")?;
        app.register_timer("ring", ring)?;
        app.register_listener("hear", hear)?;
        app.register_listener("overhear", overhear)?;
        app.register_scene("inn", inn)?;
        app.insert(Chronicle { digest: seed, ..Chronicle::default() });
        app.add_timer(Timer::every_steps(5), ring)?;
        app.add_job(Phase::FixedUpdate, "observe", observe)?;
        app.add_job(Phase::FixedUpdate, "act", act)
    };
    build().unwrap();
    app
}

/// The top scene's simulated state, by the getters, which owe nothing to snapshots or hashes.
pub(crate) fn describe(app: &App) -> String {
    let (scene, step) = (app.scene(), app.get::<Time>().unwrap().step());
    let mut text = format!("step {step}, {}\n", app.get::<Chronicle>().unwrap().digest);
    let children = |node| scene.children(node).unwrap().filter(|it| !it.is_cosmetic());
    let mut nodes = Vec::from_iter(children(None));
    while let Some(node) = nodes.pop() {
        nodes.extend(children(Some(node)));
        let place = (scene.parent(node), scene.transform(node), scene.local_z(node));
        let looks = (scene.shape(node), scene.style(node), scene.global_z(node), scene.clip(node));
        let rest = (scene.is_paused(node), scene.is_interpolated(node), scene.batch(node));
        let label = scene.label(node).unwrap().map(|it| it.text().to_owned());
        let walker = scene.behaviour::<Walker>(node).unwrap().map(|it| it.0);
        let gossip = scene.behaviour::<Gossip>(node).unwrap().map(|it| it.heard.clone());
        writeln!(text, "{node:?} {:?}", (place, looks, rest, label, walker, gossip)).unwrap();
    }
    text
}

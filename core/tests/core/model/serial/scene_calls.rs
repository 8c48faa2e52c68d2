//! Random calls on a scene, made at once or deferred.

use std::fmt::Debug;

use frameweave::prelude::*;
use frameweave::{JobFn, ListenerFn, Params};

use super::behaviours::{Mine, Painter, Walker};
use super::work::{self, Ping, Site, Tally};
use crate::model::dice::Dice;

/// Fills a new scene.
pub(super) fn build(scene: &mut Scene, dice: &mut Dice, nodes: usize) {
    (0..nodes).for_each(|_| spawn(scene, dice));
    (0..6).for_each(|_| add_code(scene, dice));
}

pub(super) fn defer(commands: &Commands, mut dice: Dice) {
    commands.defer(move |scene| {
        if dice.one_in(4) {
            dice.maybe_panic();
        }
        call(scene, &mut dice);
    });
}

pub(super) fn call(scene: &mut Scene, dice: &mut Dice) {
    let Some(fuel) = dice.ledger(scene).fuel.checked_sub(1) else { return };
    dice.ledger(scene).fuel = fuel;
    match dice.below(16) {
        0..4 => spawn(scene, dice),
        4..11 => change_node(scene, dice),
        11 => add_code(scene, dice),
        12 => {
            let timer = dice.known(scene, |ledger| &ledger.timers);
            let result = timer.map(|timer| scene.cancel_timer(timer));
            dice.note(scene, "cancel_timer", result);
        }
        13 => {
            let listener = dice.known(scene, |ledger| &ledger.listeners);
            let result = listener.map(|listener| scene.remove_listener(listener));
            dice.note(scene, "remove_listener", result);
        }
        14 => scene.send(Ping(dice.bits())),
        _ => scene.camera_mut().position = (dice.point() / 4.0).extend(scene.camera().position.z),
    }
}

fn spawn(scene: &mut Scene, dice: &mut Dice) {
    let (parent, watched) = (dice.node(scene).filter(|_| dice.one_in(2)), dice.node(scene));
    let node = match parent {
        Some(parent) => scene.spawn_under(parent),
        None => Ok(scene.spawn()),
    };
    let result = node.map(|node| {
        let node = node.at(dice.point()).sprite(Sprite::solid(Color::WHITE, 24.0));
        add_behaviour(node, dice, watched).id()
    });
    dice.ledger(scene).nodes.extend(result.as_ref());
    dice.note(scene, "spawn", result);
}

fn add_behaviour<'a>(node: NodeEdit<'a>, dice: &mut Dice, other: Option<NodeId>) -> NodeEdit<'a> {
    match dice.below(16) {
        0..8 => node.behaviour(Walker { velocity: dice.point(), dice: dice.fork() }),
        8..12 => node.behaviour(Painter(other)),
        12 => node.behaviour(Mine(dice.fork())),
        _ => node,
    }
}

fn change_node(scene: &mut Scene, dice: &mut Dice) {
    let Some(node) = dice.node(scene) else { return };
    let other = dice.node(scene).filter(|_| !dice.one_in(4));
    let (call, result) = match dice.below(12) {
        0 => ("despawn", scene.despawn(node)),
        1 | 2 => ("set_parent", scene.set_parent(node, other)),
        3 => ("set_parent_in_place", scene.set_parent_in_place(node, other)),
        4 => {
            let child = scene.parent(node).ok().flatten();
            ("set_parent in a cycle", scene.set_parent(child.unwrap_or(node), Some(node)))
        }
        _ => ("edit", scene.edit(node).map(|node| edit(node, dice, other))),
    };
    let state = (scene.parent(node), scene.transform(node), scene.world(node), scene.len());
    dice.note(scene, call, (node, result, state));
}

fn edit(node: NodeEdit, dice: &mut Dice, other: Option<NodeId>) {
    _ = match dice.below(14) {
        0 => node.at(dice.point()),
        1 => node.teleport(dice.point()),
        2 => node.interpolated(!dice.one_in(3)),
        3 => node.paused(dice.one_in(2)),
        4 => node.visible(!dice.one_in(3)),
        5 => node.local_z(dice.pick(&[-1, 0, 1])),
        6 => node.global_z(dice.point().x),
        7 => node.clip(Rect::new(dice.point(), dice.point())),
        8 => node.batch(),
        9 => node.label(Label::new(dice.name())),
        10 => node.draw_nothing(),
        11 => node.remove_behaviour::<Walker>(),
        _ => add_behaviour(node, dice, other),
    };
}

/// Adds something that will itself make calls.
fn add_code(scene: &mut Scene, dice: &mut Dice) {
    let mut own = dice.fork();
    match dice.below(12) {
        0..4 => {
            let timer = timer(scene, dice);
            let result = work::any(own, SceneTimer(scene, timer));
            dice.ledger(scene).timers.extend(result.as_ref());
            dice.note(scene, "add_timer", result);
        }
        4..8 => {
            let result = listen(scene, own);
            dice.ledger(scene).listeners.extend(result.as_ref());
            dice.note(scene, "listen", result);
        }
        8 => scene.add_job(dice.phase(), work::job(&dice.name(), own)),
        9 => scene.insert(Tally::<1>(dice.bits())),
        kind => {
            let hook = move |scene: &mut Scene| {
                own.maybe_panic();
                call(scene, &mut own);
            };
            if kind == 10 { scene.on_enter(hook) } else { scene.on_exit(hook) }
        }
    }
}

pub(super) fn timer(scene: &mut Scene, dice: &mut Dice) -> Timer {
    let timer = Timer::every(dice.duration());
    match (dice.below(4), dice.node(scene)) {
        (0, Some(node)) => timer.on_node(node),
        (1, _) => timer.delay(dice.duration()),
        _ => timer.times(dice.pick(&[0, 1, 5])),
    }
}

struct SceneTimer<'a>(&'a mut Scene, Timer);

impl Site for SceneTimer<'_> {
    type Output = Result<TimerId>;

    fn take<P: Params>(self, work: impl JobFn<P> + Send) -> Result<TimerId> {
        self.0.add_timer(self.1, work)
    }
}

fn listen(scene: &mut Scene, mut dice: Dice) -> Result<ListenerId> {
    let priority = match dice.node(scene).filter(|_| dice.one_in(2)) {
        Some(node) => Priority::Node(node),
        None => Priority::Fixed(dice.pick(&[-1, 0, 1])),
    };
    match dice.below(8) {
        0 => scene.listen(priority, hear::<BeforeUpdate>(dice)),
        1 => scene.listen(priority, hear::<AfterUpdate>(dice)),
        2 => scene.listen(priority, hear::<AfterVisit>(dice)),
        3 => scene.listen(priority, hear::<AfterDraw>(dice)),
        4 => scene.listen(priority, hear::<Ping>(dice)),
        5 => scene.listen(priority, move |press: &Event<Pointer>, commands: Commands| {
            if dice.one_in(3) {
                press.swallow()
            } else {
                press.claim()
            }
            defer(&commands, dice.fork_by(press.phase as u64));
        }),
        _ => scene.listen(priority, move |ping: &Event<Ping>, mut tally: Write<Tally<2>>| {
            tally.mix((ping.0, ping.listener()));
            dice.maybe_fail()
        }),
    }
}

pub(super) fn hear<E: Debug + 'static>(
    mut dice: Dice,
) -> impl ListenerFn<E, (Write<'static, Scene>,)> {
    move |event: &Event<E>, mut scene: Write<Scene>| {
        dice.note(&mut scene, "heard", (&**event, event.listener(), event.node()));
        match dice.below(12) {
            0 => event.stop_propagation(),
            1 => _ = scene.remove_listener(event.listener()),
            _ => call(&mut scene, &mut dice),
        }
        dice.maybe_fail()
    }
}

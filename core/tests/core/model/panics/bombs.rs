//! Values that panic when they are dropped, and all the places that can hold one.

use std::panic::resume_unwind;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use frameweave::prelude::*;

use crate::apps::Log;
use crate::model::dice::{Dice, PLANTED};
use crate::model::nodes;

// These are statics because `Behaviour::reads` has no other way to state. Only one test uses them.
pub(super) static IS_ARMED: AtomicBool = AtomicBool::new(false);
/// Where each panic has come from.
pub(super) static PANICS: LazyLock<Log<&'static str>> = LazyLock::new(Log::new);

/// Each of these must have panicked for the test to count.
pub(super) const PLACES: [&str; 15] = [
    "a behaviour",
    "a listener",
    "a timer",
    "an event",
    "a hook",
    "a scene's job",
    "a scene's resource",
    "an app's resource",
    "a command",
    "a posted closure",
    "a builder",
    "a job",
    "a condition",
    "a call",
    "reads",
];

/// A second panic during an unwind would abort any Rust program, so none is made.
fn explode(place: &'static str) {
    if IS_ARMED.load(Relaxed) && !std::thread::panicking() {
        PANICS.push(place);
        resume_unwind(Box::new(PLANTED));
    }
}

/// Panics when it is dropped, and now and then when its holder is called.
pub(super) struct Bomb {
    place: &'static str,
    dice: Mutex<Dice>,
}

impl Bomb {
    fn new(place: &'static str, dice: &mut Dice) -> Self {
        Self { place, dice: Mutex::new(dice.fork()) }
    }

    fn touch(&self) {
        if self.dice.lock().unwrap().one_in(100) {
            explode("a call");
        }
    }
}

impl Drop for Bomb {
    fn drop(&mut self) {
        explode(self.place);
    }
}

impl Behaviour for Bomb {
    fn fixed_update(&mut self, _: &mut NodeMut, _: &Frame) {
        self.touch();
    }

    fn late_update(&mut self, _: &mut NodeMut, _: &Frame) {
        self.touch();
    }
}

/// A behaviour that panics as it declares what it reads.
pub(super) struct Unreadable<const N: usize>;

impl<const N: usize> Behaviour for Unreadable<N> {
    fn reads(_: &mut Reads) {
        explode("reads");
    }

    fn update(&mut self, _: &mut NodeMut, _: &Frame) {}
}

/// Gives a bomb to something in the scene, or ends something that may hold one.
pub(super) fn plant_in_scene(scene: &mut Scene, dice: &mut Dice) {
    let node = nodes::any_node(scene, dice);
    let (choice, mut own) = (dice.below(20), dice.fork());
    let mut bomb = |place| Bomb::new(place, &mut own);
    match (choice, node) {
        (0..3, _) => _ = nodes::spawn(scene, dice).behaviour(bomb("a behaviour")),
        (3, Some(node)) => _ = scene.edit(node).unwrap().behaviour(bomb("a behaviour")),
        (4, Some(node)) => _ = scene.edit(node).unwrap().remove_behaviour::<Bomb>(),
        (5 | 6, _) => {
            let (bomb, priority) = (bomb("a listener"), node.map_or(0.into(), Priority::Node));
            let id = scene.listen(priority, move |_: &Event<AfterVisit>| bomb.touch()).unwrap();
            dice.ledger(scene).listeners.push(id);
        }
        (7 | 8, _) => {
            let (bomb, timer) = (bomb("a timer"), Timer::every(dice.duration()));
            let timer = node.map_or(timer, |node| timer.on_node(node)).times(dice.pick(&[1, 50]));
            let id = scene.add_timer(timer, move || bomb.touch()).unwrap();
            dice.ledger(scene).timers.push(id);
        }
        (9, _) => scene.send(bomb("an event")),
        (10, _) => {
            let bomb = bomb("a hook");
            let hook = move |_: &mut Scene| bomb.touch();
            if dice.one_in(2) { scene.on_enter(hook) } else { scene.on_exit(hook) }
        }
        (11, _) => {
            let bomb = bomb("a scene's job");
            let job = Job::new(&format!("job {}", dice.bits()), move || bomb.touch());
            scene.add_job(dice.phase(), job);
        }
        (12, _) => scene.insert(bomb("a scene's resource")),
        (13, _) => {
            let listener = dice.known(scene, |ledger| &ledger.listeners);
            listener.map(|listener| scene.remove_listener(listener));
        }
        (14, _) => {
            let timer = dice.known(scene, |ledger| &ledger.timers);
            timer.map(|timer| scene.cancel_timer(timer));
        }
        _ => nodes::change(scene, dice),
    }
}

/// Gives a bomb to something of the app's, or ends something that may hold one.
pub(super) fn plant_in_app(app: &mut App, dice: &mut Dice) {
    let (choice, mut own) = (dice.below(8), dice.fork());
    let mut bomb = |place| Bomb::new(place, &mut own);
    let (phase, name) = (dice.phase(), dice.pick(&["first", "second"]));
    match choice {
        0 => app.insert(bomb("an app's resource")),
        1 => {
            let bomb = bomb("a posted closure");
            app.remote().post(move || bomb.touch());
        }
        2 => {
            // The second command's node is gone, so its closure is dropped without being called.
            let (called, uncalled) = (bomb("a command"), bomb("a command"));
            let node = app.scene_mut().spawn().id();
            app.remote().post(move |commands: Commands| {
                commands.defer(move |_| called.touch());
                commands.despawn(node);
                commands.edit(node, move |node| (uncalled.touch(), node).1);
            });
        }
        3 => {
            // A scene that is asked for and popped again is never built.
            let bomb = bomb("a builder");
            app.remote().post(move |mut director: Write<Director>| {
                director.push(move |_| bomb.touch());
                director.pop();
            });
        }
        4 | 5 => {
            let (job, condition) = (bomb("a job"), bomb("a condition"));
            let group = Group::new(name).with(Job::new("job", move || job.touch()));
            let group = group.run_if(move || (condition.touch(), true).1);
            // This is refused if the name is taken.
            _ = app.get_mut::<Loop>().unwrap().add(phase, group);
        }
        _ => {
            let mut main_loop = app.get_mut::<Loop>().unwrap();
            let path = main_loop.paths().find(|path| path.ends_with(name));
            path.map(|path| main_loop.remove(&path));
        }
    }
}

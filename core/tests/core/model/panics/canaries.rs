//! Code of every kind that must run once in each ordinary frame, whatever has panicked before.

use std::time::Duration;

use frameweave::prelude::*;

use super::bombs::Unreadable;
use crate::apps::Log;
use crate::model::dice::PHASES;
use crate::model::nodes::Reserved;

/// How many types of behaviour can be added in the midst of a run.
pub(super) const LATE_TYPES: usize = 4;

/// The names of the canaries that have run.
pub(super) type Songs = Log<String>;

struct Canary<const N: usize>(Songs);

impl<const N: usize> Behaviour for Canary<N> {
    fn update(&mut self, _: &mut NodeMut, _: &Frame) {
        self.0.push(format!("behaviour {N}"));
    }
}

struct Chirp;

/// Adds the app's canaries, and returns their names.
pub(super) fn add_to_app(app: &mut App, songs: &Songs) -> Vec<String> {
    let mut names = Vec::new();
    let mut canary = |name: &str| {
        let (songs, name) = (songs.clone(), name.to_owned());
        names.push(name.clone());
        move || songs.push(name.clone())
    };
    for phase in PHASES.into_iter().filter(|&phase| phase != Phase::FixedUpdate) {
        app.add_job(phase, "canary", canary(&format!("{phase:?}"))).unwrap();
    }
    app.add_timer(Timer::every(Duration::ZERO), canary("timer")).unwrap();
    let sing = canary("listener");
    app.listen(0, move |_: &Event<AfterDraw>| sing()).unwrap();

    // This one runs only if a command is applied, and its event is delivered and kept.
    let sing = canary("reader");
    app.add_job(Phase::Update, "chirp", |commands: Commands| commands.send(Chirp)).unwrap();
    let read = move |chirps: Events<Chirp>| _ = chirps.iter().next().map(|_| sing());
    app.add_job(Phase::PreLateUpdate, "read", read).unwrap();
    names
}

/// Spawns a canary of a type that the scene has yet to see, just after a type whose `reads` may
/// panic. Returns its name.
pub(super) fn add_to_scene(scene: &mut Scene, kind: usize, songs: &Songs) -> String {
    fn add<const N: usize>(node: NodeEdit, songs: Songs) {
        node.behaviour(Unreadable::<N>).behaviour(Canary::<N>(songs));
    }
    let adders: [_; LATE_TYPES] = [add::<0>, add::<1>, add::<2>, add::<3>];
    adders[kind](scene.spawn().behaviour(Reserved), songs.clone());
    format!("behaviour {kind}")
}

/// Whether [`add_to_scene`] has been given this scene.
pub(super) fn are_in(scene: &mut Scene) -> bool {
    !scene.query::<&Canary<0>>().unwrap().is_empty()
}

//! Jobs, listeners and timers that make a test's calls from every part of the frame.

use std::time::Duration;

use frameweave::prelude::*;

use super::dice::{Dice, PHASES};

/// A test's way to edit a scene, or to fill a new one.
pub(super) trait SceneCall:
    Fn(&mut Scene, &mut Dice) + Clone + Send + Sync + 'static
{
}

impl<F: Fn(&mut Scene, &mut Dice) + Clone + Send + Sync + 'static> SceneCall for F {}

/// Makes `call` from a job and a deferred command in each phase, from a listener of each of the
/// frame's own events, and from a timer. While `dice` are armed, any of these may also fail.
///
/// The job in `PostLateUpdate` stands between the last transform update and the visit.
pub(super) fn call_everywhere(app: &mut App, dice: &mut Dice, call: impl SceneCall) {
    for phase in PHASES {
        let (mut own, deferred) = (dice.fork(), call.clone());
        let defer = move |commands: Commands| {
            let (mut dice, call) = (own.fork(), deferred.clone());
            commands.defer(move |scene| call(scene, &mut dice));
            rarely_fail(&mut own)
        };
        let mut caller = caller(dice, &call);
        let edit = move |mut scene: Write<Scene>| caller(&mut scene);
        add_job(app, dice, phase, Job::new("edit", edit));
        add_job(app, dice, phase, Job::new("defer", defer));
    }
    listen::<BeforeUpdate>(app, dice, &call);
    listen::<AfterUpdate>(app, dice, &call);
    listen::<AfterVisit>(app, dice, &call);
    listen::<AfterDraw>(app, dice, &call);
    let mut caller = caller(dice, &call);
    let timer = Timer::every(Duration::from_millis(30));
    app.add_timer(timer, move |mut scene: Write<Scene>| caller(&mut scene)).unwrap();
}

/// Now and then pauses, resumes or switches scenes, from each phase and after the drawing.
pub(super) fn steer_everywhere(app: &mut App, dice: &mut Dice, build: impl SceneCall) {
    let steerer = |dice: &mut Dice| {
        let (mut dice, build) = (dice.fork(), build.clone());
        move |mut director: Write<Director>, mut time: Write<Time>| {
            if dice.one_in(24) {
                steer(&mut director, &mut time, &mut dice, &build);
            }
        }
    };
    for phase in PHASES {
        let job = Job::new("steer", steerer(dice));
        add_job(app, dice, phase, job);
    }
    let mut steer = steerer(dice);
    let after_draw = move |_: &Event<AfterDraw>, director: Write<Director>, time: Write<Time>| {
        steer(director, time);
    };
    app.listen(0, after_draw).unwrap();
}

fn steer(director: &mut Director, time: &mut Time, dice: &mut Dice, build: &impl SceneCall) {
    match dice.below(10) {
        0 => director.pause(),
        1 => director.set_playing(false),
        2 => time.set_scale(dice.pick(&[0.0, 0.0, 0.5, 2.0])).unwrap(),
        3 => director.resume(),
        _ => switch_scenes(director, dice, build),
    }
}

/// Asks for one or two changes to the stack of scenes, and never for the app's end.
pub(super) fn switch_scenes(director: &mut Director, dice: &mut Dice, build: &impl SceneCall) {
    for _ in 0..dice.pick(&[1, 1, 1, 2]) {
        match dice.below(3 + director.depth()) {
            0 => director.replace(builder(dice, build)),
            1 => director.push(builder(dice, build)),
            2 => director.push_transparent(builder(dice, build)),
            _ if director.depth() > 1 => director.pop(),
            _ => director.push(builder(dice, build)),
        }
    }
}

pub(super) fn builder<B: SceneCall>(
    dice: &mut Dice,
    build: &B,
) -> impl FnOnce(&mut Scene) + Send + use<B> {
    let (mut dice, build) = (dice.fork(), build.clone());
    move |scene| build(scene, &mut dice)
}

/// Some of the jobs go on while the app is not playing.
fn add_job(app: &mut App, dice: &mut Dice, phase: Phase, job: Job) {
    let job = if dice.one_in(3) { job.run_always() } else { job };
    app.get_mut::<Loop>().unwrap().add(phase, job).unwrap();
}

fn listen<E: 'static>(app: &mut App, dice: &mut Dice, call: &impl SceneCall) {
    let mut caller = caller(dice, call);
    app.listen(0, move |_: &Event<E>, mut scene: Write<Scene>| caller(&mut scene)).unwrap();
}

fn caller<C: SceneCall>(
    dice: &mut Dice,
    call: &C,
) -> impl FnMut(&mut Scene) -> Result<(), &'static str> + Send + use<C> {
    let (mut dice, call) = (dice.fork(), call.clone());
    move |scene| {
        call(scene, &mut dice);
        rarely_fail(&mut dice)
    }
}

/// With so many callers, the usual odds would end nearly every armed frame in its first phases.
pub(super) fn rarely_fail(dice: &mut Dice) -> Result<(), &'static str> {
    if dice.one_in(4) { dice.maybe_fail() } else { Ok(()) }
}

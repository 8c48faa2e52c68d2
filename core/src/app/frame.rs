//! The frame, written out in serial order.

use frameweave_jobs::{Condition, Group, Key, Place, Plan, Workers};
use frameweave_render::{Fonts, Meshes, Textures};

#[cfg(feature = "gpu")]
use crate::draw::submit;
use crate::draw::{labels, stats, visit};
use crate::error::Result;
use crate::events::{AfterDraw, AfterUpdate, AfterVisit, BeforeUpdate, EventHistory};
use crate::input::Input;
use crate::scene::camera::Viewport;
use crate::scene::stack;
use crate::scene::stack::{ActiveScene, Packets, Stack};
use crate::scene::{Scene, keys};
use crate::schedule::bind::{GraphJob, condition, job};
use crate::schedule::param::{Read, Write};
use crate::schedule::resources::Resources;
use crate::time::clock::Time;
use crate::update::director::Director;
use crate::update::dispatch::{dispatcher, fire_timers, send_input_events};
use crate::update::remote;
use crate::update::switch::{exit_scene, switch_scenes};

/// Without these, requests would pile up for ever.
pub(crate) const ESSENTIAL: [&str; 4] = [
    "EarlyUpdate/posted closures",
    "PostLateUpdate/apply changes",
    "PostLateUpdate/scene switch",
    "PostLateUpdate/release pool",
];

/// The small jobs at either end are pinned, so that a frame crosses to the pool once and back once.
pub(crate) fn default_loop() -> Plan<Resources> {
    let initialization = Group::new("Initialization")
        .with(advance_time().pinned())
        .with(job("sync input", sync_input).pinned());
    #[cfg(feature = "gpu")]
    let initialization = initialization.with(job("upload", submit::upload).pinned());

    let early_update = Group::new("EarlyUpdate")
        .with(dispatcher("posted closures", remote::run_posted).writes(keys::EVERYTHING).pinned())
        .with(
            dispatcher("input events", send_input_events)
                .reads(Key::of::<Input>())
                .reads(Key::of::<Viewport>())
                .pinned(),
        );
    // Last of the main thread's early jobs, so that the workers have started by then.
    #[cfg(feature = "gpu")]
    let early_update = early_update.with(
        Group::new("pipelined frame")
            .run_if(condition(submit::holds_a_frame))
            .with(job("submit", submit::submit_held).pinned())
            .with(job("present", submit::present).waits().pinned())
            .with(job("upload", submit::upload).pinned()),
    );

    let fixed_update = Group::new("FixedUpdate")
        .repeat_while(condition(next_fixed_step))
        .with(Group::new("buckets"))
        .with(apply_changes())
        .with(job("transforms", update_transforms));

    let update = Group::new("Update")
        .run_if(not_paused())
        .with(dispatcher("BeforeUpdate", |dispatch| dispatch.send(BeforeUpdate)))
        .with(Group::new("buckets"))
        .with(dispatcher("timers", fire_timers).reads(Key::of::<Time>()))
        .with(apply_changes())
        .with(dispatcher("AfterUpdate", |dispatch| dispatch.send(AfterUpdate)));

    let post_late_update = Group::new("PostLateUpdate")
        .with(apply_changes())
        .with(scene_switch())
        .with(job("transforms", update_drawn_transforms))
        .with(job("labels", labels::lay_out))
        .with(job("visit", stack::visit))
        .with(dispatcher("AfterVisit", |dispatch| dispatch.send(AfterVisit)))
        .with(job("sort and merge", stack::sort_and_merge));
    #[cfg(feature = "gpu")]
    let post_late_update = post_late_update.with(job("submit", submit::submit).pinned());
    let after_draw = dispatcher("AfterDraw", |dispatch| dispatch.send(AfterDraw));
    let post_late_update = post_late_update.with(after_draw.writes(Key::of::<Packets>()).pinned());
    #[cfg(feature = "gpu")]
    let post_late_update = post_late_update
        .with(job("present", submit::present).waits().reads(Key::of::<Packets>()).pinned());
    let post_late_update = post_late_update
        .with(job("stats", stats::record).pinned())
        .with(job("release pool", release_pool).clean_up().pinned());

    plan_of([
        initialization,
        early_update,
        fixed_update,
        Group::new("PreUpdate"),
        update,
        Group::new("PreLateUpdate").run_if(not_paused()).with(Group::new("buckets")),
        post_late_update,
    ])
}

/// What runs in place of a frame when the app ends or restarts.
pub(crate) fn closing_loop() -> Plan<Resources> {
    plan_of([Group::new("Closing").with(dispatcher("scene exit", exit_scene)).with(scene_switch())])
}

/// Draws the scenes as they stand, for a new target.
#[cfg(feature = "gpu")]
pub(crate) fn redraw_loop() -> Plan<Resources> {
    let redraw = Group::new("Redraw")
        .with(job("labels", labels::lay_out))
        .with(job("visit", stack::visit))
        .with(job("sort and merge", stack::sort_and_merge))
        .with(job("submit", submit::submit));
    plan_of([redraw])
}

/// Whether an entry has a part in a batch of fixed steps.
pub(crate) fn runs_in_batch(path: &str) -> bool {
    let others = [
        "Initialization",
        "Initialization/sync input",
        "EarlyUpdate",
        "EarlyUpdate/posted closures",
        "PostLateUpdate",
        "PostLateUpdate/release pool",
    ];
    path.split('/').next() == Some("FixedUpdate") || others.contains(&path)
}

fn plan_of<const N: usize>(phases: [Group<Resources>; N]) -> Plan<Resources> {
    let mut plan = Plan::new();
    for phase in phases {
        plan.insert(Place::End(""), phase).expect("the built-in loops are valid");
    }
    plan
}

fn advance_time() -> GraphJob {
    let advance = |from: &Resources| {
        Write::<Time>::from(from)
            .map(|mut time| time.advance(from.mode.paused, from.mode.simulates()))
    };
    GraphJob::new("time", move |from, _| advance(from))
        .writes(Key::of::<Time>())
        .reads(keys::EVERYTHING)
}

fn sync_input(mut input: Write<Input>, scene: Read<Scene>, viewport: Read<Viewport>) {
    input.sync(|pixel| scene.camera().screen_to_world(pixel, &viewport));
}

fn not_paused() -> Condition<Resources> {
    Condition::new(|from: &Resources| !from.mode.paused)
}

/// A step must do the same wherever the frames fall. So each frees what the last one despawned,
/// and one that needs a new graph or asks for another scene puts off further steps to the next
/// frame, which will have it.
fn next_fixed_step(
    mut time: Write<Time>,
    mut input: Write<Input>,
    mut scene: Write<Scene>,
    director: Read<Director>,
    stack: Read<Stack>,
    workers: Workers,
) -> bool {
    let follows_a_step = time.steps_this_frame() > 0;
    let must_wait = scene.has_outgrown_graph() || director.changes(stack.visits.len());
    let steps = !(follows_a_step && must_wait) && time.enter_fixed_step();
    if steps {
        input.begin_fixed_step();
        if follows_a_step {
            scene.release();
        }
        scene.remember_transforms(workers);
    } else {
        time.leave_fixed_steps();
        input.end_fixed_steps();
    }
    steps
}

#[track_caller]
fn apply_changes() -> GraphJob {
    dispatcher("apply changes", |dispatch| dispatch.flush())
}

fn scene_switch() -> GraphJob {
    let written = [Key::of::<Director>(), Key::of::<Stack>(), Key::of::<ActiveScene>()];
    written.into_iter().fold(dispatcher("scene switch", switch_scenes), GraphJob::writes)
}

fn update_transforms(mut scene: Write<Scene>, mut stack: Write<Stack>, workers: Workers) {
    scene.propagate(workers);
    visit::collect_changes(&mut scene, stack.top_visit());
}

fn update_drawn_transforms(
    mut scene: Write<Scene>,
    mut stack: Write<Stack>,
    time: Read<Time>,
    workers: Workers,
) {
    scene.propagate(workers);
    scene.interpolate(workers, time.step_fraction());
    visit::collect_changes(&mut scene, stack.top_visit());
    visit::collect_blended(&mut scene, stack.top_visit());
}

fn release_pool(
    mut scene: Write<Scene>,
    mut textures: Write<Textures>,
    mut meshes: Write<Meshes>,
    mut fonts: Write<Fonts>,
    mut events: Write<EventHistory>,
    time: Read<Time>,
) -> Result<()> {
    textures.end_frame();
    meshes.end_frame();
    fonts.end_frame();
    // Events wait for the next fixed step, if one is coming, since a job there may read them.
    if !time.awaits_a_step() {
        events.age();
    }
    scene.end_frame()
}

//! A steady frame allocates nothing of ours, and memory follows the scene. The counts are of the
//! whole process, so this is one test in a binary of its own.

mod counting;

use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use counting::{ALLOCATIONS, LIVE_BYTES};
use frameweave::prelude::*;
use frameweave::profile::{Detail, Timeline};

const FRAMES: usize = 40;

struct Orbit;

impl Behaviour for Orbit {
    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.rotate_z(frame.time().delta());
    }

    fn update(&mut self, node: &mut NodeMut, _: &Frame) {
        node.set_position(Vec2::from_angle(0.1).rotate(node.position()));
        node.set_global_z(node.position().y);
    }
}

struct Spawned(NodeId);
struct Ring;

#[derive(Default)]
struct Counts {
    heard: usize,
    read: usize,
}

/// Orbiting pairs, and a timer that spawns nodes for a listener to despawn a frame later.
fn level(scene: &mut Scene, nodes: u64) {
    let sprite = Sprite::solid(Color::RED, 4.0);
    for index in 0..nodes / 2 {
        let at = Vec2::splat(Random::new(1, index).range(-100.0..100.0));
        let parent = scene.spawn().at(at).sprite(sprite).behaviour(Orbit).id();
        scene.spawn_under(parent).unwrap().at(at).sprite(sprite).behaviour(Orbit);
    }
    let spawn = move |commands: Commands| {
        commands.defer(move |scene| {
            let node = scene.spawn().sprite(sprite).behaviour(Orbit).id();
            scene.send(Spawned(node));
        });
    };
    scene.add_timer(Timer::every(Duration::from_millis(10)), spawn).unwrap();
    let mut living = [None; 2];
    let despawn = move |event: &Event<Spawned>, mut counts: Write<Counts>, commands: Commands| {
        counts.heard += 1;
        if let Some(oldest) = living[counts.heard % 2].replace(event.0) {
            commands.despawn(oldest);
        }
    };
    let owner = scene.spawn().id();
    scene.listen(owner, despawn).unwrap();
}

/// A sliding camera and three more, which see a clipped batch, a label, a transparent mesh and
/// lines. Also an event for one node, and a timer that counts steps.
fn add_scenery(app: &mut App, instances: usize) {
    let cube = app.get_mut::<Meshes>().unwrap().add(Geometry::cube());
    let batch = {
        let mut scene = app.scene_mut();
        let mut deep = Camera::perspective(1.0);
        (deep.position.z, deep.mask) = (10.0, Mask::layer::<1>());
        scene.add_camera(deep);
        scene.add_camera(Camera::screen());
        scene.spawn().mask(Mask::SCREEN).label(Label::new("Score: 0"));
        scene.spawn().mesh(Mesh::new(cube).blend(Blend::Alpha)).mask(deep.mask).behaviour(Orbit);
        let clip = Rect::new(Vec2::ZERO, Vec2::splat(50.0));
        scene.spawn().sprite(Sprite::solid(Color::BLUE, 1.0)).clip(clip).batch().id()
    };
    let draw = move |mut batches: Batches, lines: Read<DebugLines>| {
        (0..100).for_each(|x| lines.add(Vec3::X * x as f32, Vec3::Y, Color::GREEN));
        batches.fill(batch, instances, |index| Instance::at(Vec3::X * index as f32))
    };
    app.add_job(Phase::Update, "draw", draw).unwrap();
    let slide = |mut scene: Write<Scene>| scene.camera_mut().position.x += 1.0;
    app.add_job(Phase::Update, "slide", slide).unwrap();
    let minimap = app.scene_mut().add_camera(Camera::screen());
    let bell = app.scene_mut().spawn().id();
    let pan = move |(mut cameras, commands): (Cameras, Commands)| {
        cameras.main_mut().position.y += 1.0;
        cameras.get_mut(minimap).unwrap().position.y += 1.0;
        commands.send_to(bell, Ring);
    };
    app.add_job(Phase::FixedUpdate, "pan", pan).unwrap();
    app.listen(bell, |_: &Event<Ring>| {}).unwrap();
    app.add_timer(Timer::every_steps(2), |_: Events<Spawned>| {}).unwrap();
}

/// The allocations in each of `FRAMES` frames, after as many to warm up.
fn allocations(mut app: App, workers: usize, nodes: u64, jobs: usize) -> [usize; FRAMES] {
    if workers == 0 {
        app.set_serial();
    } else {
        app.set_workers(workers).unwrap();
        // Makes small frames use the pool too.
        app.set_jitter(Some(Duration::from_micros(1)));
    }
    app.insert(Counts::default());
    app.insert(Timeline::new(Detail::Chunks));
    let read =
        |events: Events<Spawned>, mut counts: Write<Counts>| counts.read += events.iter().len();
    app.add_job(Phase::FixedUpdate, "read", read).unwrap();
    // The measured scene has replaced one, and has been covered by another.
    let switches: [&dyn Fn(&mut Director); 3] = [
        &|director| director.replace(move |scene| level(scene, nodes)),
        &|director| director.push_transparent(|scene| level(scene, 10)),
        &Director::pop,
    ];
    for switch in switches {
        switch(&mut app.get_mut::<Director>().unwrap());
        app.step(Duration::from_millis(20)).unwrap();
    }
    add_scenery(&mut app, nodes as usize / 4);
    for job in 0..jobs {
        app.add_job(Phase::Update, &format!("job {job}"), |_: Read<Input>, _: Commands| {})
            .unwrap();
    }
    let mut frame = |index: usize| {
        let before = ALLOCATIONS.load(Relaxed);
        app.send_input(InputEvent::Key { key: Key::Space, pressed: index.is_multiple_of(2) });
        app.step(Duration::from_millis(20)).unwrap();
        ALLOCATIONS.load(Relaxed) - before
    };
    let _warm_up: [_; FRAMES] = std::array::from_fn(&mut frame);
    let allocations = std::array::from_fn(frame);
    let counts = app.get::<Counts>().unwrap();
    assert!(counts.heard >= 4 * FRAMES && counts.read >= 3 * FRAMES);
    assert_eq!(app.scene().len() as u64, nodes + 7);
    allocations
}

/// The allocations of a host that re-sorts 10,000 nodes by local z, makes an edit of the loop that
/// changes nothing, and runs a fixed step and a frame. The count is of `FRAMES` rounds of that.
fn allocations_of_a_busy_host() -> usize {
    let mut app = App::new();
    app.set_serial();
    let nodes: Vec<_> = (0..10_000).map(|_| app.scene_mut().spawn().id()).collect();
    let mut round = |number: usize| {
        let (before, mut random) = (ALLOCATIONS.load(Relaxed), Random::new(number as u64 % 2, 0));
        for &node in &nodes {
            app.scene_mut().edit(node).unwrap().local_z(random.below(1 << 30) as i32);
        }
        app.get_mut::<Loop>().unwrap().set_enabled("Update/timers", true).unwrap();
        app.run_fixed_steps(1).unwrap();
        app.step(Duration::from_millis(20)).unwrap();
        ALLOCATIONS.load(Relaxed) - before
    };
    let _warm_up: [_; 4] = std::array::from_fn(&mut round);
    (0..FRAMES).map(round).sum()
}

/// Shoots an arrow that comes back to it in every step, and counts the hits that it takes.
struct Archer(u32);
struct Arrow(NodeId);
struct Hit;

impl Behaviour for Archer {
    fn uses(uses: &mut Uses) {
        uses.inbox::<Hit>();
        uses.any::<Arrow>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        self.0 += node.inbox::<Hit>().len() as u32;
        frame.commands().create().behaviour(Arrow(node.id())).child(|trail| trail.cosmetic());
    }
}

impl Behaviour for Arrow {}

/// The allocations in `FRAMES` frames of 3,000 archers, whose arrows a query turns into messages.
fn allocations_of_a_battle(workers: usize) -> usize {
    let mut app = App::new();
    if workers == 0 {
        app.set_serial()
    } else {
        app.set_workers(workers).unwrap()
    }
    app.scene_mut().spawn_many(3000, |_, node| node.behaviour(Archer(0))).unwrap();
    let land = |mut arrows: Query<(NodeId, &Arrow)>, commands: Commands| {
        arrows.for_each(|(arrow, Arrow(target))| {
            commands.post(*target, Hit);
            commands.despawn(arrow);
        });
    };
    app.add_job(Phase::FixedUpdate, "land", land).unwrap();
    let mut hits = Vec::new();
    let count = move |mut archers: Query<&Archer>,
                      gone: Despawned,
                      arrows: Feed<Arrow>,
                      mut all: Write<u32>| {
        archers.gather(&mut hits, |archer| Some(archer.0));
        *all = archers.reduce(|archer| archer.0, u32::min).unwrap();
        assert!(gone.iter().len() <= arrows.iter().len());
    };
    app.insert(0_u32);
    app.add_job(Phase::Update, "count", count).unwrap();
    let mut frame = |_| {
        let before = ALLOCATIONS.load(Relaxed);
        app.step(Duration::from_millis(20)).unwrap();
        ALLOCATIONS.load(Relaxed) - before
    };
    let _warm_up: [_; FRAMES] = std::array::from_fn(&mut frame);
    let allocations = (0..FRAMES).map(frame).sum();
    assert_eq!(*app.get::<u32>().unwrap() as usize, 2 * FRAMES - 2);
    allocations
}

/// The allocations in frames that sort 10,000 nodes anew, while the worker count is being tried
/// out.
fn allocations_of_an_automatic_count() -> usize {
    let mut app = App::new();
    app.set_auto_workers(Some(4)).unwrap();
    for index in 0..10_000 {
        let at = Vec2::splat(Random::new(1, index).range(-100.0..100.0));
        app.scene_mut().spawn().at(at).sprite(Sprite::solid(Color::RED, 4.0)).behaviour(Orbit);
    }
    let mut frame = |_| {
        let before = ALLOCATIONS.load(Relaxed);
        app.step(Duration::from_millis(20)).unwrap();
        (ALLOCATIONS.load(Relaxed) - before, app.auto_workers())
    };
    // The first trial comes after 20 frames.
    let _warm_up: [_; 18] = std::array::from_fn(&mut frame);
    let frames: [_; FRAMES] = std::array::from_fn(frame);
    assert!(frames.iter().any(|&(_, workers)| workers == Some(3)));
    frames.iter().map(|(allocations, _)| allocations).sum()
}

struct Kind<const NUMBER: usize>;

impl<const NUMBER: usize> Behaviour for Kind<NUMBER> {
    fn update(&mut self, node: &mut NodeMut, _: &Frame) {
        node.rotate_z(0.1);
    }
}

/// The allocations in frames of types that are scattered enough to share a pass.
fn allocations_of_fused_buckets() -> usize {
    let mut app = App::new();
    app.set_serial();
    for _ in 0..2000 {
        app.scene_mut().spawn().behaviour(Kind::<0>);
        app.scene_mut().spawn().behaviour(Kind::<1>);
        (0..6).for_each(|_| _ = app.scene_mut().spawn());
    }
    let mut frame = |_| {
        let before = ALLOCATIONS.load(Relaxed);
        app.step(Duration::from_millis(20)).unwrap();
        ALLOCATIONS.load(Relaxed) - before
    };
    let _warm_up: [_; 8] = std::array::from_fn(&mut frame);
    (0..FRAMES).map(frame).sum()
}

/// The bytes that a million nodes leave behind. The last one stays.
fn bytes_left_by_a_million_nodes() -> usize {
    let mut app = App::new();
    app.set_serial();
    app.step(Duration::from_millis(20)).unwrap();
    let (before, root) = (LIVE_BYTES.load(Relaxed), app.scene_mut().spawn().id());
    let sprite = Sprite::solid(Color::RED, 4.0);
    for _ in 0..1_000_000 {
        app.scene_mut().spawn_under(root).unwrap().sprite(sprite).behaviour(Kind::<0>);
    }
    app.scene_mut().spawn().sprite(sprite).interpolated(true);
    app.step(Duration::from_millis(20)).unwrap();
    app.scene_mut().despawn(root).unwrap();
    (0..FRAMES).for_each(|_| _ = app.step(Duration::from_millis(20)).unwrap());
    LIVE_BYTES.load(Relaxed).saturating_sub(before)
}

#[test]
fn a_steady_frame_allocates_nothing_however_many_nodes_and_jobs() {
    let scenes = [(100, 1), (20_000, 1), (100, 200)];
    for (nodes, jobs) in scenes {
        let counts = allocations(App::new(), 0, nodes, jobs);
        assert_eq!(counts, [0; FRAMES], "{nodes} nodes, {jobs} jobs");
    }
    assert_eq!(allocations_of_a_busy_host(), 0);
    assert_eq!(allocations_of_a_battle(0), 0);
    assert_eq!(allocations_of_fused_buckets(), 0);
    let bytes = bytes_left_by_a_million_nodes();
    assert!(bytes < 50_000_000, "{bytes}");
    // rayon allocates a few times to hand a frame to its pool, and now and then for its queue.
    const RAYONS: usize = 4;
    assert!(allocations_of_a_battle(3) <= RAYONS * FRAMES);
    assert_eq!(allocations_of_an_automatic_count(), 0);
    for (nodes, jobs) in scenes {
        let counts = allocations(App::new(), 3, nodes, jobs);
        let total: usize = counts.iter().sum();
        assert!(total <= RAYONS * FRAMES, "{nodes} nodes, {jobs} jobs: {counts:?}");
    }
    // wgpu allocates as it submits. Pipelining must add nothing to that.
    #[cfg(feature = "gpu")]
    {
        let [plain, pipelined] = [false, true].map(|pipelined| {
            let mut app = App::new();
            app.render_offscreen(Backend::Noop, UVec2::new(1280, 720)).unwrap();
            app.set_pipelined(pipelined);
            allocations(app, 0, 100, 1)
        });
        // Each frame submits the one before it.
        assert_eq!(pipelined[1..], plain[..FRAMES - 1]);
    }
}

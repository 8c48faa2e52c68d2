//! What the frame's hash and the step hash cover.

use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{STEP, app_on, run, square};

/// A node with a sprite, in an app that has two textures and two meshes.
struct Stage {
    app: App,
    node: NodeId,
    textures: [TextureId; 2],
    meshes: [MeshId; 2],
}

#[derive(Hash)]
struct Fuel(u32);

impl Behaviour for Fuel {}

struct Idle;

impl Behaviour for Idle {}

fn texel(red: u8) -> Image {
    Image::from_rgba(1, 1, vec![red, 0, 0, 255]).unwrap()
}

impl Stage {
    fn new() -> Self {
        let mut app = app_on(0);
        let textures = [1, 2].map(|red| app.get_mut::<Textures>().unwrap().add(texel(red)));
        let meshes = [(); 2].map(|()| app.get_mut::<Meshes>().unwrap().add(Geometry::cube()));
        let node = app.scene_mut().spawn().sprite(square()).id();
        app.scene_mut().spawn();
        Self { app, node, textures, meshes }
    }

    fn edit(&mut self, change: impl FnOnce(NodeEdit<'_>) -> NodeEdit<'_>) {
        change(self.app.scene_mut().edit(self.node).unwrap());
    }

    fn sprite(&mut self, sprite: Sprite) {
        self.edit(|node| node.sprite(sprite));
    }

    fn mesh(&mut self, change: impl FnOnce(Mesh) -> Mesh) {
        let mesh = change(Mesh::new(self.meshes[0]));
        self.edit(|node| node.mesh(mesh));
    }

    fn label(&mut self, change: impl FnOnce(Label) -> Label) {
        self.edit(|node| node.label(change(Label::new("a b"))));
    }

    fn batch(&mut self, change: fn(Instance) -> Instance) {
        self.edit(|node| node.batch());
        self.app
            .scene_mut()
            .fill_batch(self.node, 1, |_| change(Instance::at(Vec3::ZERO)))
            .unwrap();
    }

    fn camera(&mut self, change: impl FnOnce(&mut Camera)) {
        change(self.app.scene_mut().camera_mut());
    }

    fn resource<T: 'static, R>(&mut self, change: impl FnOnce(&mut T) -> R) {
        change(&mut self.app.get_mut().unwrap());
    }
}

type Change = (&'static str, fn(&mut Stage));

/// Changes that no later fixed step depends on.
const OF_THE_VIEW: &[Change] = &[
    ("size", |it| it.sprite(square().size(Vec2::splat(90.0)))),
    ("texture", |it| it.sprite(Sprite::new(it.textures[0], Vec2::ONE))),
    ("other texture", |it| it.sprite(Sprite::new(it.textures[1], Vec2::ONE))),
    ("region", |it| it.sprite(square().region(UVec2::ZERO, UVec2::ONE))),
    ("flip", |it| it.sprite(square().flip(true, false))),
    ("anchor", |it| it.sprite(square().anchor(Vec2::ZERO))),
    ("blend", |it| it.sprite(square().blend(Blend::Additive))),
    ("filter", |it| it.sprite(square().filter(Filter::Nearest))),
    ("colour", |it| it.sprite(square().color(Color::BLUE))),
    ("mesh", |it| it.mesh(|mesh| mesh)),
    ("other mesh", |it| {
        let other = Mesh::new(it.meshes[1]);
        it.mesh(|_| other);
    }),
    ("unlit", |it| it.mesh(|mesh| mesh.unlit(true))),
    ("two-sided", |it| it.mesh(|mesh| mesh.two_sided(true))),
    ("mesh's blend", |it| it.mesh(|mesh| mesh.blend(Blend::Cutout))),
    ("label", |it| it.label(|label| label)),
    ("label's colour", |it| it.label(|label| label.color(Color::RED))),
    ("label's size", |it| it.label(|label| label.size(17.0))),
    ("label's anchor", |it| it.label(|label| label.anchor(Vec2::ZERO))),
    ("label's alignment", |it| it.label(|label| label.align(Align::Right))),
    ("label's width", |it| it.label(|label| label.wrap(5.0))),
    ("batch", |it| it.batch(|instance| instance)),
    ("instance's region", |it| it.batch(|instance| instance.region(UVec2::ZERO, UVec2::ONE))),
    ("instance's scale", |it| it.batch(|instance| instance.scale(Vec3::splat(2.0)))),
    ("clip", |it| it.edit(|node| node.clip(Rect::new(Vec2::ZERO, Vec2::ONE)))),
    ("other clip", |it| it.edit(|node| node.clip(Rect::new(Vec2::ZERO, Vec2::splat(2.0))))),
    ("tint", |it| it.edit(|node| node.tint(Color::GREEN))),
    ("layers", |it| it.edit(|node| node.mask(Mask::ALL))),
    ("global z", |it| it.edit(|node| node.global_z(1.0))),
    ("interpolation", |it| it.edit(|node| node.interpolated(true))),
    ("camera's place", |it| it.camera(|camera| camera.position.x = 1.0)),
    ("zoom", |it| it.camera(|camera| camera.zoom = 1.1)),
    ("background", |it| it.camera(|camera| camera.background = Color::RED)),
    ("camera's area", |it| it.camera(|camera| camera.area.max.x = 0.9)),
    ("second camera", |it| _ = it.app.scene_mut().add_camera(Camera::screen())),
    ("light", |it| it.app.scene_mut().light_mut().color = Color::RED),
    ("viewport", |it| it.app.set_viewport(Viewport::new(UVec2::splat(99), 1.0).unwrap()).unwrap()),
    ("texels", |it| {
        let texture = it.textures[0];
        it.app.state_hash();
        it.resource(|all: &mut Textures| all.replace(texture, texel(9)).unwrap());
    }),
    ("debug line", |it| {
        it.resource(|all: &mut DebugLines| all.add(Vec3::ZERO, Vec3::X, Color::RED))
    }),
    ("timer", |it| _ = it.app.add_timer(Timer::once(9 * STEP), || {})),
    ("later timer", |it| _ = it.app.add_timer(Timer::once(10 * STEP), || {})),
    ("listener", |it| _ = it.app.listen(0, |_: &Event<Fuel>| {})),
    ("held key", |it| it.app.send_input(InputEvent::Key { key: Key::A, pressed: true })),
    ("cap on a delta", |it| it.resource(|time: &mut Time| time.set_max_delta(1.0))),
    ("disabled job", |it| it.resource(|all: &mut Loop| all.set_enabled("Update/timers", false))),
    ("time towards a step", |it| _ = it.app.step(STEP / 4)),
];

const OF_THE_SIMULATION: &[Change] = &[
    ("place", |it| it.edit(|node| node.at(Vec2::X))),
    ("local z", |it| it.edit(|node| node.local_z(-1))),
    ("order of siblings", |it| it.edit(|node| node.local_z(1).local_z(0))),
    ("paused node", |it| it.edit(|node| node.paused(true))),
    ("behaviour", |it| it.edit(|node| node.behaviour(Fuel(1)))),
    ("two behaviours", |it| {
        it.edit(|node| node.behaviour(Fuel(1)));
        it.app.scene_mut().spawn().behaviour(Idle);
    }),
    ("their buckets in the other order", |it| {
        it.app.scene_mut().spawn().behaviour(Idle);
        it.edit(|node| node.behaviour(Fuel(1)));
    }),
    ("further node", |it| _ = it.app.scene_mut().spawn()),
    ("child", |it| _ = it.app.scene_mut().spawn_under(it.node)),
    ("next id", |it| {
        let node = it.app.scene_mut().spawn().id();
        it.app.scene_mut().despawn(node).unwrap();
    }),
    ("fixed step", |it| it.resource(|time: &mut Time| time.set_fixed_step(0.015))),
    ("covering scene", |it| it.resource(|director: &mut Director| director.push(|_| {}))),
    ("covered node", |it| {
        it.edit(|node| node.at(Vec2::X));
        it.resource(|director: &mut Director| director.push(|_| {}));
    }),
];

/// The frame's hash and the step hash, a frame after `change`.
fn hashes_after(change: fn(&mut Stage)) -> (u64, u64) {
    let mut stage = Stage::new();
    change(&mut stage);
    run(&mut stage.app, 1);
    (stage.app.state_hash(), stage.app.step_hash())
}

fn assert_all_differ<'a>(hashes: impl Iterator<Item = (&'a str, u64)>) {
    let mut seen = HashMap::new();
    for (name, hash) in hashes {
        assert_eq!(seen.insert(hash, name), None, "hashes as `{name}` does");
    }
}

const NOTHING: Change = ("nothing", |_| {});

#[test]
fn every_change_gives_the_frame_a_hash_of_its_own() {
    let changes = OF_THE_VIEW.iter().chain(OF_THE_SIMULATION).chain([&NOTHING]);
    assert_all_differ(changes.map(|&(name, change)| (name, hashes_after(change).0)));
}

#[test]
fn the_step_hash_follows_the_simulation_and_not_the_view() {
    let changes = OF_THE_SIMULATION.iter().chain([&NOTHING]);
    assert_all_differ(changes.map(|&(name, change)| (name, hashes_after(change).1)));
    for &(name, change) in OF_THE_VIEW {
        assert_eq!(hashes_after(change).1, hashes_after(NOTHING.1).1, "{name}");
    }
}

#[test]
fn an_edit_that_is_undone_leaves_the_hash_as_it_was() {
    let mut stage = Stage::new();
    run(&mut stage.app, 1);
    let before = stage.app.state_hash();
    stage.edit(|node| node.at(Vec2::X).tint(Color::RED).local_z(0));
    assert_ne!(stage.app.state_hash(), before);
    stage.edit(|node| node.at(Vec2::ZERO).tint(Color::WHITE));
    assert_eq!(stage.app.state_hash(), before);
}

#[test]
fn a_world_transform_that_is_out_of_date_counts() {
    let [first, second] = [1.0, 2.0].map(|x| {
        let mut stage = Stage::new();
        stage.edit(|node| node.at(Vec2::X * x));
        run(&mut stage.app, 1);
        stage.edit(|node| node.at(Vec2::ZERO));
        stage.app.state_hash()
    });
    assert_ne!(first, second);
}

#[test]
fn all_nans_hash_alike_and_a_length_counts_as_64_bits() {
    let hash = |nan: f32, length: fn(&mut dyn Hasher)| {
        let mut stage = Stage::new();
        stage.edit(|node| node.at(Vec2::splat(nan)).global_z(nan).visible(false));
        stage.app.insert(nan);
        stage.app.hash_resource(move |&value: &f32, hasher| {
            hasher.write_f32(value);
            hasher.write_f64(value.into());
            length(hasher);
        });
        (stage.app.state_hash(), stage.app.step_hash())
    };
    assert_eq!(
        hash(f32::from_bits(0xffc0_0000), |hasher| hasher.write_usize(7)),
        hash(f32::from_bits(0x7fc0_0123), |hasher| hasher.write(&7_u64.to_le_bytes()))
    );
}

/// Over many chunks, each node drifts in fixed steps, and now and then replaces itself.
fn drifting(workers: usize) -> App {
    #[derive(Hash)]
    struct Drift(u64);

    impl Behaviour for Drift {
        fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
            self.0 += node.id().number() + 1;
            node.set_position(node.position() + frame.time().delta() * (self.0 % 7) as f32);
            if self.0.is_multiple_of(101) {
                frame.commands().despawn(node.id());
                frame.commands().spawn(|node| node.sprite(square()).behaviour(Drift(1)));
            }
        }

        fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
            node.set_visible(frame.time().frame().is_multiple_of(2));
        }
    }

    let mut app = app_on(workers);
    app.hash_behaviour(Drift::hash);
    (0..5000).for_each(|_| _ = app.scene_mut().spawn().interpolated(true).behaviour(Drift(0)));
    app
}

#[test]
fn the_step_hash_is_the_same_wherever_frames_fall() -> Result<()> {
    let mut lone_steps = drifting(0);
    lone_steps.run_fixed_steps(12)?;
    for (workers, delta) in [(0, STEP), (3, STEP * 4), (2, STEP / 2)] {
        let mut app = drifting(workers);
        while app.get::<Time>()?.elapsed() < STEP * 12 {
            app.step(delta)?;
        }
        app.step(Duration::ZERO)?;
        assert_eq!(app.step_hash(), lone_steps.step_hash(), "frames of {delta:?}");
    }
    Ok(())
}

#[test]
fn both_hashes_see_every_node_and_instance_on_any_number_of_workers() -> Result<()> {
    let mut app = drifting(0);
    let batch = app.scene_mut().spawn().sprite(square()).batch().id();
    let nodes: Vec<_> = app.scene().children(None)?.step_by(499).collect();
    let mut hashes = Vec::new();
    for (index, node) in nodes.into_iter().enumerate() {
        app.scene_mut().edit(node)?.at(Vec2::ONE);
        let moved = app.state_hash();
        let place = |at| Instance::at(Vec3::X * f32::from(at == index * 499));
        app.scene_mut().fill_batch(batch, 5000, place)?;
        app.set_serial();
        let serial = (app.state_hash(), app.step_hash());
        app.set_workers(2 + index % 3)?;
        assert_eq!((app.state_hash(), app.step_hash()), serial);
        hashes.extend([moved, serial.0, serial.1]);
    }
    assert_all_differ(hashes.into_iter().map(|hash| ("an earlier state", hash)));
    Ok(())
}

#[test]
fn users_state_counts_in_covered_scenes_and_under_a_scenes_own_resource() {
    let hash = |resource, behaviour| {
        let mut stage = Stage::new();
        stage.app.insert(Fuel(resource));
        stage.app.hash_resource(Fuel::hash);
        stage.app.hash_behaviour(Fuel::hash);
        stage.edit(|node| node.behaviour(Fuel(behaviour)));
        stage.resource(|director: &mut Director| director.push(|scene| scene.insert(Fuel(0))));
        run(&mut stage.app, 2);
        stage.app.step_hash()
    };
    assert_all_differ(
        [("neither", hash(1, 1)), ("resource", hash(2, 1)), ("behaviour", hash(1, 2))].into_iter(),
    );
}

#[test]
fn the_types_that_no_hash_covers_are_named() {
    struct Marker;
    let mut stage = Stage::new();
    stage.app.insert(Marker);
    stage.app.insert(vec![0_u8]);
    stage.edit(|node| node.behaviour(Fuel(1)));
    assert_eq!(stage.app.unhashed_types(), ["Fuel", "Vec<u8>"]);
    stage.app.hash_behaviour(Fuel::hash);
    assert_eq!(stage.app.unhashed_types(), ["Vec<u8>"]);
}

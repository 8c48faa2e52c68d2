//! A scene with one of everything that can be drawn, and every property of each as a choice.

use frameweave::Align;
use frameweave::prelude::*;

use super::choices::Choices;

/// Sets some of the stage's properties. Calling it again changes only what is chosen differently.
pub(super) type Part = fn(&mut Scene, &Cast, &mut Choices);

pub(super) const PARTS: [Part; 17] = [
    sprite, mesh, label, instances, transform, tint, visibility, mask, clip, global_z, local_z,
    parent, presence, light, camera, inset, lens,
];

#[derive(Clone, Copy)]
pub(super) struct Assets {
    pub(super) textures: [TextureId; 2],
    pub(super) meshes: [MeshId; 2],
}

/// The stage's nodes, a quarter of the view for each kind. All are children of `root`.
#[derive(Clone, Copy)]
pub(super) struct Cast {
    assets: Assets,
    root: NodeId,
    sprite: NodeId,
    /// Overlaps the sprite, so that their order shows.
    rival: NodeId,
    mesh: NodeId,
    label: NodeId,
    batch: NodeId,
    inset: CameraId,
}

impl Cast {
    pub(super) fn spawn(scene: &mut Scene, assets: Assets) -> Self {
        let root = scene.spawn().id();
        let mut child = |x, y| scene.spawn_under(root).unwrap().at(Vec2::new(x, y)).id();
        let (rival, sprite) = (child(-10.0, 10.0), child(-15.0, 15.0));
        let (mesh, label, batch) = (child(14.0, 14.0), child(-14.0, -14.0), child(14.0, -14.0));
        scene.edit(rival).unwrap().sprite(Sprite::solid(Color::hex(0x806040), 14.0));
        scene
            .edit(batch)
            .unwrap()
            .sprite(Sprite::new(assets.textures[0], Vec2::splat(8.0)))
            .batch();
        let inset = scene.add_camera(Camera::orthographic());
        Self { assets, root, sprite, rival, mesh, label, batch, inset }
    }

    /// A node for a property that all kinds have.
    fn any(&self, choices: &Choices) -> NodeId {
        let nodes = [self.root, self.sprite, self.mesh, self.label, self.batch];
        choices.clone().any("which node", &nodes)
    }
}

const BLENDS: [Blend; 4] = [Blend::Alpha, Blend::Additive, Blend::Opaque, Blend::Cutout];
const FILTERS: [Filter; 2] = [Filter::Nearest, Filter::Linear];
const WRAPS: [Wrap; 3] = [Wrap::Repeat, Wrap::Clamp, Wrap::Mirror];
const ANCHORS: [Vec2; 3] = [Vec2::splat(0.5), Vec2::new(0.3, 0.5), Vec2::new(0.5, 0.7)];

fn sprite(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    let size = Vec2::splat(16.0) + choose.offset("sprite size");
    let corner = choose.any("sprite region corner", &[UVec2::ZERO, UVec2::X, UVec2::Y]);
    let texels = choose.any("sprite region size", &[[2, 2], [3, 2], [2, 3]]);
    let sprite = Sprite::new(choose.any("sprite texture", &cast.assets.textures), size)
        .region(corner, texels.into())
        .color(choose.color("sprite colour"))
        .anchor(choose.any("sprite anchor", &ANCHORS))
        .flip(choose.flag("sprite flip x"), choose.flag("sprite flip y"))
        .filter(choose.any("sprite filter", &FILTERS))
        .blend(choose.any("sprite blend", &BLENDS));
    scene.edit(cast.sprite).unwrap().sprite(sprite);
}

fn mesh(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    let mesh = Mesh::new(choose.any("mesh geometry", &cast.assets.meshes))
        .texture(choose.any("mesh texture", &cast.assets.textures))
        .color(choose.color("mesh colour"))
        .filter(choose.any("mesh filter", &FILTERS))
        .blend(choose.any("mesh blend", &BLENDS))
        .wrap(choose.any("mesh wrap u", &WRAPS), choose.any("mesh wrap v", &WRAPS))
        .two_sided(choose.flag("mesh sides"))
        .unlit(choose.first("mesh lighting", &[false, true]));
    let rotation = Quat::from_rotation_x(0.5) * Quat::from_rotation_y(0.6);
    let place =
        Transform { translation: Vec3::new(14.0, 14.0, 0.0), rotation, scale: Vec3::splat(16.0) };
    scene.edit(cast.mesh).unwrap().mesh(mesh).transform(place);
}

fn label(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    let label = Label::new(choose.any("label text", &["ab c def", "ab c deg"]))
        .size(choose.any("label size", &[10.0, 11.0]))
        .color(choose.color("label colour"))
        .anchor(choose.any("label anchor", &ANCHORS))
        .wrap(choose.first("label wrap", &[28.0, 100.0]))
        .align(choose.any("label alignment", &[Align::Left, Align::Center, Align::Right]));
    scene.edit(cast.label).unwrap().label(label);
}

/// Only the last instance differs, and sometimes it follows enough others to be in a later chunk.
fn instances(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    let last = Instance::at(choose.offset("instance position").extend(0.0))
        .color(choose.color("instance colour"))
        .rotation(Quat::from_rotation_z(choose.any("instance rotation", &[0.0, 0.5])))
        .scale(Vec3::ONE + choose.offset("instance scale").extend(0.0) / 6.0)
        .region(choose.any("instance region", &[UVec2::ZERO, UVec2::X]), UVec2::splat(2));
    let hidden = choose.clone().any("hidden instances", &[0, 0, 0, 2500]);
    let count = hidden + choose.first("instance count", &[1, 0]);
    let instance = |index| if index < hidden { Instance::at(Vec3::X * 500.0) } else { last };
    scene.fill_batch(cast.batch, count, instance).unwrap();
}

fn transform(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    scene.edit(cast.root).unwrap().transform(Transform {
        translation: choose.offset("position").extend(0.0),
        rotation: Quat::from_rotation_z(choose.any("rotation", &[0.0, 0.1])),
        scale: choose.any("scale", &[Vec3::ONE, Vec3::new(0.9, 1.0, 1.0)]),
    });
}

fn tint(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    scene.edit(cast.any(choose)).unwrap().tint(choose.color("tint"));
}

fn visibility(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    scene.edit(cast.any(choose)).unwrap().visible(choose.first("visible", &[true, false]));
}

fn mask(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    let masks = [None, Some(Mask::SCREEN), Some(Mask::layer::<1>())];
    scene.edit(cast.any(choose)).unwrap().mask(choose.first("mask", &masks));
}

fn clip(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    let rect = Rect::new(Vec2::splat(-20.0), Vec2::splat(17.0) + choose.offset("clip size"));
    scene.edit(cast.root).unwrap().clip(choose.first("clip", &[Some(rect), None]));
}

fn global_z(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    scene.edit(cast.rival).unwrap().global_z(choose.first("global z", &[0.0, 1.0]));
}

fn local_z(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    scene.edit(cast.rival).unwrap().local_z(choose.first("local z", &[0, 1]));
}

fn parent(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    if let Some(parent) = choose.first("parent", &[None, Some(None), Some(Some(cast.sprite))]) {
        scene.set_parent_in_place(cast.rival, parent).unwrap();
    }
}

fn presence(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    match choose.first("presence", &["kept", "despawned", "emptied"]) {
        "despawned" => scene.despawn(cast.any(choose)).unwrap(),
        "emptied" => _ = scene.edit(cast.any(choose)).unwrap().draw_nothing(),
        _ => {}
    }
}

fn light(scene: &mut Scene, _: &Cast, choose: &mut Choices) {
    *scene.light_mut() = Light::new(
        choose.any("light direction", &[Vec3::NEG_Z, Vec3::new(1.0, -1.0, -1.0)]),
        choose.any("light colour", &[Color::hex(0xc0c0c0), Color::hex(0xc08040)]),
        choose.any("ambient light", &[Color::hex(0x202020), Color::hex(0x606060)]),
    );
}

fn camera(scene: &mut Scene, _: &Cast, choose: &mut Choices) {
    let camera = scene.camera_mut();
    camera.position = choose.offset("camera position").extend(camera.position.z);
    camera.rotation = Quat::from_rotation_z(choose.any("camera rotation", &[0.0, 0.1]));
    camera.zoom = choose.any("camera zoom", &[1.0, 0.9]);
    camera.anchor = choose.first("camera anchor", &ANCHORS);
    camera.background = choose.any("background", &[Color::hex(0x102030), Color::hex(0x302010)]);
    camera.fit = choose.first("camera fit", &[None, Some(Vec2::new(80.0, 60.0))]);
    camera.mask = choose.first("camera mask", &[Mask::WORLD, Mask::SCREEN]);
}

/// A second camera, which draws the stage again in a corner.
fn inset(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    let camera = scene.added_camera_mut(cast.inset).unwrap();
    let corner = Vec2::splat(0.25) + choose.offset("camera area") / 64.0;
    camera.area = Rect::new(Vec2::new(0.0, 0.0), corner);
    camera.order = choose.first("camera order", &[1, -1]);
    camera.enabled = choose.first("camera enabled", &[true, false]);
    camera.background = Color::hex(0x004000);
}

fn lens(scene: &mut Scene, cast: &Cast, choose: &mut Choices) {
    let camera = scene.added_camera_mut(cast.inset).unwrap();
    let projections = [1.0, 1.3].map(Projection::Perspective);
    camera.projection =
        choose.any("projection", &[projections[0], projections[1], Projection::Orthographic]);
    camera.position.z = 50.0;
    camera.near = choose.first("near plane", &[1.0, 55.0]);
    camera.far = choose.first("far plane", &[100.0, 45.0]);
}

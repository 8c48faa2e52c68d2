//! A camera draws a label to a texture, which a turning cube shows with smooth edges.

use frameweave::prelude::*;

struct Turn;

impl Behaviour for Turn {
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.rotate_y(frame.time().delta());
    }
}

fn main() -> Result<()> {
    let mut app = App::new();
    let target = app.get_mut::<Textures>()?.add_target(UVec2::splat(256))?;
    let cube = app.get_mut::<Meshes>()?.add(Geometry::cube());
    let (mut scene, mut filming) = (app.scene_mut(), Camera::orthographic());
    (filming.target, filming.mask, filming.background) =
        (Some(target), Mask::layer::<1>(), Color::BLUE);
    scene.add_camera(filming);
    scene.spawn().mask(filming.mask).label(Label::new("Hello").size(80.0));

    let camera = scene.camera_mut();
    *camera = Camera::perspective(1.0);
    (camera.position, camera.msaa) = (Vec3::Z * 2.5, true);
    scene.spawn().mesh(Mesh::new(cube).texture(target.texture())).behaviour(Turn);
    drop(scene);
    app.run()
}

//! From one tiny atlas: a nine-slice panel, an animation, a small copy through mipmaps, and a batch
//! that is interpolated between slow steps. The camera snaps to pixels.

use frameweave::Flipbook;
use frameweave::prelude::*;

fn main() -> Result<()> {
    let mut app = App::new();
    // Four framed cells of 16 texels, each in its own hue.
    let texel = |index: u32| {
        let is_border = [index % 16, index / 64].iter().any(|it| !(3..13).contains(it));
        Color::hsv((index % 64 / 16) as f32 / 4.0, 0.7, if is_border { 1.0 } else { 0.3 })
            .to_srgb8()
    };
    let image = Image::from_rgba(64, 16, (0..1024).flat_map(texel).collect())?;
    let atlas = app.get_mut::<Textures>()?.add(image.with_mipmaps());
    let cell = Sprite::new(atlas, Vec2::splat(16.0)).region(UVec2::ZERO, UVec2::splat(16));

    let mut scene = app.scene_mut();
    (scene.camera_mut().zoom, scene.camera_mut().snap) = (4.0, true);
    let sharp = cell.filter(Filter::Nearest);
    scene.spawn().nine_slice(sharp.size(Vec2::new(160.0, 90.0)), [3; 4]);
    scene.spawn().behaviour(Flipbook::of_sheet(sharp, 4, 4, 3.0));
    let dots = scene.spawn().sprite(cell.size(Vec2::splat(2.0))).batch().id();
    drop(scene);

    app.get_mut::<Time>()?.set_fixed_step(0.2)?;
    app.add_job(Phase::FixedUpdate, "circle", move |time: Read<Time>, mut batches: Batches| {
        let angle = |index| (time.step() + 2 * index as u64) as f32 * 0.2;
        let at = |index| frameweave::math::vec2_from_angle(angle(index)).extend(0.0) * 30.0;
        batches.fill_interpolated(dots, 12, |index| Instance::at(at(index)))
    })?;
    app.run()
}

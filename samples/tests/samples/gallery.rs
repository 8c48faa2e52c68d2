//! `gallery` shows an image's own pixels, and black around them.

use frameweave::prelude::*;
use frameweave_samples::{FRAME, Sample, Settings};

/// No pixel is like its neighbours, so any shift or blur shows.
fn noise(size: UVec2) -> Image {
    let texel = |index| (Random::new(3, index).bits() as u32 | 0xff00_0000).to_le_bytes();
    let bytes = (0..size.element_product().into()).flat_map(texel).collect();
    Image::from_rgba(size.x, size.y, bytes).unwrap()
}

fn showing(image: &Image) -> App {
    let file = tempfile::NamedTempFile::new().unwrap();
    image.save(&file).unwrap();
    let settings = Settings { texture: Some(file.path().into()), ..Settings::default() };
    let mut app = Sample::named("gallery").unwrap().build(&settings).unwrap();
    app.render_offscreen(Backend::Auto, UVec2::ONE).unwrap();
    app
}

#[track_caller]
fn assert_centred(app: &mut App, image: &Image, view: UVec2, scale: f32) {
    app.set_viewport(Viewport::new(view, scale).unwrap()).unwrap();
    app.step(FRAME).unwrap();
    let shot = app.screenshot().unwrap();
    assert_eq!(shot.size(), view);
    let margin = (view.as_ivec2() - image.size().as_ivec2()) >> 1_i32;
    for (x, y) in (0..view.y).flat_map(|y| (0..view.x).map(move |x| (x, y))) {
        let texel = UVec2::new(x, y).wrapping_add_signed(-margin);
        let [red, green, blue, _] = image.pixel(texel.x, texel.y);
        assert_eq!(shot.pixel(x, y), [red, green, blue, 255], "{x}, {y} of {view} at {scale}");
    }
}

#[test]
fn each_texel_is_one_pixel_at_any_size_and_scale() {
    for size in [[1, 1], [16, 9], [33, 20], [8191, 3]] {
        let image = noise(size.into());
        let mut app = showing(&image);
        for view in [[48, 32], [47, 31], [10, 5]] {
            for scale in [1.0, 1.1, 1.5, 2.0] {
                assert_centred(&mut app, &image, view.into(), scale);
            }
        }
    }
}

#[test]
fn the_first_screenshot_is_whole_however_slow_the_upload() {
    let image = noise(UVec2::new(40, 40));
    let mut app = showing(&image);
    app.get_mut::<Textures>().unwrap().set_upload_budget(FRAME, 1);
    assert_centred(&mut app, &image, UVec2::new(50, 45), 1.0);
}

use frameweave_render::{Backend, Blend, Color, Filter, Label, Look, Material, Quad, TextureId};
use glam::{Vec2, Vec3};

use crate::stage::{
    BLACK, BLUE, GREEN, RED, Stage, assert_near, renderer, square, tinted, whole_view,
};

#[test]
fn each_blend_treats_alpha_as_it_says() {
    let mut stage = Stage::new(Backend::Auto);
    let texture = stage.texture(3, &[[255, 0, 0, 0], [255, 0, 0, 127], [255, 0, 0, 128]]);
    stage.packet.views[0].background = Color::BLUE;
    stage.order(&[0]);
    for (blend, wanted) in [
        (Blend::Opaque, [RED; 3]),
        (Blend::Cutout, [BLUE, BLUE, RED]),
        (Blend::Alpha, [BLUE, [187, 0, 188, 255], [188, 0, 187, 255]]),
        (Blend::Additive, [BLUE, [187, 0, 255, 255], [188, 0, 255, 255]]),
    ] {
        for filter in [Filter::Linear, Filter::Nearest] {
            let material = Material::sprite(texture, blend, filter);
            stage.place(0, square(0.0, 0.0, 3.0), Look::default(), material);
            stage.order(&[0]);
            let image = stage.shoot();
            (0..).zip(wanted).for_each(|(x, wanted)| assert_near(image.pixel(x, 19), wanted));
        }
    }
}

#[test]
fn added_light_shows_on_a_transparent_target() {
    let mut stage = Stage::new(Backend::Auto);
    stage.packet.views[0].background = Color::TRANSPARENT;
    let material = Material::sprite(TextureId::WHITE, Blend::Additive, Filter::Linear);
    stage.place(0, whole_view(), tinted(Color::RED.with_alpha(0.5)), material);
    stage.order(&[0]);
    assert_near(stage.shoot().pixel(5, 5), [255, 0, 0, 128]);
}

#[test]
fn nearest_filtering_at_its_own_size_gives_every_pixel_even_mirrored_or_off_the_grid() {
    let mut stage = Stage::new(Backend::Auto);
    let texel = |index: u32| [index as u8, !index as u8, (index * 7) as u8, 255];
    let texture = stage.texture(16, &(0..256).map(texel).collect::<Vec<_>>());
    let material = Material::sprite(texture, Blend::Alpha, Filter::Nearest);
    for (left, mirrored) in [(0.0, false), (0.5, false), (0.0, true), (0.5, true)] {
        let mut quad = square(left, 4.0, 16.0);
        if mirrored {
            (quad.origin, quad.x) = (quad.origin + quad.x, -quad.x);
        }
        stage.place(0, quad, Look::default(), material);
        stage.order(&[0]);
        let image = stage.shoot();
        for index in 0..256 {
            let x = if mirrored { 15 - index % 16 } else { index % 16 };
            assert_eq!(image.pixel(x, index / 16), texel(index), "at {left}, {mirrored}");
        }
    }
}

#[test]
fn a_region_past_the_edge_shows_the_edge() {
    let mut stage = Stage::new(Backend::Auto);
    let texture = stage.texture(2, &[RED, GREEN]);
    for filter in [Filter::Linear, Filter::Nearest] {
        for region in [[1, 0, 50, 50], [u16::MAX; 4], [1, 0, 1, 0]] {
            let material = Material::sprite(texture, Blend::Alpha, filter);
            stage.place(0, whole_view(), Look { region, ..Look::default() }, material);
            stage.order(&[0]);
            assert_eq!(stage.shoot().pixel(15, 15), GREEN);
        }
    }
}

#[test]
fn new_glyphs_show_at_once_and_reach_a_new_renderer() {
    let mut stage = Stage::new(Backend::Auto);
    let mut glyphs = Vec::new();
    // Stretched over the view, these have ink in the middle, and an O has none.
    for (text, wanted) in [("I", RED), ("O", BLACK), ("T", RED)] {
        let label = Label::new(text).size(64.0).color(Color::RED).anchor(Vec2::ZERO);
        stage.fonts.lay_out(&label, 1.0, &mut glyphs);
        let quad = Quad { origin: Vec3::new(0.5, 0.5, 0.0), ..whole_view() };
        for is_new in [false, true] {
            if is_new {
                stage.renderer = renderer(Backend::Auto);
                stage.renderer.attach(&mut stage.packet);
                assert!(stage.packet.begin());
            }
            stage.set(0, quad, glyphs[0].look, glyphs[0].texture);
            stage.order(&[0]);
            assert_eq!(stage.shoot().pixel(10, 9), wanted, "{text}");
        }
    }
}

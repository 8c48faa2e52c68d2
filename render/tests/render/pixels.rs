use frameweave_jobs::Pool;
use frameweave_render::{Backend, Color, Look, TextureId, Textures};
use glam::UVec2;

use crate::stage::{
    BLACK, BLUE, GREEN, RED, SIDE, Stage, assert_near, renderer, square, tinted, whole_view,
};

const PLAIN: TextureId = TextureId::WHITE;

#[test]
fn later_sprites_cover_earlier_ones_across_batches() {
    let mut stage = Stage::new(Backend::Auto);
    let green = stage.texture(1, &[GREEN]);
    stage.set(0, square(0.0, 0.0, 4.0), tinted(Color::RED), PLAIN);
    stage.set(1, square(0.0, 0.0, 8.0), Look::default(), green);
    stage.set(2, square(0.0, 0.0, 12.0), tinted(Color::BLUE), PLAIN);
    for (order, calls, wanted) in
        [([2, 1, 0], 3, [RED, GREEN, BLUE, BLACK]), ([0, 2, 1], 2, [GREEN, GREEN, BLUE, BLACK])]
    {
        stage.order(&order);
        let image = stage.shoot();
        assert_eq!([2, 6, 10, 14].map(|x| image.pixel(x, SIDE - 1)), wanted);
        assert_eq!((image.pixel(2, 0), stage.packet.draw_calls()), (BLACK, calls));
    }
}

#[test]
fn a_texture_is_upright_and_a_negative_axis_mirrors_it() {
    let mut stage = Stage::new(Backend::Auto);
    let texture = stage.texture(2, &[RED, GREEN, BLUE, [255; 4]]);
    let mut quad = whole_view();
    stage.order(&[0]);
    for wanted in [[RED, GREEN, BLUE, [255; 4]], [GREEN, RED, [255; 4], BLUE]] {
        stage.set(0, quad, Look::default(), texture);
        let image = stage.shoot();
        assert_eq!([(0, 0), (19, 0), (0, 19), (19, 19)].map(|(x, y)| image.pixel(x, y)), wanted);
        (quad.origin, quad.x) = (quad.origin + quad.x, -quad.x);
    }
}

#[test]
fn a_region_shows_nothing_of_its_neighbours() {
    let mut stage = Stage::new(Backend::Auto);
    let texture = stage.texture(2, &[RED, GREEN, BLUE, RED]);
    stage.set(0, whole_view(), Look { region: [1, 0, 1, 1], ..Look::default() }, texture);
    stage.order(&[0]);
    let image = stage.shoot();
    assert!((0..SIDE * SIDE).all(|index| image.pixel(index % SIDE, index / SIDE) == GREEN));
}

#[test]
fn srgb_values_reach_the_picture_unchanged() {
    let mut stage = Stage::new(Backend::Auto);
    let texture = stage.texture(1, &[[200, 100, 30, 255]]);
    stage.packet.views[0].background = Color::hex(0x20_40_80);
    stage.set(0, square(0.0, 0.0, 4.0), tinted(Color::hex(0x80_10_c0)), PLAIN);
    stage.set(1, square(4.0, 0.0, 4.0), Look::default(), texture);
    stage.order(&[0, 1]);
    let image = stage.shoot();
    assert_near(image.pixel(2, 18), [0x80, 0x10, 0xc0, 255]);
    assert_near(image.pixel(6, 18), [200, 100, 30, 255]);
    assert_near(image.pixel(10, 18), [0x20, 0x40, 0x80, 255]);
}

#[test]
fn alpha_of_tint_and_texture_blends_in_linear_light() {
    let mut stage = Stage::new(Backend::Auto);
    let texture = stage.texture(1, &[[255, 0, 0, 128]]);
    stage.set(0, square(0.0, 0.0, 4.0), tinted(Color::RED.with_alpha(0.5)), PLAIN);
    stage.set(1, square(4.0, 0.0, 4.0), Look::default(), texture);
    stage.order(&[0, 1]);
    for (clear, wanted) in
        [(Color::BLUE, [188, 0, 188, 255]), (Color::TRANSPARENT, [255, 0, 0, 128])]
    {
        stage.packet.views[0].background = clear;
        let image = stage.shoot();
        assert_near(image.pixel(2, 18), wanted);
        assert_near(image.pixel(6, 18), wanted);
    }
}

#[test]
fn invisible_texels_leave_no_fringe() {
    let mut stage = Stage::new(Backend::Auto);
    let texture = stage.texture(2, &[RED, [0, 255, 0, 0]]);
    stage.set(0, whole_view(), Look::default(), texture);
    stage.order(&[0]);
    let image = stage.shoot();
    assert_eq!(image.pixel(0, 0), RED);
    assert!((0..SIDE).all(|x| image.pixel(x, 0)[1] == 0));
}

#[test]
fn growing_keeps_what_was_written() {
    let mut stage = Stage::new(Backend::Auto);
    stage.set(0, square(0.0, 0.0, 4.0), tinted(Color::RED), PLAIN);
    stage.order(&[0]);
    let before = stage.shoot();
    stage.packet.slots = 1000;
    assert_eq!(stage.shoot(), before);
    stage.set(99_999, square(4.0, 0.0, 4.0), tinted(Color::GREEN), PLAIN);
    stage.order(&[0, 99_999]);
    let image = stage.shoot();
    assert_eq!([image.pixel(2, 18), image.pixel(6, 18)], [RED, GREEN]);
}

#[test]
fn workers_fill_many_blocks_over_many_frames() {
    const COUNT: usize = 100_000;
    const SPACING: usize = COUNT / (SIDE * SIDE) as usize;
    let (mut stage, pool) = (Stage::new(Backend::Auto), Pool::new(3).unwrap());
    // One slot in every `SPACING` covers a pixel of its own.
    let place = |pixel: usize| square((pixel % 20) as f32, (pixel / 20) as f32, 1.0);
    let quads: Vec<_> = (0..COUNT).map(|slot| place(slot / SPACING)).collect();
    stage.packet.slots = COUNT as u32;
    stage.order(&(0..COUNT as u32).step_by(SPACING).collect::<Vec<_>>());
    let colors = [Color::RED, Color::BLUE].repeat(5);
    for color in colors.into_iter().chain([Color::GREEN]) {
        stage.submit().unwrap();
        assert!(!stage.packet.begin());
        pool.workers().for_each(&quads[..], 35_000, |first, quads| {
            stage.packet.write(|writer| {
                for (slot, quad) in (first as u32..).zip(quads) {
                    writer.quads(slot, &[*quad]);
                }
                writer.looks(first as u32, &vec![tinted(color); quads.len()]);
            });
        });
    }
    let image = stage.shoot();
    assert!((0..SIDE * SIDE).all(|index| image.pixel(index % SIDE, index / SIDE) == GREEN));
}

#[test]
fn a_frame_of_zero_size_still_delivers_its_writes() {
    let mut stage = Stage::new(Backend::Auto);
    stage.renderer.resize(UVec2::new(0, 5));
    stage.set(0, whole_view(), tinted(Color::RED), PLAIN);
    stage.order(&[0]);
    stage.submit().unwrap();
    assert!(stage.screenshot().is_err());
    assert!(!stage.packet.begin());
    stage.renderer.resize(UVec2::new(u32::MAX, 2));
    let image = stage.shoot();
    assert!(image.size().x <= 8192);
    assert_eq!(image.pixel(100, 1), RED);
}

#[test]
fn a_frame_that_was_never_submitted_is_written_again() {
    let mut stage = Stage::new(Backend::Auto);
    stage.set(1, whole_view(), tinted(Color::RED), PLAIN);
    stage.order(&[1]);
    stage.finish();
    assert!(stage.packet.begin());
    stage.set(1, whole_view(), tinted(Color::GREEN), PLAIN);
    assert_eq!(stage.shoot().pixel(5, 5), GREEN);
}

#[test]
fn a_new_renderer_gets_the_textures_and_the_order_again() {
    let mut stage = Stage::new(Backend::Auto);
    let texture = stage.texture(1, &[BLUE]);
    stage.order(&[1]);
    for _ in 0..2 {
        stage.set(1, whole_view(), Look::default(), texture);
        assert_eq!(stage.shoot().pixel(5, 5), BLUE);
        stage.renderer = renderer(Backend::Auto);
        stage.renderer.attach(&mut stage.packet);
        assert!(stage.packet.begin());
    }
}

#[test]
fn a_replaced_store_replaces_the_textures() {
    let mut stage = Stage::new(Backend::Auto);
    stage.order(&[0]);
    for pixel in [RED, GREEN] {
        stage.textures = Textures::default();
        let texture = stage.texture(1, &[pixel]);
        stage.set(0, whole_view(), Look::default(), texture);
        assert_eq!(stage.shoot().pixel(5, 5), pixel);
    }
}

//! Sprites' colours, textures and clips, as pixels.

use std::path::Path;

use frameweave::prelude::*;

use crate::apps::{Log, run};
use crate::canvas::*;

#[test]
fn blending_and_tint_work_in_linear_light() {
    let mut app = offscreen(0);
    let grey = texture(&mut app, 1, &[[128, 128, 128, 255]]);
    let clear_red = texture(&mut app, 1, &[[255, 0, 0, 51]]);
    let half = Color::from_linear([0.5, 0.5, 0.5, 1.0]);
    let square = |color| Sprite::solid(color, 4.0);
    let sprites = [
        square(Color::hex(0x336699)),
        square(Color::RED.with_alpha(0.25)),
        square(Color::RED.with_alpha(0.25)).blend(Blend::Additive),
        Sprite::new(grey, Vec2::splat(4.0)),
        Sprite::new(grey, Vec2::splat(4.0)).color(half),
        Sprite::new(clear_red, Vec2::splat(4.0)),
    ];
    app.scene_mut().camera_mut().background = Color::BLUE;
    for (sprite, x) in sprites.into_iter().zip(0u8..) {
        app.scene_mut().spawn().sprite(sprite).at(Vec2::X * f32::from(x) * 4.0);
    }
    let parent = app.scene_mut().spawn().at(Vec2::Y * 8.0).tint(half.with_alpha(0.5)).id();
    app.scene_mut().spawn_under(parent).unwrap().sprite(square(Color::RED)).tint(half);
    // 128 in sRGB is 0.216 of full light.
    let expected = [
        (0, 0, [0x33, 0x66, 0x99, 255]),
        (4, 0, lit([0.25, 0.0, 0.75])),
        (8, 0, lit([0.25, 0.0, 1.0])),
        (12, 0, [128, 128, 128, 255]),
        (16, 0, lit([0.108; 3])),
        (20, 0, lit([0.2, 0.0, 0.8])),
        (0, 8, lit([0.125, 0.0, 0.5])),
    ];
    shows(&mut app, &expected);
}

#[test]
fn region_anchor_flip_and_filter_choose_the_texels() {
    let mut app = offscreen(0);
    let atlas = texture(&mut app, 2, &[RED, GREEN, BLUE, WHITE]);
    let smooth = Sprite::new(atlas, Vec2::splat(16.0)).anchor(Vec2::ZERO);
    let sharp = smooth.filter(Filter::Nearest);
    let node = app.scene_mut().spawn().id();
    // The middle four pixels, from the top left.
    let mut check = |sprite, [a, b, c, d]: [Pixel; 4]| {
        app.scene_mut().edit(node).unwrap().sprite(sprite);
        let outside = [(-1, 0, BLACK), (0, -1, BLACK), (16, 15, BLACK), (15, 16, BLACK)];
        shows(&mut app, &[[(7, 8, a), (8, 8, b), (7, 7, c), (8, 7, d)], outside].concat());
    };
    check(sharp, [RED, GREEN, BLUE, WHITE]);
    check(sharp.flip(true, false), [GREEN, RED, WHITE, BLUE]);
    check(sharp.flip(true, true).anchor(Vec2::ZERO), [WHITE, BLUE, GREEN, RED]);
    check(sharp.flip(true, true).flip(false, true), [BLUE, WHITE, RED, GREEN]);
    check(smooth.region(UVec2::X, UVec2::ONE), [GREEN; 4]);
    check(sharp.region(UVec2::Y, UVec2::new(2, 1)).flip(true, false), [WHITE, BLUE, WHITE, BLUE]);
    // Their centres are half a pixel, or 1/16 of a texel, from halfway between the texels'.
    let (left, right) = (lit([0.5625, 0.4375, 0.0]), lit([0.4375, 0.5625, 0.0]));
    check(smooth.region(UVec2::ZERO, UVec2::new(2, 1)), [left, right, left, right]);
}

#[test]
fn nested_clips_intersect_and_hold_a_child_with_its_own_global_z() {
    let mut app = offscreen(2);
    let square = |min, max| Rect::new(Vec2::splat(min), Vec2::splat(max));
    // The inner one is spawned first, so that slots do not give the nesting away.
    let inner = app.scene_mut().spawn().at(Vec2::splat(4.0)).clip(square(-4.0, 20.0)).id();
    let outer = app.scene_mut().spawn().sprite(Sprite::solid(Color::BLUE, 60.0)).id();
    app.scene_mut().edit(outer).unwrap().clip(square(-10.0, 10.0));
    app.scene_mut().set_parent(inner, Some(outer)).unwrap();
    let red = Sprite::solid(Color::RED, 200.0);
    let child = app.scene_mut().spawn_under(inner).unwrap().sprite(red).global_z(1.0).id();
    let edges = [(-11, 0, BLACK), (-10, 0, BLUE), (-1, 0, BLUE), (0, -1, BLUE), (10, 9, BLACK)];
    shows(&mut app, &[&edges[..], &[(0, 0, RED), (9, 9, RED), (9, 10, BLACK)]].concat());

    app.scene_mut().edit(outer).unwrap().at(Vec2::X * 5.0);
    shows(&mut app, &[(4, 0, BLUE), (5, 0, RED), (14, 0, RED), (15, 0, BLACK)]);
    app.scene_mut().edit(inner).unwrap().clip(square(20.0, 30.0));
    shows(&mut app, &[(14, 9, BLUE), (30, 25, BLACK)]);
    app.scene_mut().edit(outer).unwrap().clip(None);
    shows(&mut app, &[(-20, 0, BLUE), (30, 25, RED)]);
    app.scene_mut().set_parent(child, None).unwrap();
    shows(&mut app, &[(-32, -32, RED), (31, 31, RED)]);
}

#[test]
fn a_missing_or_broken_image_is_reported_and_the_app_draws_on() {
    let mut app = offscreen(2);
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let [missing, broken, whole] = ["missing.png", "broken.png", "whole.png"];
    std::fs::write(folder.join(broken), b"\x89PNG\r\n\x1a\nand no more").unwrap();
    Image::from_rgba(1, 1, GREEN.to_vec()).unwrap().save(folder.join(whole)).unwrap();
    let texture = app.get_mut::<Textures>().unwrap().reserve();
    app.scene_mut().spawn().sprite(Sprite::solid(Color::RED, 20.0));
    app.scene_mut().spawn().sprite(Sprite::new(texture, Vec2::splat(10.0)));
    let errors = Log::new();
    let log = errors.clone();
    let note = move |event: &Event<TextureLoaded>| {
        log.push(event.result.as_ref().err().map(Error::to_string));
    };
    app.listen(0, note).unwrap();

    for (name, pixel) in [(missing, RED), (broken, RED), (whole, GREEN), (broken, GREEN)] {
        app.get_mut::<Tasks>().unwrap().load_texture(texture, folder.join(name)).unwrap();
        let frames = std::iter::repeat_with(|| {
            run(&mut app, 1);
            errors.take().pop()
        });
        let error = frames.take(100_000).flatten().next().unwrap();
        assert_eq!(error.map(|error| error.contains(name)), (name != whole).then_some(true));
        shows(&mut app, &[(0, 0, pixel), (8, 0, RED)]);
    }
}

#[test]
fn an_interpolated_sprite_shows_under_a_transparent_scene_that_arrives_with_it() {
    let mut app = offscreen(0);
    let mut director = app.get_mut::<Director>().unwrap();
    director.push(|scene| {
        scene.spawn().at(Vec2::X * 20.0).interpolated(true).sprite(Sprite::solid(Color::RED, 4.0));
    });
    director.push_transparent(|_| {});
    drop(director);
    shows(&mut app, &[(20, 0, RED), (0, 0, BLACK)]);
}

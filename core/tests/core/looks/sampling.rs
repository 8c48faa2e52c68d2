//! Sharpness, smoothing, shared draws, slices and animation.

use frameweave::Flipbook;
use frameweave::prelude::*;

use super::*;
use crate::apps::{Log, STEP, square};

#[test]
fn a_view_with_odd_sides_is_the_even_one_with_a_spare_row_and_column() {
    let shot = |size| {
        let mut app = app_on(0);
        app.render_offscreen(Backend::Auto, size).unwrap();
        let checks = Vec::from_iter((0..100).map(|it| [WHITE, BLACK][(it + it / 10) % 2]));
        let tile = Sprite::new(texture(&mut app, 10, &checks), Vec2::splat(10.0));
        app.scene_mut().spawn().at(Vec2::new(-30.0, 5.0)).sprite(tile);
        app.scene_mut().spawn().label(Label::new("Illi"));
        picture(&mut app)
    };
    let (even, odd) = (shot(UVec2::new(100, 40)), shot(UVec2::new(101, 41)));
    assert_eq!([even.pixel(15, 10), even.pixel(16, 10)], [WHITE, BLACK]);
    (0..4000).for_each(|it| {
        assert_near([odd.pixel(it % 100, it / 100)], [even.pixel(it % 100, it / 100)])
    });
}

#[test]
fn a_camera_that_snaps_keeps_texels_on_pixels() {
    let mut app = studio(0);
    let stripes = Sprite::new(texture(&mut app, 4, &[RED, GREEN, BLUE, WHITE]), Vec2::splat(4.0));
    app.scene_mut().spawn().at(Vec2::X * 0.3).sprite(stripes);
    app.scene_mut().camera_mut().position.x = -0.4;
    let points = [(-2, 0), (-1, 0), (0, 0), (1, 0)];
    assert_ne!(draw(&mut app, points), [RED, GREEN, BLUE, WHITE]);
    app.scene_mut().camera_mut().snap = true;
    assert_near(draw(&mut app, points), [RED, GREEN, BLUE, WHITE]);
}

#[test]
fn msaa_gives_a_half_covered_pixel_half_the_light_over_what_was_drawn_before() {
    let (mut app, mut camera) = (studio(0), Camera::screen());
    app.scene_mut().spawn().sprite(Sprite::solid(Color::BLUE, 60.0));
    camera.msaa = true;
    app.scene_mut().add_camera(camera);
    app.scene_mut()
        .spawn()
        .mask(Mask::SCREEN)
        .at(Vec2::new(32.5, 32.0))
        .sprite(square().color(Color::RED));
    assert_near(
        draw(&mut app, [(4, 0), (5, 0), (6, 0), (31, 0)]),
        [RED, linear(0.5, 0.0, 0.5), BLUE, BLACK],
    );
}

#[test]
fn mipmaps_give_the_mean_of_a_region_and_nothing_of_its_neighbours() {
    // The region starts and ends off every grid, and is a fine check of red and black amid green.
    let (corner, size) = (UVec2::new(13, 7), UVec2::new(70, 75));
    let pixel = |index: u32| {
        let at = UVec2::new(index % 100, index / 100);
        let is_inside = at.cmpge(corner).all() && at.cmplt(corner + size).all();
        if is_inside { [RED, BLACK][(at.element_sum() % 2) as usize] } else { GREEN }
    };
    let image = Image::from_rgba(100, 90, (0..9000).flat_map(pixel).collect()).unwrap();
    let mut app = studio(0);
    let atlas = app.get_mut::<Textures>().unwrap().add(image.with_mipmaps());
    let node = app.scene_mut().spawn().id();
    for side in [1, 3, 8, 20] {
        let sprite =
            Sprite::new(atlas, Vec2::splat(side as f32)).anchor(Vec2::ZERO).region(corner, size);
        app.scene_mut().edit(node).unwrap().sprite(sprite);
        let found = draw(&mut app, [(0, 0), (side - 1, side - 1), (side / 2, 0)]);
        assert_near(found, [linear(0.5, 0.0, 0.0); 3]);
    }
}

#[test]
fn atlases_that_alternate_share_a_draw_and_give_the_picture_of_separate_ones() {
    for (count, most_draws) in [(2, 1), (8, 1), (11, 300)] {
        let (mut app, random) = (studio(2), &mut Random::new(1, 0));
        let atlases = Vec::from_iter((1..=count).map(|width| {
            let pixels =
                Vec::from_iter((0..2 * width).map(|_| (random.bits() as u32).to_le_bytes()));
            texture(&mut app, width, &pixels)
        }));
        for index in 0..300 {
            let sprite = Sprite::new(atlases[random.below(atlases.len())], Vec2::splat(9.0));
            let sprite = if index % 2 == 0 { sprite } else { sprite.region(UVec2::Y, UVec2::ONE) };
            app.scene_mut()
                .spawn()
                .at(Vec2::new(random.range(-30.0..30.0), random.range(-30.0..30.0)))
                .sprite(sprite);
        }
        let shared = picture(&mut app);
        assert!(app.get::<Stats>().unwrap().draw_calls <= most_draws);
        app.scene_mut().camera_mut().batching = false;
        assert!(picture(&mut app) == shared && app.get::<Stats>().unwrap().draw_calls == 300);
    }
}

#[test]
fn a_nine_slice_keeps_its_borders_and_can_be_pressed_even_after_a_restore() {
    let (mut app, presses) = (studio(0), Log::new());
    let frame = texture(
        &mut app,
        4,
        &[RED, GREEN, GREEN, RED, BLUE, WHITE, WHITE, GREEN, RED, BLUE, BLUE, RED],
    );
    let sprite = Sprite::new(frame, Vec2::new(30.0, 20.0)).region(UVec2::ZERO, UVec2::new(4, 3));
    let node = app.scene_mut().spawn().nine_slice(sprite.anchor(Vec2::new(0.0, 0.5)), [1; 4]).id();
    let (snapshot, log) = (app.snapshot().unwrap(), presses.clone());
    app.scene_mut().edit(node).unwrap().draw_nothing();
    app.restore(&snapshot).unwrap();
    let points = [(0, 9), (15, 9), (0, 0), (1, 8), (28, -9), (29, 0), (15, -10), (30, 0)];
    assert_eq!(draw(&mut app, points), [RED, GREEN, BLUE, WHITE, WHITE, GREEN, BLUE, BLACK]);
    app.scene_mut().listen(node, move |_: &Event<Pointer>| log.push(())).unwrap();
    run(&mut app, 1);
    app.send_input(InputEvent::CursorMoved(Vec2::new(50.0, 32.0)));
    app.send_input(InputEvent::Button { button: Button::Left, pressed: true });
    run(&mut app, 1);
    assert_eq!(presses.take().len(), 1);
}

#[test]
fn a_flipbook_goes_through_its_sheet_and_repeats_or_stops() {
    let mut app = studio(0);
    let first = Sprite::new(texture(&mut app, 2, &[RED, GREEN, BLUE, WHITE]), Vec2::splat(8.0));
    let book = Flipbook::of_sheet(first.region(UVec2::ZERO, UVec2::ONE), 2, 3, 51.0);
    app.scene_mut().spawn().behaviour(book.clone());
    app.scene_mut().spawn().at(Vec2::X * 20.0).behaviour(book.once());
    let frames = [(); 5].map(|()| draw(&mut app, [(0, 0), (20, 0)]));
    assert_eq!(frames, [[RED; 2], [GREEN; 2], [BLUE; 2], [RED, BLUE], [GREEN, BLUE]]);
}

#[test]
fn an_interpolated_batch_is_drawn_between_its_last_two_steps_and_rests_when_they_stop() {
    let mut app = studio(2);
    let batch = app.scene_mut().spawn().sprite(Sprite::solid(Color::WHITE, 2.0)).batch().id();
    let fill = move |time: Read<Time>, mut batches: Batches| match time.step() {
        step @ ..=2 => batches
            .fill_interpolated(batch, 1, |_| Instance::at(Vec3::X * (40.0 * step as f32 - 60.0))),
        _ => Ok(()),
    };
    app.add_job(Phase::FixedUpdate, "fill", fill).unwrap();
    for (delta, x) in [(STEP * 2, -20), (STEP / 4, -10), (STEP / 2, 10), (STEP / 2, 20)] {
        app.step(delta).unwrap();
        assert_eq!(app.screenshot().unwrap().pixel((32 + x) as u32, 32), WHITE, "{x}");
    }
}

//! Text on nodes.

use frameweave::prelude::*;

use crate::apps::run;
use crate::canvas::*;

fn letter(text: &str) -> Label {
    Label::new(text).size(24.0).color(Color::RED)
}

/// The width and height of what is not black.
fn ink_size(image: &Image) -> Vec2 {
    let widen = |(min, max): (UVec2, UVec2), at| (min.min(at), max.max(at + 1));
    let (min, max) = inked(image).into_iter().fold((UVec2::MAX, UVec2::ZERO), widen);
    (max - min).as_vec2()
}

#[test]
fn a_label_shows_in_the_frame_that_sets_it() {
    let mut app = offscreen(2);
    let node = app.scene_mut().spawn().label(letter("H").anchor(Vec2::ZERO)).id();
    let first = picture(&mut app);
    assert!(inked(&first).len() > 30);
    for at in inked(&first) {
        assert!(at.x >= SIDE / 2 && at.y < SIDE / 2, "{at} is not above and right of the anchor");
        assert_eq!(first.pixel(at.x, at.y)[1..], [0, 0, 255]);
    }
    let mut set = |text| {
        app.scene_mut().edit(node).unwrap().label(letter(text).anchor(Vec2::ZERO));
        picture(&mut app)
    };
    assert!(ink_size(&set("I")).x < ink_size(&first).x / 2.0);
    assert_eq!(inked(&set("")), []);
    assert_eq!(set("H").bytes(), first.bytes());
    app.scene_mut().edit(node).unwrap().draw_nothing();
    assert_eq!(inked(&picture(&mut app)), []);
}

#[test]
fn neighbouring_labels_share_a_draw_call() {
    let mut app = App::new();
    let labels = [letter("one"), letter("two").size(9.0), letter("six").color(Color::BLUE)];
    let nodes = labels.map(|label| app.scene_mut().spawn().label(label).id());
    run(&mut app, 1);
    assert_eq!((app.draw_order(), draw_calls(&app)), (nodes.to_vec(), 1));
    assert_eq!(app.get::<Stats>().unwrap().visible, 9);
}

#[test]
fn at_scale_2_a_label_is_as_sharp_as_one_of_twice_the_size() {
    let mut app = offscreen(0);
    let node = app.scene_mut().spawn().label(letter("g").size(48.0)).id();
    let large = picture(&mut app);
    app.scene_mut().edit(node).unwrap().label(letter("g"));
    assert!(ink_size(&picture(&mut app)).abs_diff_eq(ink_size(&large) / 2.0, 2.0));
    app.set_viewport(Viewport::new(UVec2::splat(SIDE), 2.0).unwrap()).unwrap();
    assert!(is_close(picture(&mut app).bytes(), large.bytes()));
}

#[test]
fn a_label_shows_under_a_transparent_scene_even_if_set_as_it_is_covered() {
    let mut app = offscreen(2);
    let node = app.scene_mut().spawn().label(letter("H")).id();
    let alone = picture(&mut app);
    app.scene_mut().edit(node).unwrap().label(letter("I"));
    run(&mut app, 1);
    app.scene_mut().edit(node).unwrap().label(letter("H"));
    app.get_mut::<Director>().unwrap().push_transparent(|scene| {
        scene.spawn().at(Vec2::Y * 24.0).label(Label::new("menu").size(10.0));
    });
    let covered = picture(&mut app);
    let (above, below): (Vec<_>, Vec<_>) = inked(&covered).into_iter().partition(|at| at.y < 16);
    assert!(!above.is_empty());
    assert_eq!(below, inked(&alone));
    app.get_mut::<Director>().unwrap().pop();
    assert_eq!(picture(&mut app).bytes(), alone.bytes());
}

#[test]
fn a_fitted_camera_keeps_its_shape_and_its_labels_sharp() {
    let mut app = offscreen(0);
    let node = app.scene_mut().spawn().label(letter("g").size(48.0)).id();
    let large = picture(&mut app);
    app.scene_mut().edit(node).unwrap().label(letter("g"));
    app.scene_mut().camera_mut().fit = Some(Vec2::splat(32.0));
    assert!(is_close(picture(&mut app).bytes(), large.bytes()));

    app.scene_mut().edit(node).unwrap().draw_nothing().sprite(Sprite::solid(Color::RED, 999.0));
    app.scene_mut().camera_mut().fit = Some(Vec2::new(200.0, 100.0));
    shows(&mut app, &[(-32, 15, RED), (31, -16, RED), (0, 16, [0; 4]), (0, -17, [0; 4])]);
}

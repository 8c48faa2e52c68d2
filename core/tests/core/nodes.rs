//! The tree: ids, transforms, culling and what gets drawn.

use std::f32::consts::FRAC_PI_2;

use frameweave::prelude::*;

use crate::apps::{Log, app_on, every_mode, on_update, position, run, square};
use crate::warnings::on_non_finite;

#[test]
fn a_stale_id_is_an_error_and_never_another_node() {
    let mut app = app_on(0);
    let parent = app.scene_mut().spawn().id();
    let child = app.scene_mut().spawn_under(parent).unwrap().id();
    app.scene_mut().despawn(parent).unwrap();
    run(&mut app, 2);
    let mut scene = app.scene_mut();
    let fresh = [scene.spawn().id(), scene.spawn().id()];
    for stale in [parent, child] {
        assert!(!scene.contains(stale) && !fresh.contains(&stale));
        assert!(scene.world(stale).is_err() && scene.transform(stale).is_err());
        assert!(scene.edit(stale).is_err() && scene.spawn_under(stale).is_err());
        assert!(scene.despawn(stale).is_err() && scene.set_parent(stale, None).is_err());
        assert!(scene.set_parent(fresh[0], Some(stale)).is_err());
    }
    assert_eq!(scene.len(), 2);
}

#[test]
fn a_node_is_scaled_then_turned_then_moved() {
    let mut app = app_on(0);
    let transform = Transform {
        translation: Vec3::new(200.0, 100.0, 0.0),
        rotation: Quat::from_rotation_z(-FRAC_PI_2),
        scale: Vec3::splat(2.0),
    };
    let id = app.scene_mut().spawn().transform(transform).id();
    let edge = app.scene_mut().spawn_under(id).unwrap().at(Vec2::new(50.0, 0.0)).id();
    run(&mut app, 1);
    assert!(position(&app, edge).abs_diff_eq(Vec2::new(200.0, 0.0), 0.001));
}

#[test]
fn a_hidden_node_hides_its_subtree_whose_behaviours_still_run() {
    for mut app in every_mode() {
        let parent = app.scene_mut().spawn().sprite(square()).visible(false).id();
        let walk = on_update(|node, _| node.set_position(node.position() + Vec2::X));
        let child =
            app.scene_mut().spawn_under(parent).unwrap().sprite(square()).behaviour(walk).id();
        run(&mut app, 2);
        assert_eq!((app.draw_order(), position(&app, child).x), (vec![], 2.0));
        app.scene_mut().edit(parent).unwrap().visible(true);
        run(&mut app, 1);
        assert_eq!(app.draw_order(), [parent, child]);
    }
}

#[test]
fn only_sprites_that_reach_into_the_view_are_drawn() {
    for mut app in every_mode() {
        let mut spawn = |x, y| app.scene_mut().spawn().sprite(square()).at(Vec2::new(x, y)).id();
        let (right, below) = (spawn(644.0, 0.0), spawn(0.0, -364.0));
        let (far_right, far_below) = (spawn(660.0, 0.0), spawn(0.0, -380.0));
        let back = Vec2::new(-660.0, 0.0);
        let child = app.scene_mut().spawn_under(far_right).unwrap().sprite(square()).at(back).id();
        run(&mut app, 2);
        assert_eq!(app.draw_order(), [right, below, child]);
        assert_eq!(app.get::<Stats>().unwrap().visible, 3);

        app.scene_mut().camera_mut().position.x = 1000.0;
        run(&mut app, 1);
        assert_eq!(app.draw_order(), [right, far_right]);
        app.scene_mut().camera_mut().zoom = 0.1;
        run(&mut app, 1);
        assert_eq!(app.draw_order(), [right, below, far_right, child, far_below]);
    }
}

#[test]
fn neighbours_with_one_texture_share_a_draw_call() {
    for mut app in every_mode() {
        let image = Image::from_rgba(1, 1, vec![255; 4]).unwrap();
        let texture = app.get_mut::<Textures>().unwrap().add(image);
        let other = Sprite::new(texture, Vec2::ONE);
        let ids = [square(), square(), other, square()]
            .map(|sprite| app.scene_mut().spawn().sprite(sprite).id());
        run(&mut app, 1);
        assert_eq!(app.get::<Stats>().unwrap().draw_calls, 3);
        app.scene_mut().edit(ids[2]).unwrap().sprite(square());
        run(&mut app, 1);
        assert_eq!(app.get::<Stats>().unwrap().draw_calls, 1);
    }
}

#[test]
fn a_non_finite_node_is_not_drawn_is_reported_once_and_can_recover() {
    for bad in [Vec2::NAN, Vec2::INFINITY] {
        for mut app in every_mode() {
            let broken = app.scene_mut().spawn().sprite(square()).at(bad).id();
            let walk = on_update(|node, _| node.set_position(node.position() + Vec2::X));
            let sound = app.scene_mut().spawn().sprite(square()).behaviour(walk).id();
            let warnings = Log::new();
            let log = warnings.clone();
            on_non_finite(move || log.push(()), || run(&mut app, 3));
            assert_eq!((app.draw_order(), warnings.take().len()), (vec![sound], 1));
            app.scene_mut().edit(broken).unwrap().at(Vec2::ZERO);
            run(&mut app, 1);
            assert_eq!(app.draw_order(), [broken, sound]);
        }
    }
}

#[test]
fn children_are_listed_by_local_z_and_then_by_arrival() -> Result<()> {
    let mut app = App::new();
    let mut scene = app.scene_mut();
    let parent = scene.spawn().id();
    let [a, b, gone, d] = [1, -1, 0, 1].map(|z| scene.spawn_under(parent).unwrap().local_z(z).id());
    scene.despawn(gone)?;
    assert!(scene.children(Some(parent))?.eq([b, a, d]));
    assert!(scene.children(None)?.eq([parent]));
    assert_eq!(scene.children(Some(a))?.count(), 0);
    assert!(matches!(scene.children(Some(gone)), Err(Error::StaleNode { .. })));
    Ok(())
}

#[test]
fn a_sprite_tells_what_it_covers_flipped_or_not() {
    let paddle = Sprite::solid(Color::RED, 1.0).anchor(Vec2::ZERO);
    let (size, ball) = (Vec2::new(80.0, 10.0), Rect::new(Vec2::new(80.0, 5.0), Vec2::splat(90.0)));
    for sprite in [paddle.size(size), paddle.flip(true, false).size(size)] {
        assert_eq!(sprite.rect(), Rect::new(Vec2::ZERO, size));
        assert!(sprite.rect().overlaps(ball) && !paddle.rect().overlaps(ball));
    }
}

#[test]
fn new_text_keeps_its_labels_style() -> Result<()> {
    let mut app = App::new();
    app.scene_mut().spawn().label(Label::new("unseen").size(0.0)).text("still unseen");
    app.scene_mut().spawn().label(Label::new("longer")).text("ab");
    app.scene_mut().spawn().text("c");
    app.step(std::time::Duration::ZERO)?;
    assert_eq!(app.get::<Stats>()?.visible, 3);
    Ok(())
}

//! Meshes' depth, light and sides, as pixels.

use std::f32::consts::{FRAC_PI_3, PI};

use frameweave::prelude::*;

use crate::canvas::*;

/// An app, and a square that faces its camera and ignores the light.
fn with_card() -> (App, Mesh) {
    let mut app = offscreen(2);
    let card = Mesh::new(geometry(&mut app, Geometry::square())).unlit(true);
    (app, card)
}

fn add(app: &mut App, mesh: Mesh, transform: Transform) -> NodeId {
    app.scene_mut().spawn().mesh(mesh).transform(transform).id()
}

#[test]
fn the_nearer_surface_wins_and_sprites_ignore_depth() {
    let (mut app, card) = with_card();
    add(&mut app, card.color(Color::RED), placed(0.0, 0.0, 1.0, 20.0));
    let tilted = Quat::from_rotation_y(-FRAC_PI_3);
    let through = Transform { rotation: tilted, ..placed(0.0, 0.0, 1.0, 20.0) };
    add(&mut app, card.color(Color::GREEN), through);
    add(&mut app, card.color(Color::BLUE), placed(0.0, 0.0, -20.0, 40.0));
    let sprite = Sprite::solid(Color::WHITE, 2.0);
    app.scene_mut().spawn().sprite(sprite).transform(placed(0.0, 5.0, -30.0, 1.0));
    app.scene_mut().spawn().sprite(sprite).transform(placed(15.0, 0.0, 30.0, 1.0)).global_z(-1.0);
    let expected = [(-2, 0, RED), (2, 0, GREEN), (7, 0, RED), (15, 0, BLUE), (0, 5, WHITE)];
    shows(&mut app, &expected);

    *app.scene_mut().camera_mut() = Camera::perspective(1.0);
    app.scene_mut().camera_mut().position.z = 60.0;
    shows(&mut app, &[(-2, 0, RED), (2, 0, GREEN), (7, 0, RED), (12, 0, BLUE)]);
}

#[test]
fn light_follows_its_formula_on_turned_and_mirrored_meshes() {
    let (mut app, card) = with_card();
    let grey = |level| Color::from_linear([level, level, level, 1.0]);
    *app.scene_mut().light_mut() = Light::new(Vec3::NEG_Z * 3.0, grey(0.5), grey(0.1));
    let parent = app.scene_mut().spawn().id();
    let node = add(&mut app, card.unlit(false).color(Color::RED), placed(0.0, 0.0, 0.0, 20.0));
    app.scene_mut().set_parent(node, Some(parent)).unwrap();
    let mut check = |scale: Vec3, angle: f32, light: f32| {
        let rotation = Quat::from_rotation_y(angle);
        let transform = Transform { scale, rotation, ..Transform::IDENTITY };
        app.scene_mut().edit(parent).unwrap().transform(transform);
        shows(&mut app, &[(0, 0, lit([light, 0.0, 0.0]))]);
    };
    check(Vec3::ONE, 0.0, 0.6);
    check(Vec3::ONE, FRAC_PI_3, 0.35);
    check(Vec3::new(-1.0, 1.0, 1.0), FRAC_PI_3, 0.35);
    check(Vec3::new(-1.0, -2.0, 1.0), 0.0, 0.6);
    // Both of these show its back.
    check(Vec3::ONE, PI, 0.0);
    check(Vec3::new(1.0, 1.0, -1.0), 0.0, 0.0);

    app.scene_mut().edit(node).unwrap().mesh(card.unlit(false).two_sided(true));
    shows(&mut app, &[(0, 0, lit([0.6; 3]))]);
    app.scene_mut().light_mut().direction = Vec3::Z;
    shows(&mut app, &[(0, 0, lit([0.1; 3]))]);
}

#[test]
fn a_cutout_hides_only_what_is_behind_its_solid_texels() {
    let (mut app, card) = with_card();
    let leaf = texture(&mut app, 2, &[[0, 255, 0, 140], [0, 255, 0, 115]]);
    let leaf = card.texture(leaf).filter(Filter::Nearest).blend(Blend::Cutout);
    add(&mut app, leaf, placed(0.0, 0.0, 1.0, 20.0));
    add(&mut app, card.color(Color::RED).blend(Blend::Alpha), placed(0.0, 0.0, 0.0, 20.0));
    shows(&mut app, &[(-5, 0, GREEN), (5, 0, RED)]);
}

#[test]
fn fading_meshes_blend_from_far_to_near() {
    let (mut app, card) = with_card();
    let red = add(&mut app, card.color(Color::RED), placed(0.0, 0.0, 5.0, 20.0));
    let green = add(&mut app, card.color(Color::GREEN), placed(0.0, 0.0, 0.0, 20.0));
    shows(&mut app, &[(0, 0, RED)]);
    for node in [red, green] {
        app.scene_mut().edit(node).unwrap().tint(Color::WHITE.with_alpha(0.5));
    }
    shows(&mut app, &[(0, 0, lit([0.5, 0.25, 0.0]))]);
    app.scene_mut().edit(green).unwrap().transform(placed(0.0, 0.0, 9.0, 20.0));
    shows(&mut app, &[(0, 0, lit([0.25, 0.5, 0.0]))]);
    app.scene_mut().edit(green).unwrap().tint(Color::WHITE);
    shows(&mut app, &[(0, 0, GREEN)]);
}

#[test]
fn meshes_of_one_texture_wrap_it_each_in_their_own_way() -> Result<()> {
    let mut app = offscreen(2);
    // The strip shows u from 0 to 2, in four cells of 8 pixels.
    let corners = [(-0.5, 0.125), (-0.5, -0.125), (0.5, -0.125), (0.5, 0.125)].map(Vec2::from);
    let strip = Geometry::new(corners.map(|at| at.extend(0.0)).into(), vec![0, 1, 2, 0, 2, 3])?
        .with_uvs(corners.map(|at| Vec2::new(at.x * 2.0 + 1.0, 0.5)).into())?;
    let strip = Mesh::new(geometry(&mut app, strip)).unlit(true).filter(Filter::Nearest);
    let strip = strip.texture(texture(&mut app, 2, &[RED, GREEN]));
    add(&mut app, strip, placed(0.0, 16.0, 0.0, 32.0));
    add(&mut app, strip.wrap(Wrap::Clamp, Wrap::Repeat), placed(0.0, 0.0, 0.0, 32.0));
    add(&mut app, strip.wrap(Wrap::Mirror, Wrap::Clamp), placed(0.0, -16.0, 0.0, 32.0));
    for (y, third, fourth) in [(16, RED, GREEN), (0, GREEN, GREEN), (-16, GREEN, RED)] {
        shows(&mut app, &[(-12, y, RED), (-4, y, GREEN), (4, y, third), (12, y, fourth)]);
    }
    Ok(())
}

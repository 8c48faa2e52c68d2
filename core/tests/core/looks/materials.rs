use frameweave::prelude::*;
use frameweave::{RenderError, Save};

use super::*;
use crate::apps::{on_update, scratch_path, square};

#[test]
fn sprites_meshes_labels_and_batches_get_their_nodes_numbers() {
    let mut app = studio(2);
    let (material, cube) =
        (shader(&mut app, "in.numbers"), app.get_mut::<Meshes>().unwrap().add(Geometry::cube()));
    let (mut scene, [red, green, blue]) =
        (app.scene_mut(), [Vec4::X, Vec4::Y, Vec4::Z].map(|it| it + Vec4::W));
    scene.spawn().at(Vec2::new(-20.0, 20.0)).sprite(square().material(material)).numbers(red);
    let place = Transform {
        translation: Vec3::new(20.0, 20.0, 0.0),
        scale: Vec3::splat(10.0),
        ..Transform::IDENTITY
    };
    scene.spawn().transform(place).mesh(Mesh::new(cube).material(material)).numbers(green);
    scene
        .spawn()
        .at(Vec2::splat(-16.0))
        .label(Label::new("O").size(30.0).material(material))
        .numbers(blue);
    let batch = scene.spawn().sprite(square().material(material)).numbers(Vec4::ONE).batch().id();
    scene.fill_batch(batch, 1, |_| Instance::at(Vec3::new(20.0, -20.0, 0.0))).unwrap();
    drop(scene);
    assert_eq!(
        draw(&mut app, [(-20, 20), (20, 20), (-16, -16), (20, -20), (0, 0)]),
        [RED, GREEN, BLUE, WHITE, BLACK]
    );
    app.scene_mut().edit(batch).unwrap().numbers(red);
    assert_eq!(draw(&mut app, [(20, -20)]), [RED]);
}

#[test]
fn behaviours_set_numbers_in_parallel_and_the_nodes_share_a_draw() {
    for workers in [0, 4] {
        let mut app = studio(workers);
        let dot = Sprite::solid(Color::WHITE, 1.0)
            .anchor(Vec2::ZERO)
            .material(shader(&mut app, "in.numbers"));
        let stripe = |node: &mut NodeMut, frame: &Frame| {
            let is_red = (node.position().x as i64 + frame.time().frame() as i64) % 2 == 0;
            node.set_numbers(Vec4::W + if is_red { Vec4::X } else { Vec4::Z });
        };
        let at = |index: usize| Vec2::new((index % 64) as f32, (index / 64) as f32) - 32.0;
        app.scene_mut()
            .spawn_many(4096, |index, node| {
                node.at(at(index)).sprite(dot).behaviour(on_update(stripe))
            })
            .unwrap();
        for frame in 1..4 {
            let image = picture(&mut app);
            assert!(
                (0..4096)
                    .all(|it| image.pixel(it % 64, it / 64)
                        == [RED, BLUE][(it as usize + frame) % 2])
            );
        }
        assert_eq!(app.get::<Stats>().unwrap().draw_calls, 1);
    }
}

#[test]
fn a_shader_reads_uniforms_textures_and_its_own_region() {
    let mut app = studio(0);
    let (atlas, extra) = (texture(&mut app, 3, &[RED, GREEN, BLUE]), texture(&mut app, 1, &[BLUE]));
    let material =
        shader(&mut app, "own_texture(1.0 - in.uv) * uniforms[7] + extra_texture(3u, in.uv)");
    app.get_mut::<Materials>().unwrap().set_texture(material, 3, extra).unwrap();
    let sprite = Sprite::new(atlas, Vec2::splat(40.0)).region(UVec2::ZERO, UVec2::new(2, 1));
    app.scene_mut().spawn().sprite(sprite.filter(Filter::Nearest).material(material));
    assert_eq!(draw(&mut app, [(-10, 0)]), [BLUE]);
    let before = app.state_hash();
    app.get_mut::<Materials>().unwrap().set_uniform(material, 7, Vec4::splat(0.5)).unwrap();
    assert_ne!(app.state_hash(), before);
    assert_near(
        draw(&mut app, [(-10, 0), (10, 0)]),
        [linear(0.0, 0.5, 1.0), linear(0.5, 0.0, 1.0)],
    );
}

#[test]
fn a_bad_shader_is_refused_with_the_line_in_its_own_text() {
    let head = "fn shade(in: Surface) -> vec4<f32> {";
    for (text, expected) in [
        (format!("\n{head}\n  return in.colour;\n}}"), Some(3)),
        (format!("{head}\n  let a = 1.0\n  return in.color;\n}}"), Some(3)),
        (format!("{head}\n\n\n  return in.uv;\n}}"), Some(4)),
        (
            format!("{head} return in.color; }}\n@group(3) @binding(9) var<uniform> own: f32;"),
            Some(2),
        ),
        ("fn other() {}".into(), None),
    ] {
        let refusal = Materials::default().add(&text).unwrap_err();
        assert!(
            matches!(refusal, RenderError::Shader { line, .. } if line == expected),
            "{text}: {refusal}"
        );
    }
}

#[test]
fn a_file_is_reloaded_and_a_bad_one_leaves_the_old_shader() {
    let (mut app, file) = (studio(0), scratch_path());
    let write = |color: &str| {
        let text =
            format!("\u{feff}fn shade(in: Surface) -> vec4<f32> {{\r\n return {color};\r\n}}");
        std::fs::write(&file, text).unwrap();
    };
    write("vec4(1.0, 0.0, 0.0, 1.0)");
    let material = app.get_mut::<Materials>().unwrap().load(&file).unwrap();
    app.scene_mut().spawn().sprite(square().material(material));
    for (color, is_sound, shown) in
        [("oops", false, RED), ("oops", true, RED), ("vec4(1.0)", true, WHITE)]
    {
        write(color);
        let outcome = app.get_mut::<Materials>().unwrap().reload();
        assert!(outcome.as_ref().err().is_none_or(|error| error.to_string().contains("line 2")));
        assert_eq!((outcome.is_ok(), draw(&mut app, [(0, 0)])), (is_sound, [shown]));
    }
}

#[test]
fn each_limit_has_its_error() {
    let (mut materials, mut textures, mut effects) =
        (Materials::default(), Textures::default(), Effects::default());
    let text = "fn shade(in: Surface) -> vec4<f32> { return in.color; }";
    let material = (0..Materials::MAX).map(|_| materials.add(text).unwrap()).last().unwrap();
    let targets =
        Vec::from_iter((0..frameweave::Target::MAX).map(|_| textures.add_view_target(2).unwrap()));
    (0..Effects::MAX).for_each(|_| _ = effects.push(Effect::new(material)).unwrap());
    for (error, words) in [
        (materials.add(text).err(), "255 materials"),
        (materials.set_uniform(material, 8, Vec4::ONE).err(), "8 uniforms"),
        (materials.set_texture(material, 4, TextureId::WHITE).err(), "4 extra textures"),
        (materials.replace(MaterialId::PLAIN, text).err(), "built in"),
        (textures.add_target(UVec2::ONE).err(), "64 targets"),
        (textures.add_target(UVec2::new(8193, 1)).err(), "8192"),
        (
            textures
                .replace(targets[0].texture(), Image::from_rgba(1, 1, RED.into()).unwrap())
                .err(),
            "drawn to",
        ),
        (effects.push(Effect::new(material)).err(), "64 effects"),
    ] {
        assert!(
            error.as_ref().is_some_and(|it| it.to_string().contains(words)),
            "{words}: {error:?}"
        );
    }
}

#[test]
fn materials_and_numbers_are_in_the_hash_in_snapshots_and_in_saves() {
    let build = || {
        let mut app = studio(0);
        let material = shader(&mut app, "in.numbers");
        (app, material)
    };
    let ((mut app, material), file) = (build(), scratch_path());
    let node = app.scene_mut().spawn().sprite(square().material(material)).numbers(Vec4::ONE).id();
    let other = app.scene_mut().spawn().at(Vec2::X * 20.0).sprite(square().material(material)).id();
    run(&mut app, 1);
    let (snapshot, hashes) = (app.snapshot().unwrap(), (app.state_hash(), app.step_hash()));
    app.save(&file, &()).unwrap();
    app.scene_mut().edit(other).unwrap().numbers(Vec4::ONE);
    assert!(app.state_hash() != hashes.0 && app.step_hash() == hashes.1);
    app.scene_mut().despawn(node).unwrap();
    run(&mut app, 1);
    let successor = app.scene_mut().spawn().id();
    assert_eq!(app.scene().numbers(successor).unwrap(), Vec4::ZERO);

    app.restore(&snapshot).unwrap();
    let (mut loaded, _) = build();
    loaded.load(&Save::open(&file).unwrap()).unwrap();
    for app in [&mut app, &mut loaded] {
        assert_eq!(draw(app, [(0, 0), (20, 0)]), [WHITE, BLACK]);
    }
}

use frameweave_render::{
    Backend, Blend, Color, Error, Filter, Geometry, Light, Material, MeshId, Meshes, Quad,
    TextureId, Wrap,
};
use glam::{Mat3, Vec2, Vec3};

use crate::stage::{BLACK, BLUE, GREEN, RED, Stage, assert_near, renderer, square, tinted};

fn plain(mesh: MeshId, blend: Blend) -> Material {
    Material::mesh(mesh, TextureId::WHITE, blend, Filter::Linear)
}

fn grey(linear: f32) -> Color {
    Color::from_linear([linear, linear, linear, 1.0])
}

/// Puts a mesh in the middle of the view, 16 times as large as `shape` makes it.
fn put(stage: &mut Stage, slot: u32, shape: Mat3, z: f32, color: Color, material: Material) {
    let Mat3 { x_axis, y_axis, z_axis } = shape * 16.0;
    let quad = Quad { x: x_axis, y: y_axis, origin: Vec3::new(10.0, 10.0, z) };
    stage.place(slot, quad, tinted(color), material);
    stage.packet.write(|writer| writer.z_axes(slot, &[z_axis]));
}

#[test]
fn only_solid_meshes_write_depth_and_only_meshes_test_it() {
    let mut stage = Stage::new(Backend::Auto);
    let mesh = stage.meshes.add(Geometry::square());
    for (slot, z, color, blend) in [
        (0, 5.0, Color::RED, Blend::Opaque),
        (1, -5.0, Color::GREEN, Blend::Cutout),
        (2, 5.0, Color::BLUE, Blend::Alpha),
    ] {
        put(&mut stage, slot, Mat3::IDENTITY, z, color, plain(mesh, blend).unlit(true));
    }
    stage.set(3, square(0.0, 0.0, 20.0), tinted(Color::WHITE), TextureId::WHITE);
    for (order, wanted) in [
        (&[0, 1][..], RED),
        (&[1, 0], RED),
        (&[0, 2], BLUE),
        (&[2, 1], GREEN),
        (&[0, 3], [255; 4]),
        (&[3, 1], GREEN),
    ] {
        stage.order(order);
        assert_eq!(stage.shoot().pixel(10, 10), wanted, "{order:?}");
    }
    stage.order(&[0]);
    stage.add_view();
    stage.order_in(1, &[1]);
    assert_eq!(stage.shoot().pixel(10, 10), GREEN, "each view has a depth of its own");
}

#[test]
fn light_follows_the_true_normal_under_any_scale_and_from_either_side() {
    let mut stage = Stage::new(Backend::Auto);
    stage.packet.light = Light::new(Vec3::new(0.0, 0.0, -7.0), grey(0.5), grey(0.1));
    let corners = vec![Vec3::new(-0.5, -0.5, 0.0), Vec3::new(0.5, -0.5, 0.0), Vec3::Y];
    let flat = Geometry::new(corners, vec![0, 1, 2]).unwrap();
    let scale = |x, y, z| Mat3::from_diagonal(Vec3::new(x, y, z));
    // A slope of 1, which a scale of 2 along z makes a slope of 2.
    let (slope, turned) = (Mat3::from_rotation_y(45_f32.to_radians()), scale(-1.0, 1.0, -1.0));
    for geometry in [Geometry::square(), flat] {
        let mesh = stage.meshes.add(geometry);
        for (shape, two_sided, cosine) in [
            (Mat3::IDENTITY, false, Some(1.0)),
            (scale(1.0, 1.0, 0.0), false, Some(1.0)),
            (scale(-1.0, 1.0, 1.0), false, Some(1.0)),
            (scale(1.0, 1.0, 2.0) * slope, false, Some(0.2_f32.sqrt())),
            (scale(-1.0, 1.0, 2.0) * slope, false, Some(0.2_f32.sqrt())),
            (turned, false, None),
            (scale(1.0, 1.0, -1.0), false, None),
            (turned, true, Some(1.0)),
            (scale(1.0, 1.0, -1.0), true, Some(1.0)),
        ] {
            let material = plain(mesh, Blend::Opaque).two_sided(two_sided);
            put(
                &mut stage,
                0,
                shape,
                0.0,
                Color::WHITE,
                material.mirrored(shape.determinant() < 0.0),
            );
            stage.order(&[0]);
            let wanted = cosine.map_or(BLACK, |cosine| grey(0.1 + 0.5 * cosine).to_srgb8());
            assert_near(stage.shoot().pixel(10, 10), wanted);
        }
    }
}

#[test]
fn built_in_solids_face_outwards_and_light_stops_at_full() {
    let mut stage = Stage::new(Backend::Auto);
    stage.packet.light = Light::new(Vec3::NEG_Z, Color::WHITE, grey(0.25));
    let turns = [0.0, 90.0, 180.0, 270.0].map(f32::to_radians);
    for (geometry, corner) in
        [(Geometry::cube(), grey(0.5).to_srgb8()), (Geometry::sphere(), BLACK)]
    {
        let mesh = stage.meshes.add(geometry);
        assert!(mesh.centre().length() < 1e-6 && (mesh.reach() - 0.5).abs() < 1e-6);
        for shape in [turns.map(Mat3::from_rotation_x), turns.map(Mat3::from_rotation_y)].concat() {
            put(&mut stage, 0, shape, 0.0, grey(0.5), plain(mesh, Blend::Opaque));
            stage.order(&[0]);
            let image = stage.shoot();
            assert_near(image.pixel(10, 10), grey(0.5).to_srgb8());
            assert_near(image.pixel(2, 2), corner);
            assert_eq!(image.pixel(1, 10), BLACK);
        }
    }
}

#[test]
fn a_texture_is_upright_repeats_and_takes_the_vertex_colours() {
    let mut stage = Stage::new(Backend::Auto);
    let texture = stage.texture(2, &[RED, GREEN, BLUE, [255; 4]]);
    let corners = [(-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5), (0.5, 0.5)].map(Vec2::from);
    let geometry = Geometry::new(corners.map(|at| at.extend(0.0)).into(), vec![0, 1, 2, 0, 2, 3])
        .and_then(|it| it.with_uvs(corners.map(|at| Vec2::new(at.x, -at.y) * 8.0).into()))
        .and_then(|it| it.with_colors(vec![Color::hex(0xff_ff_00); 4]));
    let mesh = stage.meshes.add(geometry.unwrap());
    for filter in [Filter::Nearest, Filter::Linear] {
        let material = Material::mesh(mesh, texture, Blend::Opaque, filter).unlit(true);
        put(&mut stage, 0, Mat3::IDENTITY, 0.0, Color::WHITE, material);
        stage.order(&[0]);
        let image = stage.shoot();
        for (index, wanted) in (0..).zip([RED, GREEN, BLACK, [255, 255, 0, 255]]) {
            assert_near(image.pixel(2 + index % 2, 2 + index / 2), wanted);
            assert_near(image.pixel(14 + index % 2, 12 + index / 2), wanted);
        }
    }
}

/// The texel that a wrap mode shows at `index` of a texture two texels long.
fn wrapped(index: i32, wrap: Wrap) -> usize {
    match wrap {
        Wrap::Clamp => index.clamp(0, 1) as usize,
        Wrap::Mirror => [0, 1, 1, 0][index.rem_euclid(4) as usize],
        _ => index.rem_euclid(2) as usize,
    }
}

#[test]
fn each_axis_of_a_texture_repeats_clamps_or_mirrors() {
    let mut stage = Stage::new(Backend::Auto);
    // Red rises with u and green with v. The second texture takes the path for partial alpha.
    let textures = [255, 128].map(|alpha| {
        let texels = [[0, 0], [255, 0], [0, 255], [255, 255]].map(|[r, g]| [r, g, 0, alpha]);
        (stage.texture(2, &texels), f32::from(alpha) / 255.0)
    });
    // Each texel covers two pixels each way, and the texture starts at the middle of the view.
    let corners = [(-0.5, 0.5), (-0.5, -0.5), (0.5, -0.5), (0.5, 0.5)].map(Vec2::from);
    let geometry = Geometry::new(corners.map(|at| at.extend(0.0)).into(), vec![0, 1, 2, 0, 2, 3])
        .and_then(|it| it.with_uvs(corners.map(|at| Vec2::new(at.x, -at.y) * 4.0).into()));
    let mesh = stage.meshes.add(geometry.unwrap());
    let (repeat, clamp, mirror) = (Wrap::Repeat, Wrap::Clamp, Wrap::Mirror);
    for [u, v] in [[repeat, clamp], [clamp, mirror], [mirror, repeat]] {
        for filter in [Filter::Nearest, Filter::Linear] {
            let level = |pixel: u32, wrap| {
                let texels = (pixel as f32 - 9.5) / 2.0;
                let at = |texels: f32| wrapped(texels.floor() as i32, wrap) as f32;
                let weight = (texels - 0.5).rem_euclid(1.0);
                let mixed = at(texels - 0.5) * (1.0 - weight) + at(texels + 0.5) * weight;
                if filter == Filter::Nearest { at(texels) } else { mixed }
            };
            for (texture, alpha) in textures {
                let material = Material::mesh(mesh, texture, Blend::Alpha, filter).unlit(true);
                put(&mut stage, 0, Mat3::IDENTITY, 0.0, Color::WHITE, material.wrapped([u, v]));
                stage.order(&[0]);
                let image = stage.shoot();
                for (x, y) in (2..18).flat_map(|x| (2..18).map(move |y| (x, y))) {
                    let wanted = [level(x, u) * alpha, level(y, v) * alpha, 0.0, 1.0];
                    assert_near(image.pixel(x, y), Color::from_linear(wanted).to_srgb8());
                }
            }
        }
    }
}

#[test]
fn a_mesh_reaches_a_new_renderer_and_lasts_to_the_end_of_its_frame() {
    let mut stage = Stage::new(Backend::Auto);
    let mesh = stage.meshes.add(Geometry::square());
    stage.shoot();
    stage.renderer = renderer(Backend::Auto);
    stage.renderer.attach(&mut stage.packet);
    assert!(stage.packet.begin());
    put(&mut stage, 0, Mat3::IDENTITY, 0.0, Color::RED, plain(mesh, Blend::Opaque).unlit(true));
    stage.order(&[0]);
    stage.meshes.release(mesh).unwrap();
    assert_eq!(stage.shoot().pixel(10, 10), RED);
    stage.meshes.end_frame();
    assert_eq!(stage.shoot().pixel(10, 10), BLACK);
    assert!(matches!(stage.meshes.release(mesh), Err(Error::NoMesh { .. })));
    assert_ne!(stage.meshes.add(Geometry::square()), mesh);
}

#[test]
fn bad_geometry_is_an_error_that_gives_the_value() {
    let triangle =
        |last, indices: &[u32]| Geometry::new(vec![Vec3::X, Vec3::Y, last], indices.into());
    let good = || triangle(Vec3::Z, &[0, 1, 2]).unwrap();
    for (result, cause) in [
        (Geometry::new(vec![], vec![]), "0 positions"),
        (triangle(Vec3::Z, &[]), "0 triangles"),
        (triangle(Vec3::Z, &[0, 1]), "2 indices"),
        (triangle(Vec3::Z, &[0, 1, 3]), "index is 3"),
        (triangle(Vec3::NAN, &[0, 1, 2]), "position 2"),
        (good().with_normals(vec![Vec3::Z]), "1 normals"),
        (good().with_uvs(vec![Vec2::INFINITY; 3]), "uv 0"),
        (good().with_colors(vec![]), "0 colours"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn different_materials_fall_into_different_groups() {
    let (mut meshes, mut groups) = (Meshes::default(), std::collections::BTreeSet::new());
    for _ in 0..100 {
        let mesh = meshes.add(Geometry::square());
        for blend in [Blend::Opaque, Blend::Cutout, Blend::Alpha, Blend::Additive] {
            let material = plain(mesh, blend);
            assert_eq!(material.clipped(9).mirrored(true).blend(), blend);
            groups.extend([material, material.mirrored(true)].map(Material::group));
        }
    }
    assert!(groups.len() == 800 && groups.iter().all(|group| group >> 31 == 0));
}

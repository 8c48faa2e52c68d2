//! What a file's meshes and materials look like.

use std::time::Duration;

use frameweave::model::Model;
use frameweave::prelude::*;
use serde_json::json;

use super::file::{File, SQUARE, data_uri, show};

const WHITE: [u8; 3] = [255; 3];
const BLACK: [u8; 3] = [0; 3];
pub(super) const PRIMARIES: [[u8; 3]; 4] = [[255, 0, 0], [0, 255, 0], [0, 0, 255], WHITE];

/// Over black, the colours in the middle of the square's quarters, in reading order.
pub(super) fn quarters(mut app: App) -> [[u8; 3]; 4] {
    app.scene_mut().camera_mut().background = Color::BLACK;
    app.render_offscreen(Backend::Auto, UVec2::splat(64)).unwrap();
    app.step(Duration::ZERO).unwrap();
    let shot = app.screenshot().unwrap();
    [(-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5), (0.5, -0.5)].map(|(x, y)| {
        let viewport = app.get::<Viewport>().unwrap();
        let at = app.scene().camera().world_to_screen(Vec3::new(x, y, 0.0), &viewport).unwrap();
        let [red, green, blue, _] = shot.pixel(at.x as u32, at.y as u32);
        [red, green, blue]
    })
}

#[track_caller]
fn assert_all_near(found: [[u8; 3]; 4], linear: [f32; 3]) {
    let expected = Color::from_linear([linear[0], linear[1], linear[2], 1.0]).to_srgb8();
    let is_near = |pixel: &[u8; 3]| pixel.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 2);
    assert!(found.iter().all(is_near), "{found:?} is not {expected:?}");
}

/// Writes `an image.png`, of two by two texels, and returns its bytes.
pub(super) fn png(file: &File, texels: [[u8; 4]; 4]) -> Vec<u8> {
    let path = file.folder.path().join("an image.png");
    Image::from_rgba(2, 2, texels.concat()).unwrap().save(&path).unwrap();
    std::fs::read(path).unwrap()
}

#[test]
fn buffers_and_images_load_from_wherever_they_are() {
    let mut file = File::square();
    let png = png(&file, PRIMARIES.map(|[red, green, blue]| [red, green, blue, 255]));
    file.texture(json!({ "uri": data_uri(&png) }));
    assert_eq!(quarters(file.show()), PRIMARIES);

    file.json["images"][0] = json!({ "bufferView": file.view(&png) });
    let glb = Model::open(file.write("scene.glb", &file.glb())).unwrap();
    assert_eq!(quarters(show(glb, None)), PRIMARIES);

    file.json["images"][0] = json!({ "uri": "an%20image.png" });
    file.json["buffers"] = json!([{ "byteLength": file.bytes.len(), "uri": "d%C3%A5ta.bin" }]);
    file.write("dåta.bin", &file.bytes);
    let marked = file.write("marked.gltf", &[b"\xef\xbb\xbf", &file.gltf()[..]].concat());
    assert_eq!(quarters(show(Model::open(marked).unwrap(), None)), PRIMARIES);
}

#[test]
fn lists_strips_and_fans_need_no_indices() {
    for (mode, corners) in [(4, &[0, 1, 2, 0, 2, 3][..]), (5, &[0, 1, 3, 2]), (6, &[0, 1, 2, 3])] {
        let mut file = File::square();
        let points: Vec<_> = corners.iter().flat_map(|&it| SQUARE.as_chunks::<3>().0[it]).collect();
        let points = file.floats("VEC3", &points);
        *file.primitive() =
            json!({ "attributes": { "POSITION": points }, "mode": mode, "material": 0 });
        assert_eq!(quarters(file.show()), [WHITE; 4], "mode {mode}");
    }
}

#[test]
fn a_sparse_accessor_changes_zeros_or_its_base() {
    let mut file = File::square();
    let places = file.view(&[0, 1, 2, 3]);
    let collapsed = file.view(&[0; 48]);
    for base in [json!(null), json!(collapsed)] {
        file.json["accessors"][0]["bufferView"] = base;
        file.json["accessors"][0]["sparse"] = json!({
            "count": 4,
            "indices": { "bufferView": places, "componentType": 5121 },
            "values": { "bufferView": 0 },
        });
        assert_eq!(quarters(file.show()), [WHITE; 4]);
    }
}

#[test]
fn strided_vertex_colours_multiply_the_base_colour() {
    let mut file = File::square();
    let view = file.view(&[255, 51, 255, 9].repeat(4));
    file.json["bufferViews"][view]["byteStride"] = 4.into();
    let colors = json!({
        "bufferView": view, "componentType": 5121, "normalized": true, "type": "VEC3", "count": 4,
    });
    file.primitive()["attributes"]["COLOR_0"] = file.push("accessors", colors).into();
    file.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.5, 0.5, 0.0, 1.0]);
    assert_all_near(quarters(file.show()), [0.5, 0.1, 0.0]);
}

#[test]
fn alpha_counts_as_the_mode_says() {
    let mut file = File::square();
    file.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([1.0, 1.0, 1.0, 0.25]);
    for (mode, cutoff, level) in
        [("OPAQUE", 0.5, 1.0), ("BLEND", 0.5, 0.25), ("MASK", 0.3, 0.0), ("MASK", 0.2, 1.0)]
    {
        file.material()["alphaMode"] = mode.into();
        file.material()["alphaCutoff"] = cutoff.into();
        assert_all_near(quarters(file.show()), [level; 3]);
    }
}

#[test]
fn a_mask_cuts_a_texture_at_its_cutoff() {
    let (mut file, alphas) = (File::square(), [20, 80, 170, 240]);
    png(&file, alphas.map(|alpha| [255, 255, 255, alpha]));
    file.texture(json!({ "uri": "an image.png" }));
    file.material()["alphaMode"] = "MASK".into();
    for cutoff in [0.0, 0.1, 0.5, 0.9] {
        file.material()["alphaCutoff"] = cutoff.into();
        let expected = alphas.map(|it| if f64::from(it) / 255.0 >= cutoff { WHITE } else { BLACK });
        assert_eq!(quarters(file.show()), expected, "{cutoff}");
    }
}

#[test]
fn a_mirrored_face_shows_and_a_back_only_if_double_sided() {
    let mut file = File::square();
    file.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_eq!(quarters(file.show()), [WHITE; 4]);
    file.json["nodes"][0] = json!({ "mesh": 0, "rotation": [0, 1, 0, 0] });
    assert_eq!(quarters(file.show()), [BLACK; 4]);
    file.material()["doubleSided"] = true.into();
    assert_eq!(quarters(file.show()), [WHITE; 4]);
}

#[test]
fn without_normals_a_face_is_lit_by_its_own() {
    let mut file = File::square();
    *file.material() = json!({});
    let flat = quarters(file.show());
    let mut with_normals = |normal: [f32; 3]| {
        file.primitive()["attributes"]["NORMAL"] = file.floats("VEC3", &normal.repeat(4)).into();
        quarters(file.show())
    };
    assert_eq!(with_normals([0.0, 0.0, 1.0]), flat);
    assert!(with_normals([0.0, -1.0, 0.0])[0] < flat[0]);
}

#[test]
fn a_scene_of_any_size_fills_a_view_of_any_shape() {
    for (size, view) in [(1e-9, [64, 32]), (1.0, [32, 96]), (1e12, [64, 64])] {
        let mut file = File::square();
        file.json["nodes"][0]["scale"] = json!([size, size, size]);
        file.json["nodes"][0]["translation"] = json!([size * 50.0, 0.0, size * -9.0]);
        let mut app = file.show();
        app.render_offscreen(Backend::Auto, view.into()).unwrap();
        app.step(Duration::ZERO).unwrap();
        let (shot, [width, height]) = (app.screenshot().unwrap(), view);
        let all = (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
        let white: Vec<_> = all.filter(|&(x, y)| shot.pixel(x, y) == [255; 4]).collect();
        assert!(white.len() as u32 > width.min(height).pow(2) / 4, "{size}: {}", white.len());
        assert!(
            white.iter().all(|(x, y)| (1..width - 1).contains(x) && (1..height - 1).contains(y))
        );
    }
}

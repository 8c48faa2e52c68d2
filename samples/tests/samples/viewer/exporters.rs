//! What glTF allows and real exporters write, beyond the plainest form of a file.

use std::f32::consts::FRAC_PI_2;

use frameweave::model::Model;
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use serde_json::{Value, json};

use super::file::{File, data_uri, show};
use super::pixels::{PRIMARIES, png, quarters};

/// A square whose quarters show the [`PRIMARIES`].
fn textured() -> File {
    let mut file = File::square();
    png(&file, PRIMARIES.map(|[red, green, blue]| [red, green, blue, 255]));
    file.texture(json!({ "uri": "an image.png" }));
    file
}

fn texture_info(file: &mut File) -> &mut Value {
    &mut file.material()["pbrMetallicRoughness"]["baseColorTexture"]
}

/// Adds texture coordinates that run from `low` to `high` over the square.
fn uvs(file: &mut File, low: f32, high: f32) -> Value {
    file.floats("VEC2", &[low, high, high, high, high, low, low, low]).into()
}

#[track_caller]
fn assert_shows(file: &File, bytes: &[u8], texels: [usize; 4]) {
    let model = Model::open(file.write("scene", bytes)).unwrap();
    assert_eq!(quarters(show(model, None)), texels.map(|texel| PRIMARIES[texel]));
}

#[track_caller]
fn assert_plain(file: &File, bytes: &[u8]) {
    assert_shows(file, bytes, [0, 1, 2, 3]);
}

#[track_caller]
fn refusal(file: &File, bytes: &[u8]) -> String {
    Model::open(file.write("scene", bytes)).unwrap_err().to_string()
}

fn glb(version: u32, chunks: &[(&[u8; 4], &[u8])]) -> Vec<u8> {
    let chunk = |&(kind, data): &(&[u8; 4], &[u8])| {
        [&(data.len() as u32).to_le_bytes()[..], kind, data].concat()
    };
    let body: Vec<u8> = chunks.iter().flat_map(chunk).collect();
    [b"glTF", &version.to_le_bytes()[..], &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
}

#[test]
fn every_integer_may_have_a_point_or_an_exponent() {
    fn write(value: &Value, suffix: &str) -> String {
        let join = |parts: Vec<String>| parts.join(",");
        match value {
            Value::Number(number) if number.is_u64() => format!("{number}{suffix}"),
            Value::Array(all) => {
                format!("[{}]", join(all.iter().map(|it| write(it, suffix)).collect()))
            }
            Value::Object(all) => {
                let members = all.iter().map(|(key, it)| format!("{key:?}:{}", write(it, suffix)));
                format!("{{{}}}", join(members.collect()))
            }
            other => other.to_string(),
        }
    }
    let mut file = textured();
    file.animate("scale", "STEP", &[1.0; 6]);
    let json = serde_json::from_slice(&file.gltf()).unwrap();
    for suffix in [".0", "e0", ".000E+0"] {
        assert_plain(&file, write(&json, suffix).as_bytes());
    }
    file.json["accessors"][0]["count"] = json!(4.0);
    file.json["accessors"][1]["count"] = json!(6.5);
    assert!(refusal(&file, &file.gltf()).contains("6.5"));
}

#[test]
fn what_the_viewer_does_not_read_cannot_spoil_a_file() {
    let mut file = textured();
    file.json["nodes"][0]["extras"] = json!("any value is allowed");
    file.json["nodes"][0]["skin"] = json!(-1);
    file.json["nodes"][0]["name"] = json!("~");
    file.json["accessors"][0]["normalized"] = json!(null);
    file.json["skins"] = json!([{}]);
    file.json["cameras"] = json!([{ "type": "perspective", "perspective": {} }]);
    file.json["animations"] = json!([{}]);
    file.material()["normalTexture"] = json!({ "index": -1 });
    file.primitive()["attributes"]["NORMAL"] = json!(-1);
    file.push("meshes", json!({}));
    // The node's name is in Latin-1.
    let bytes: Vec<_> = file.gltf().iter().map(|&it| if it == b'~' { 0xe9 } else { it }).collect();
    assert_plain(&file, &bytes);
}

#[test]
fn a_glb_may_have_other_chunks_and_padding_of_zeros() {
    let mut file = textured();
    let embedded = file.gltf();
    assert_plain(&file, &glb(2, &[(b"JSON", &embedded), (b"MORE", b"1234")]));
    file.json["buffers"] = json!([{ "byteLength": file.bytes.len() }]);
    let padded = [&file.gltf()[..], &[0; 3]].concat();
    let chunks = [(b"JSON", &padded[..]), (b"MORE", b"1234"), (b"BIN\0", &file.bytes)];
    assert_plain(&file, &glb(2, &chunks));
}

#[test]
fn another_version_is_named_and_a_later_minor_one_is_read() {
    let mut file = File::square();
    for old in [
        json!({ "asset": { "version": "1.0" }, "nodes": { "a": {} } }),
        json!({ "asset": { "version": 1.0 }, "nodes": { "a": {} } }),
        json!({ "scene": "a", "meshes": { "a": {} } }),
    ] {
        assert!(refusal(&file, old.to_string().as_bytes()).contains("it is glTF 1.0"), "{old}");
    }
    assert!(refusal(&file, &glb(1, &[(&[0; 4], b"{}  ")])).contains("it is glTF 1.0"));
    file.json["asset"] = json!({ "version": "2.1", "minVersion": "2.1" });
    assert!(refusal(&file, &file.gltf()).contains(r#"a reader of glTF "2.1""#));
    for asset in [json!({ "version": "2.1", "minVersion": "2.0" }), json!({ "version": 2 })] {
        file.json["asset"] = asset;
        file.open().unwrap();
    }
}

#[test]
fn a_child_that_the_scene_also_lists_is_shown_once_with_a_notice() {
    let mut file = File::square();
    file.json["nodes"] = json!([{ "mesh": 0 }, { "children": [0] }, { "children": [1] }]);
    for (listed, nodes, notice) in [
        (json!([2, 1, 0]), 3, "shown under a parent"),
        (json!([0, 2]), 3, "shown under a parent"),
        (json!([1]), 2, "parents outside the scene"),
    ] {
        file.json["scenes"][0]["nodes"] = listed;
        assert!(file.open().unwrap().ignored().any(|it| it.contains(notice)), "{notice}");
        // A copy has a root of its own.
        assert_eq!(file.show().scene().len(), nodes + 1);
    }
}

#[test]
fn a_path_may_have_backslashes_or_be_unencoded() {
    let mut file = textured();
    let image = std::fs::read(file.folder.path().join("an image.png")).unwrap();
    std::fs::create_dir(file.folder.path().join("maps")).unwrap();
    file.write("maps/a.png", &image);
    file.write("50%25 #1.png", &image);
    let wrapped = data_uri(&image).replacen("data:", "DATA:", 1).replacen("iVBO", "iVBO\r\n", 1);
    for uri in [r"maps\a.png", r".\maps%5Ca.png", "maps/a.png?v=2", "50%25 #1.png", &wrapped] {
        file.json["images"][0]["uri"] = uri.into();
        assert_plain(&file, &file.gltf());
    }
    for uri in [r"C:\maps\a.png", r"\maps\a.png"] {
        file.json["images"][0]["uri"] = uri.into();
        assert!(refusal(&file, &file.gltf()).contains("neither a relative path"));
    }
}

#[test]
fn quantised_coordinates_are_scaled_by_the_texture_transform() {
    let mut file = textured();
    let numbers = [0_u16, 4095, 4095, 4095, 4095, 0, 0, 0].map(u16::to_le_bytes);
    let view = file.view(numbers.as_flattened());
    for (normalized, scale) in [(true, 65535.0 / 4095.0), (false, 1.0 / 4095.0)] {
        let accessor = json!({
            "bufferView": view, "componentType": 5123, "normalized": normalized,
            "type": "VEC2", "count": 4,
        });
        file.primitive()["attributes"]["TEXCOORD_0"] = file.push("accessors", accessor).into();
        texture_info(&mut file)["extensions"] =
            json!({ "KHR_texture_transform": { "scale": [scale, scale] } });
        file.json["extensionsRequired"] = json!(["KHR_mesh_quantization", "KHR_texture_transform"]);
        assert_plain(&file, &file.gltf());
        assert_eq!(file.open().unwrap().ignored().count(), 0);
    }
}

#[test]
fn a_texture_transform_scales_rotates_and_offsets_the_set_that_it_names() {
    let mut file = textured();
    file.primitive()["attributes"]["TEXCOORD_1"] = uvs(&mut file, 1.0, 0.0);
    // Clamped, so that repetition cannot hide a wrong offset.
    file.json["samplers"][0] = json!({ "magFilter": 9728, "wrapS": 33071, "wrapT": 33071 });
    for (transform, texels) in [
        (json!({ "texCoord": 1 }), [3, 2, 1, 0]),
        (json!({ "offset": [0, 1], "scale": [1, -1] }), [2, 3, 0, 1]),
        // (u, v) becomes (v, 1 - u): the image turns clockwise.
        (json!({ "offset": [0, 1], "rotation": FRAC_PI_2 }), [2, 0, 3, 1]),
        // The extension's own example, the lower left quarter: (v / 2, 1 - u / 2).
        (json!({ "offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 0.5] }), [2; 4]),
        // The scale comes first: (v, 1 - u / 2).
        (json!({ "offset": [0, 1], "rotation": FRAC_PI_2, "scale": [0.5, 1] }), [2, 2, 3, 3]),
    ] {
        texture_info(&mut file)["extensions"] = json!({ "KHR_texture_transform": transform });
        assert_shows(&file, &file.gltf(), texels);
    }
}

#[test]
fn each_axis_repeats_clamps_or_mirrors() {
    const REPEAT: u32 = 10497;
    const CLAMP: u32 = 33071;
    const MIRROR: u32 = 33648;
    let mut file = textured();
    file.primitive()["attributes"]["TEXCOORD_0"] = uvs(&mut file, 1.0, 2.0);
    for (s, t, texels) in [
        (REPEAT, REPEAT, [0, 1, 2, 3]),
        (CLAMP, REPEAT, [1, 1, 3, 3]),
        (REPEAT, MIRROR, [2, 3, 0, 1]),
        (MIRROR, CLAMP, [3, 2, 3, 2]),
    ] {
        file.json["samplers"][0] = json!({ "magFilter": 9728, "wrapS": s, "wrapT": t });
        assert_shows(&file, &file.gltf(), texels);
    }
}

#[test]
fn an_exif_orientation_does_not_turn_a_texture() {
    // A TIFF header and one entry: orientation 3, which is half a turn.
    let exif = b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x03\0\0\0\0\0\0\0";
    let mut image = Vec::new();
    let mut encoder = PngEncoder::new(&mut image);
    encoder.set_exif_metadata(exif.into()).unwrap();
    encoder.write_image(PRIMARIES.as_flattened(), 2, 2, ExtendedColorType::Rgb8).unwrap();
    assert_eq!(frameweave::Image::decode(&image).unwrap().pixel(0, 0), [255; 4]);
    let file = textured();
    file.write("an image.png", &image);
    assert_plain(&file, &file.gltf());
}

#[test]
fn a_specular_glossiness_material_shows_its_diffuse_texture() {
    let mut file = textured();
    file.material()["pbrMetallicRoughness"] = json!({});
    file.material()["extensions"]["KHR_materials_pbrSpecularGlossiness"] =
        json!({ "diffuseTexture": { "index": 0 } });
    assert_plain(&file, &file.gltf());
}

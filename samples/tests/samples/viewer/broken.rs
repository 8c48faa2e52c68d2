//! A bad file gets an error that names it and the cause.

use std::path::Path;

use frameweave::model::Model;
use serde_json::{Value, json};

use super::file::{File, data_uri};

#[track_caller]
fn assert_refused(path: &Path, cause: &str) {
    let error = Model::open(path).expect_err(cause).to_string();
    assert!(error.contains(path.to_str().unwrap()) && error.contains(cause), "{cause}: {error}");
}

/// A sound file with a bit of everything.
fn sound() -> File {
    let mut file = File::square();
    let image = file.folder.path().join("dot.png");
    frameweave::Image::from_rgba(1, 1, vec![255; 4]).unwrap().save(image).unwrap();
    file.texture(json!({ "uri": "dot.png" }));
    file.animate("scale", "LINEAR", &[1.0; 6]);
    file.json["buffers"] =
        json!([{ "byteLength": file.bytes.len(), "uri": data_uri(&file.bytes) }]);
    file.open().unwrap();
    file
}

#[test]
fn a_wrong_value_is_named() {
    let endless = json!({ "componentType": 5126, "type": "VEC3", "count": 4_000_000_000_u64 });
    let sparse = json!({
        "componentType": 5126, "type": "VEC3", "count": 2,
        "sparse": {
            "count": 3,
            "indices": { "bufferView": 1, "componentType": 5121 },
            "values": { "bufferView": 0 },
        },
    });
    let mut file = sound();
    let sound = file.json.clone();
    for (place, value, cause) in [
        ("/asset/version", json!("1.0"), "must be 2.0"),
        ("/nodes", json!([{ "children": [0] }]), "cycle"),
        ("/nodes", json!([{}, { "children": [2] }, { "children": [1] }]), "cycle"),
        ("/nodes", json!([{ "children": [1, 1] }, {}]), "node 1 has two parents"),
        ("/nodes", json!([{ "children": [7] }]), "node 7"),
        ("/nodes/0", json!({ "mesh": 0, "translation": [1e30, 0, 0] }), "within 1e15"),
        ("/scenes/0/nodes", json!([0, 0]), "twice"),
        ("/nodes/0/mesh", json!(7), "mesh 7"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(77), "accessor 77"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(1), "needs 3"),
        ("/meshes/0/primitives/0/indices", json!(3), "must be unsigned"),
        ("/accessors/0", endless, "the limit is 268435456"),
        ("/accessors/0", sparse, "a sparse index is 2"),
        ("/accessors/0/count", json!(5), "needs bytes 0 to 60, but there are 48"),
        ("/accessors/0/count", json!(u64::MAX), "needs bytes"),
        ("/accessors/0/count", json!(3), "3 positions, but 4"),
        ("/accessors/0/componentType", json!(1), "accessor 0's component"),
        ("/accessors/1/bufferView", json!(0), "an index is 128"),
        ("/bufferViews/0/byteOffset", json!(u64::MAX), "buffer view 0"),
        ("/buffers/0/byteLength", json!(1_u64 << 40), "buffer 0: it needs bytes"),
        ("/buffers/0/uri", json!("missing.bin"), "missing.bin"),
        ("/buffers/0/uri", json!("."), "not a file"),
        ("/buffers/0/uri", json!("data:;base64,?"), "base64"),
        ("/buffers/0/uri", json!("https://example.invalid/a.bin"), "neither a relative path"),
        ("/images/0/uri", json!("%2F%2Fexample.invalid/a.png"), "neither a relative path"),
        ("/images/0/uri", json!("scene.gltf"), "image 0: cannot decode"),
        ("/animations/0/channels/0/target/node", json!(7), "animation 0: node 7"),
        ("/animations/0/samplers/0/output", json!(0), "4 values, but its times need 2"),
        ("/animations/0/samplers/0/input", json!(1), "rising"),
    ] {
        file.json = sound.clone();
        *file.json.pointer_mut(place).unwrap() = value;
        assert_refused(&file.write("scene.gltf", &file.gltf()), cause);
    }
    file.json = sound;
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    assert_refused(&file.write("scene.gltf", &file.gltf()), "KHR_draco_mesh_compression");
}

#[test]
fn a_file_that_is_missing_cut_short_or_too_large_is_refused() {
    let file = sound();
    assert_refused(&file.folder.path().join("missing.glb"), "os error 2");
    assert_refused(file.folder.path(), "not a file");
    for whole in [file.glb(), file.gltf()] {
        for length in [0, 4, 11, 12, 30, whole.len() - 1] {
            assert_refused(&file.write("short", &whole[..length]), "GLB");
        }
    }
    assert_refused(&file.write("tiny.glb", b"glTF\x02\0\0\0\x03\0\0\0"), "says 3 bytes");
    assert_refused(&file.write("busy.gltf", &vec![b'{'; 5_000_000]), "JSON objects");
    let huge = file.write("huge.glb", b"");
    std::fs::File::create(&huge).unwrap().set_len((1 << 30) + 1).unwrap();
    assert_refused(&huge, "the limit is 1073741824");
}

#[test]
fn no_number_or_missing_field_causes_a_panic() {
    fn places(value: &Value, at: String) -> Vec<String> {
        let inner: Vec<_> = match value {
            Value::Object(fields) => fields.iter().map(|(key, it)| (key.clone(), it)).collect(),
            Value::Array(items) => (0..).map(|index: u32| index.to_string()).zip(items).collect(),
            _ => Vec::new(),
        };
        let inner = inner.into_iter().flat_map(|(key, it)| places(it, format!("{at}/{key}")));
        inner.chain([at.clone()]).collect()
    }
    let file = sound();
    let sound = file.json.clone();
    for place in places(&sound, String::new()) {
        for value in [json!(null), json!({}), json!(0), json!(2), json!(u32::MAX), json!(u64::MAX)]
        {
            let mut json = sound.clone();
            *json.pointer_mut(&place).unwrap() = value;
            if let Err(error) = Model::open(file.write("scene.gltf", json.to_string().as_bytes())) {
                assert!(error.to_string().contains("scene.gltf: "), "{place}: {error}");
            }
        }
    }
}

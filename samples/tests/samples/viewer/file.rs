//! Writes small glTF files.

use std::path::PathBuf;
use std::sync::Arc;

use base64::prelude::*;
use frameweave::model::Model;
use frameweave::prelude::*;
use frameweave_samples::{Sample, Settings};
use serde_json::{Value, json};
use tempfile::TempDir;

/// The corners of a square that faces +z, in the order of a fan.
pub(super) const SQUARE: [f32; 12] = [-1., -1., 0., 1., -1., 0., 1., 1., 0., -1., 1., 0.];

pub(super) struct File {
    pub(super) json: Value,
    pub(super) bytes: Vec<u8>,
    pub(super) folder: TempDir,
}

impl File {
    /// One node with a white, unlit square. Accessor 0 holds its positions, and 1 its indices.
    pub(super) fn square() -> Self {
        let json = json!({
            "asset": { "version": "2.0" },
            "scenes": [{ "nodes": [0] }],
            "nodes": [{ "mesh": 0 }],
            "meshes": [{
                "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1, "material": 0 }],
            }],
            "materials": [{ "extensions": { "KHR_materials_unlit": {} } }],
            "accessors": [],
            "bufferViews": [],
        });
        let mut file = Self { json, bytes: Vec::new(), folder: tempfile::tempdir().unwrap() };
        file.floats("VEC3", &SQUARE);
        let view = file.view(&[0, 1, 2, 0, 2, 3]);
        let indices =
            json!({ "bufferView": view, "componentType": 5121, "type": "SCALAR", "count": 6 });
        file.push("accessors", indices);
        file
    }

    pub(super) fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub(super) fn material(&mut self) -> &mut Value {
        &mut self.json["materials"][0]
    }

    pub(super) fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub(super) fn view(&mut self, bytes: &[u8]) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.push(
            "bufferViews",
            json!({ "buffer": 0, "byteOffset": start, "byteLength": bytes.len() }),
        )
    }

    pub(super) fn floats(&mut self, kind: &str, numbers: &[f32]) -> usize {
        let count = numbers.len() / kind.strip_prefix("VEC").map_or(1, |it| it.parse().unwrap());
        let view = self.view(&numbers.iter().flat_map(|it| it.to_le_bytes()).collect::<Vec<_>>());
        let accessor =
            json!({ "bufferView": view, "componentType": 5126, "type": kind, "count": count });
        self.push("accessors", accessor)
    }

    /// Gives node 0 keys at 1 and 3 seconds.
    pub(super) fn animate(&mut self, path: &str, interpolation: &str, values: &[f32]) {
        let input = self.floats("SCALAR", &[1.0, 3.0]);
        let output = self.floats(if path == "rotation" { "VEC4" } else { "VEC3" }, values);
        self.json["animations"] = json!([{
            "samplers": [{ "input": input, "output": output, "interpolation": interpolation }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": path } }],
        }]);
    }

    /// Stretches `image` over the square, unfiltered.
    pub(super) fn texture(&mut self, image: Value) {
        let uvs = self.floats("VEC2", &[0., 1., 1., 1., 1., 0., 0., 0.]);
        self.primitive()["attributes"]["TEXCOORD_0"] = uvs.into();
        self.material()["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 });
        self.json["textures"] = json!([{ "source": 0, "sampler": 0 }]);
        self.json["samplers"] = json!([{ "magFilter": 9728 }]);
        self.json["images"] = json!([image]);
    }

    /// The JSON, with the bytes in a data URI unless it has buffers already.
    pub(super) fn gltf(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() {
            json["buffers"] =
                json!([{ "byteLength": self.bytes.len(), "uri": data_uri(&self.bytes) }]);
        }
        json.to_string().into()
    }

    pub(super) fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        let (json, bin) = (json.to_string().into_bytes().into(), Some(self.bytes[..].into()));
        gltf::Glb { header, json, bin }.to_vec().unwrap()
    }

    pub(super) fn write(&self, name: &str, contents: &[u8]) -> PathBuf {
        let path = self.folder.path().join(name);
        std::fs::write(&path, contents).unwrap();
        path
    }

    pub(super) fn open(&self) -> Result<Model> {
        Model::open(self.write("scene.gltf", &self.gltf()))
    }

    pub(super) fn show(&self) -> App {
        show(self.open().unwrap(), None)
    }
}

pub(super) fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

pub(super) fn show(model: Model, nodes: Option<usize>) -> App {
    let settings = Settings { nodes, scene: Some(Arc::new(model)), ..Settings::default() };
    Sample::named("viewer").unwrap().build(&settings).unwrap()
}

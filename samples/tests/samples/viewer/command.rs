//! `--scene` on the command line.

use serde_json::{Value, json};

use super::file::File;
use crate::frameweave;

/// Standard output and standard error of a command that must exit with `code`.
#[track_caller]
fn finish(arguments: &str, file: &File, code: i32) -> [String; 2] {
    let path = file.write("scene.gltf", &file.gltf());
    let output = frameweave(arguments).arg("--scene").arg(path).output().unwrap();
    let texts = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    assert_eq!(output.status.code(), Some(code), "{arguments}: {}", texts[1]);
    texts
}

#[test]
fn each_command_takes_a_scene_and_says_once_what_it_ignores() {
    let mut file = File::square();
    file.json["skins"] = json!([{ "joints": [0] }]);
    for (arguments, place, nodes) in [
        ("run viewer --backend noop --frames 2", "", 2),
        ("run --backend noop --frames 2 --nodes 10", "", 10),
        ("bench --frames 1 --workers 2 --nodes 10 --pipelined", "/samples/0", 10),
        ("tune --workers 2 --nodes 10 --pipelined", "", 10),
    ] {
        let [out, err] = finish(&format!("{arguments} --json"), &file, 0);
        let report: Value = serde_json::from_str(&out).unwrap();
        let report = report.pointer(place).unwrap();
        assert!(report["sample"] == "viewer" && report["nodes"] == nodes, "{arguments}: {out}");
        assert_eq!(err.matches("scene.gltf: skins").count(), 1, "{arguments}: {err}");
    }
}

#[test]
fn the_graph_has_a_bucket_only_if_the_scene_is_animated() {
    let mut file = File::square();
    assert!(!finish("graph", &file, 0)[0].contains("Animate"));
    file.animate("scale", "STEP", &[1.0; 6]);
    assert!(finish("graph", &file, 0)[0].contains("Animate"));
}

#[test]
fn a_broken_scene_fails_and_another_sample_refuses_one() {
    let mut file = File::square();
    assert!(finish("run swarm", &file, 2)[1].contains("viewer"));
    file.json["nodes"][0]["children"] = json!([0]);
    assert!(finish("run viewer", &file, 1)[1].contains("scene.gltf: node 0"));
}

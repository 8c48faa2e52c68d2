//! Where a file's nodes are, how they move, and how they are repeated.

use std::f32::consts::FRAC_PI_2;
use std::time::Duration;

use frameweave::glam::Mat4;
use frameweave::prelude::*;
use serde_json::json;

use super::file::{File, show};

/// The places of all that is drawn, after some quarters of a second.
fn worlds(app: &mut App, quarters: u32) -> Vec<Affine3A> {
    app.scene_mut().camera_mut().culling = false;
    app.step(Duration::ZERO).unwrap();
    for _ in 0..quarters {
        app.step(Duration::from_millis(250)).unwrap();
    }
    app.draw_order().iter().map(|&id| app.scene().world(id).unwrap()).collect()
}

#[track_caller]
fn assert_at(file: &File, quarters: u32, expected: Affine3A) {
    let found = worlds(&mut file.show(), quarters);
    assert!(found.len() == 1 && found[0].abs_diff_eq(expected, 1e-4), "{found:?}, not {expected}");
}

#[test]
fn a_node_lies_under_its_ancestors_matrices_and_transforms() {
    let turn = Quat::from_rotation_z(FRAC_PI_2);
    for scale in [Vec3::new(2.0, -3.0, 4.0), Vec3::new(2.0, 0.0, 1.0), Vec3::X] {
        let outer =
            Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_y(1.0), Vec3::Z);
        let inner = Affine3A::from_scale_rotation_translation(Vec3::splat(2.0), turn, Vec3::X);
        let mut file = File::square();
        file.json["scenes"][0]["nodes"] = json!([1]);
        file.json["nodes"] = json!([
            { "mesh": 0, "translation": [1, 0, 0], "rotation": turn.to_array(), "scale": [2, 2, 2] },
            { "children": [0], "matrix": Mat4::from(outer).to_cols_array() },
            { "mesh": 0, "name": "in no scene" },
        ]);
        assert_at(&file, 0, outer * inner);
    }
}

#[test]
fn a_very_deep_hierarchy_loads() {
    const DEPTH: usize = 10_000;
    let mut file = File::square();
    let link = |index| json!({ "children": [index + 1], "translation": [1, 0, 0] });
    file.json["nodes"] = (0..DEPTH).map(link).chain([json!({ "mesh": 0 })]).collect();
    assert_at(&file, 0, Affine3A::from_translation(Vec3::X * DEPTH as f32));
}

#[test]
fn keys_are_held_blended_or_splined_and_then_repeat() {
    let at_x = |x| Affine3A::from_translation(Vec3::X * x);
    let mut file = File::square();
    file.animate("translation", "LINEAR", &[2., 0., 0., 10., 0., 0.]);
    for (quarters, x) in [(2, 2.0), (6, 4.0), (10, 8.0), (12 + 6, 4.0)] {
        assert_at(&file, quarters, at_x(x));
    }
    file.animate("translation", "STEP", &[2., 0., 0., 10., 0., 0.]);
    assert_at(&file, 11, at_x(2.0));

    // A quarter of the way, Hermite's weights are 27/32, 9/64, 5/32 and -3/64.
    let keys = [99.0, 2.0, 4.0, 8.0, 10.0, 99.0].map(|x| [x, 0.0, 0.0]);
    file.animate("translation", "CUBICSPLINE", keys.as_flattened());
    assert_at(&file, 6, at_x((27.0 * 2.0 + 9.0 * 4.0 + 5.0 * 10.0 - 3.0 * 8.0) / 32.0));

    file.animate("scale", "LINEAR", &[1., 1., 1., 3., 5., 1.]);
    assert_at(&file, 8, Affine3A::from_scale(Vec3::new(2.0, 3.0, 1.0)));
}

#[test]
fn a_rotation_turns_evenly_and_the_short_way() {
    let mut file = File::square();
    let keys = [Quat::IDENTITY, -Quat::from_rotation_z(2.0)].map(|key| key.to_array());
    file.animate("rotation", "LINEAR", keys.as_flattened());
    assert_at(&file, 6, Affine3A::from_rotation_z(0.5));
}

#[test]
fn whole_copies_stand_apart_up_to_the_nodes_asked_for() {
    let mut file = File::square();
    let primitive = file.primitive().clone();
    file.json["meshes"][0]["primitives"] = json!([primitive, primitive]);
    // A copy is a root, the node, and a child for its second primitive.
    for (nodes, copies) in [(None, 1), (Some(0), 1), (Some(30), 10), (Some(32), 10)] {
        let mut app = show(file.open().unwrap(), nodes);
        let places: Vec<_> = worlds(&mut app, 0).iter().map(|world| world.translation).collect();
        assert_eq!((app.scene().len(), places.len()), (copies * 3, copies * 2));
        for place in &places {
            assert_eq!(places.iter().filter(|other| other.distance(*place) < 2.0).count(), 2);
        }
    }
}

#[test]
fn what_is_not_shown_is_listed() {
    let mut file = File::square();
    assert_eq!(file.open().unwrap().ignored().count(), 0);
    file.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    let lines = json!({ "attributes": { "POSITION": 0 }, "mode": 1 });
    file.json["meshes"][0]["primitives"].as_array_mut().unwrap().push(lines);
    file.json["skins"] = json!([{ "joints": [0] }]);
    file.json["cameras"] = json!([{ "type": "perspective" }]);
    file.json["extensionsRequired"] = json!(["KHR_texture_transform", "KHR_lights_punctual"]);
    file.animate("scale", "STEP", &[1.0; 6]);
    file.json["animations"][0]["channels"][0]["target"] = json!({ "path": "pointer" });
    let model = file.open().unwrap();
    assert_eq!(
        model.ignored().collect::<Vec<_>>().join(", "),
        "animation of anything but nodes, cameras, morph targets, points and lines, skins, \
         the extension KHR_lights_punctual"
    );
    assert_eq!(worlds(&mut show(model, None), 0).len(), 1);
}

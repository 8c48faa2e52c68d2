//! Random scenes of all that can be drawn, under random edits and moving cameras.
//!
//! The visit is incremental. So each frame's draw order is held against a reference that remembers
//! nothing, and now and then the picture against that of a scene built at one go.

mod edits;
mod reference;
mod script;

use std::mem::take;

use frameweave::prelude::*;

use crate::apps::run;
use crate::canvas::{geometry, inked, is_close, offscreen, picture, texture};
use edits::{Edit, Editor};
use script::Script;

/// Three chunks of the visit.
const NODES: usize = 4200;
const FRAMES: usize = 150;
/// Their number is prime to the script's periods, so each place gets every kind of edit.
const PLACES: [Place<'_>; 7] = [
    Place::End("EarlyUpdate"),
    Place::Start("FixedUpdate"),
    Place::End("Update"),
    Place::Before("PostLateUpdate/labels"),
    Place::Before("PostLateUpdate/visit"),
    Place::After("PostLateUpdate/visit"),
    Place::After("PostLateUpdate/AfterDraw"),
];

/// Ids count up, so each of these apps gives the same ones.
fn stocked(workers: usize) -> (App, TextureId, MeshId) {
    let mut app = offscreen(workers);
    let texels = [[255, 200, 0, 255], [0, 255, 90, 100], [40, 0, 255, 200], [255; 4]];
    let (texture, cube) = (texture(&mut app, 2, &texels), geometry(&mut app, Geometry::cube()));
    (app, texture, cube)
}

fn picture_from_scratch(app: &mut App, history: &[Edit]) -> Image {
    app.get_mut::<Director>().unwrap().replace(|_| {});
    run(app, 1);
    let mut editor = Editor::default();
    history.iter().for_each(|edit| editor.apply(&mut app.scene_mut(), edit));
    editor.turn_off_culling_and_batching(&mut app.scene_mut());
    picture(app)
}

/// Makes `edits` from a job at `place`, in a frame of their own.
fn edit_in_frame(app: &mut App, editor: &mut Editor, edits: &[Edit], place: Place<'_>) {
    app.insert(take(editor));
    let edits = edits.to_vec();
    let apply = move |mut editor: Write<Editor>, mut scene: Write<Scene>| {
        edits.iter().for_each(|edit| editor.apply(&mut scene, edit));
    };
    let add = |main_loop: &mut Loop| main_loop.insert(place, Job::new("edit", apply));
    app.get_mut::<Loop>().unwrap().add_unit("edit", add).unwrap();
    run(app, 1);
    app.get_mut::<Loop>().unwrap().remove_unit("edit").unwrap();
    *editor = take(&mut app.get_mut().unwrap());
}

/// With `in_frames`, half of each frame's edits come from a job, at one of [`PLACES`] in turn.
fn check(seed: u64, workers: usize, pipelined: bool, in_frames: bool) {
    let ((mut app, texture, cube), (mut fresh, ..)) = (stocked(workers), stocked(0));
    app.set_pipelined(pipelined);
    let (mut script, mut editor) = (Script::new(seed, texture, cube), Editor::default());
    (0..NODES).for_each(|_| script.spawn());
    let (mut applied, mut compared) = (0, 0);
    for frame in 0..FRAMES {
        script.advance(frame);
        let edits = &script.history[applied..];
        let (by_host, by_job) =
            edits.split_at(if in_frames { edits.len() / 2 } else { edits.len() });
        by_host.iter().for_each(|edit| editor.apply(&mut app.scene_mut(), edit));
        if in_frames {
            edit_in_frame(&mut app, &mut editor, by_job, PLACES[frame % PLACES.len()]);
        }
        applied = script.history.len();
        run(&mut app, 1);
        compared += script.reference.check(&app, &editor.nodes, frame);
        if frame % 50 == 49 {
            let drawn = app.screenshot().unwrap();
            let expected = picture_from_scratch(&mut fresh, &script.history);
            assert!(inked(&expected).len() > 500, "frame {frame} shows too little to judge");
            assert!(is_close(drawn.bytes(), expected.bytes()), "frame {frame}'s picture differs");
        }
    }
    assert!(compared > 100 * FRAMES, "only {compared} nodes were in view");
}

#[test]
fn a_serial_app_equals_the_reference() {
    check(1, 0, false, false);
}

#[test]
fn a_parallel_and_pipelined_app_equals_the_reference() {
    check(2, 3, true, false);
}

#[test]
fn edits_from_any_phase_equal_the_reference_a_frame_later() {
    check(3, 2, true, true);
}

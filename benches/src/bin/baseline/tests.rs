//! Checks that the baseline draws what the samples draw. Otherwise the comparison is not fair.

use frameweave::Transform;
use frameweave_samples::{FRAME, Sample, Settings};
use glam::{Affine3A, Quat, Vec3};

use crate::world::{World, place};
use crate::{Baseline, Scene};

/// Enough nodes for several chunks of nodes and of indices, with an incomplete last tree.
const NODES: usize = 9001;
/// Enough for strips of `forest` to leave the view and to enter it.
const FRAMES: usize = 40;

/// Runs the baseline beside the sample, and compares each frame's sprites in draw order. Returns
/// the baseline after its last frame.
fn run_beside_sample(scene: Scene, name: &str) -> Baseline {
    let settings = Settings { nodes: Some(NODES), ..Settings::default() };
    let mut app = Sample::named(name).unwrap().build(&settings).unwrap();
    let mut baseline = Baseline::new(scene, NODES).unwrap();
    for frame in 0..FRAMES {
        app.step(FRAME).unwrap();
        baseline.frame(FRAME.as_secs_f32()).unwrap();

        let (order, sample) = (app.draw_order(), app.scene());
        assert_eq!(baseline.order.len(), order.len(), "visible in frame {frame}");
        for (place, (node, id)) in baseline.order.nodes().zip(order).enumerate() {
            let (found, expected) =
                (baseline.nodes.worlds[node].matrix(), sample.world(id).unwrap());
            assert!(found.abs_diff_eq(expected, 1e-3), "{frame}, {place}: {found} for {expected}");
        }
    }
    baseline
}

fn batches(baseline: &Baseline) -> Vec<(u8, usize)> {
    baseline.order.batches().iter().map(|batch| (batch.texture, batch.len as usize)).collect()
}

#[test]
fn swarm_draws_what_the_sample_draws_in_four_batches() {
    let baseline = run_beside_sample(Scene::Swarm, "swarm");
    assert_eq!(batches(&baseline), [(0, 2251), (1, 2250), (2, 2250), (3, 2250)]);
}

#[test]
fn ysort_draws_what_the_sample_draws_in_one_batch() {
    assert_eq!(batches(&run_beside_sample(Scene::Ysort, "ysort")), [(0, NODES)]);
}

#[test]
fn forest_draws_and_culls_what_the_sample_does() {
    let baseline = run_beside_sample(Scene::Forest, "forest");
    let visible = baseline.order.len();
    assert!(0 < visible && visible < NODES, "{visible} visible, so culling went unchecked");
    assert_eq!(batches(&baseline), [(0, visible)]);
}

#[test]
fn flat_and_tilted_nodes_are_placed_as_glam_places_them() {
    let (translation, scale) = (Vec3::new(3.0, -4.0, 5.0), Vec3::new(0.5, 2.0, -1.5));
    let parent =
        Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_y(0.7), scale);
    for rotation in [Quat::from_rotation_z(2.0), Quat::from_rotation_x(0.3)] {
        let local = Transform { translation, rotation, scale };
        let expected = Affine3A::from_scale_rotation_translation(scale, rotation, translation);
        assert!(place(&local, None).abs_diff_eq(expected, 1e-5));
        assert!(place(&local, Some(World::new(parent))).abs_diff_eq(parent * expected, 1e-5));
    }
}

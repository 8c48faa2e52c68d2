//! The benchmark scenes do the work that they claim.

use std::collections::HashSet;

use frameweave::prelude::*;
use frameweave_samples::{FRAME, Sample};

use crate::build;

/// The nodes in a copy of the viewer's own model.
const ORRERY: usize = 29;

fn running(name: &str, nodes: usize) -> App {
    let mut app = build(name, nodes);
    for _ in 0..3 {
        app.step(FRAME).unwrap();
    }
    app
}

#[test]
fn every_sample_has_the_nodes_asked_for() {
    // In the games, the number counts bullets, soldiers or loose bodies.
    let is_game = |sample: &Sample| ["game", "siege", "playground"].contains(&sample.name);
    for Sample { name, .. } in Sample::ALL.iter().filter(|sample| !is_game(sample)) {
        for nodes in [0, 1, 2, 100, 342, 1000] {
            let expected = match *name {
                "empty" => 0,
                "gallery" | "particles" => 1,
                "viewer" => (nodes / ORRERY).max(1) * ORRERY,
                _ => nodes,
            };
            assert_eq!(running(name, nodes).scene().len(), expected, "{name}");
        }
    }
}

#[test]
fn swarm_takes_four_draw_calls() {
    let app = running("swarm", 2000);
    let stats = app.get::<Stats>().unwrap();
    assert_eq!((stats.visible, stats.draw_calls), (2000, 4));
}

#[test]
fn ysort_draws_from_the_top_down() {
    let app = running("ysort", 2000);
    let order = app.draw_order();
    assert_eq!(order.len(), 2000);
    assert!(order.iter().is_sorted_by_key(|&id| -app.scene().world(id).unwrap().translation.y));
}

#[test]
fn the_stated_share_of_nodes_moves() {
    for (name, moving) in [("swarm", 2000), ("still", 20), ("boids", 2000)] {
        let mut app = running(name, 2000);
        let ids = app.draw_order();
        let before: Vec<_> = ids.iter().map(|&id| app.scene().world(id).unwrap()).collect();
        app.step(FRAME).unwrap();
        let moved =
            ids.iter().zip(before).filter(|(id, was)| app.scene().world(**id).unwrap() != *was);
        assert_eq!(moved.count(), moving, "{name}");
    }
}

#[test]
fn about_a_hundredth_of_the_map_is_visible() {
    let visible = running("map", 50_000).get::<Stats>().unwrap().visible;
    assert!((400..600).contains(&visible), "{visible}");
}

#[test]
fn churn_replaces_a_hundredth_of_the_nodes_each_frame() {
    let mut app = build("churn", 2000);
    app.scene_mut().camera_mut().zoom = 0.5;
    app.step(FRAME).unwrap();
    // Long enough for the new leaves to fall in their turn.
    for _ in 0..100 {
        let before: HashSet<_> = app.draw_order().into_iter().collect();
        app.step(FRAME).unwrap();
        let after = app.draw_order();
        assert_eq!(after.len(), 2000);
        assert_eq!(after.iter().filter(|id| !before.contains(id)).count(), 20);
    }
}

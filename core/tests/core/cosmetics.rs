//! Cosmetic nodes and types. `model::steps` holds the rule that they change no step.

use std::hash::Hash;

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, position, run, square};

#[derive(Hash)]
struct Flicker(u32);

impl Behaviour for Flicker {
    const COSMETIC: bool = true;

    fn update(&mut self, node: &mut NodeMut, _: &Frame) {
        self.0 += 1;
        node.set_position(Vec2::X * self.0 as f32);
    }
}

#[test]
fn cosmetic_nodes_are_drawn_and_in_the_frames_hash_alone() {
    let [plain, sparkling] = [0, 100].map(|sparks| {
        let mut app = app_on(0);
        app.hash_behaviour(Flicker::hash);
        let mut ids = Vec::new();
        for _ in 0..3 {
            let mut scene = app.scene_mut();
            ids.extend((0..50).map(|_| scene.spawn().sprite(square()).id()));
            scene
                .spawn_many(sparks, |_, node| {
                    node.under(ids[9]).cosmetic().sprite(square()).behaviour(Flicker(0))
                })
                .unwrap();
            drop(scene);
            run(&mut app, 1);
        }
        assert_eq!(app.draw_order().len(), 150 + 3 * sparks);
        let simulated = Vec::from_iter(app.draw_order().into_iter().filter(|id| !id.is_cosmetic()));
        ((ids, simulated, app.step_hash()), app.state_hash())
    });
    assert_eq!(plain.0, sparkling.0);
    assert_ne!(plain.1, sparkling.1);
}

#[test]
fn a_fixed_step_lists_no_cosmetic_node_unless_it_asks_for_a_cosmetic_type() {
    let (mut app, log) = (app_on(0), Log::new());
    let parent = app.scene_mut().spawn().id();
    app.scene_mut()
        .spawn_many(1, |_, node| node.cosmetic().under(parent).behaviour(Flicker(0)))
        .unwrap();
    for phase in [Phase::FixedUpdate, Phase::Update] {
        let log = log.clone();
        let count = move |scene: Read<Scene>, all: Query<NodeId>, flickers: Query<&Flicker>| {
            log.push([
                scene.len(),
                scene.children(Some(parent)).unwrap().count(),
                all.len(),
                flickers.len(),
            ]);
        };
        app.add_job(phase, "count", count).unwrap();
    }
    run(&mut app, 1);
    assert_eq!(log.take(), [[1, 0, 1, 1], [2, 1, 2, 1]]);
}

#[test]
fn nothing_simulated_goes_under_a_cosmetic_node() {
    let mut app = app_on(0);
    let mut scene = app.scene_mut();
    let (spark, unit) = (scene.spawn_cosmetic().id(), scene.spawn().id());
    assert!(scene.spawn_under(spark).unwrap().id().is_cosmetic());
    assert!(matches!(scene.set_parent(unit, Some(spark)), Err(Error::CosmeticParent { .. })));
    scene.set_parent(spark, Some(unit)).unwrap();
    scene.despawn(unit).unwrap();
    assert!(scene.is_empty());
}

#[test]
fn a_cosmetic_type_moves_cosmetic_nodes_alone() {
    let mut app = app_on(0);
    let spark = app.scene_mut().spawn_cosmetic().behaviour(Flicker(0)).id();
    run(&mut app, 2);
    assert_eq!(position(&app, spark), Vec2::X * 2.0);
    app.scene_mut().spawn().behaviour(Flicker(0));
    assert!(
        app.step(STEP).unwrap_err().to_string().contains("put the behaviour on a cosmetic child")
    );
}

#[test]
fn listeners_and_timers_stay_with_their_own_kind_of_node() {
    let (mut app, log) = (app_on(0), Log::new());
    let mut scene = app.scene_mut();
    // Each of these is in the other's slot, if ids are taken for slots.
    let spark = scene.spawn_cosmetic().sprite(square()).id();
    let unit = scene.spawn().sprite(square()).id();
    for node in [spark, unit] {
        let (pressed, fired) = (log.clone(), log.clone());
        scene.listen(node, move |_: &Event<Pointer>| pressed.push(node)).unwrap();
        scene.add_timer(Timer::once(STEP * 2).on_node(node), move || fired.push(node)).unwrap();
    }
    drop(scene);
    run(&mut app, 1);
    app.scene_mut().despawn(spark).unwrap();
    app.send_input(InputEvent::CursorMoved(Vec2::new(640.0, 360.0)));
    app.send_input(InputEvent::Button { button: Button::Left, pressed: true });
    run(&mut app, 2);
    assert_eq!(log.take(), [unit, unit]);
}

//! Hit testing and claims, with the mouse and with fingers.

use frameweave::prelude::PointerPhase::{Cancelled, Moved, Pressed, Released};
use frameweave::prelude::*;

use crate::apps::{Log, every_mode, run, square};

const FINGER: PointerId = PointerId::Touch(3);

type Heard = Log<(char, PointerPhase)>;

fn every_pointer() -> impl Iterator<Item = (App, PointerId)> {
    let ids = [PointerId::Mouse(Button::Left), FINGER];
    ids.into_iter().flat_map(|id| every_mode().map(move |app| (app, id)))
}

/// Runs a frame for each phase, `x` pixels right of the view's centre.
fn point(app: &mut App, id: PointerId, phases: &[PointerPhase], x: f32) {
    let position = Vec2::new(640.0 + x, 360.0);
    for &phase in phases {
        match (id, phase) {
            (PointerId::Touch(id), _) => app.send_input(InputEvent::Touch { id, phase, position }),
            (PointerId::Mouse(button), Pressed | Released) => {
                if phase == Pressed {
                    app.send_input(InputEvent::CursorMoved(position));
                }
                app.send_input(InputEvent::Button { button, pressed: phase == Pressed });
            }
            _ => app.send_input(InputEvent::CursorMoved(position)),
        }
        run(app, 1);
    }
}

/// Draws a square on top at the origin, whose listener notes events and then calls `react`.
fn target(app: &mut App, log: &Heard, name: char, react: fn(&Event<Pointer>)) -> NodeId {
    let (log, node) = (log.clone(), app.scene_mut().spawn().sprite(square()).id());
    let listener = move |event: &Event<Pointer>| {
        log.push((name, event.phase));
        react(event);
    };
    app.listen(node, listener).unwrap();
    run(app, 1);
    node
}

#[test]
fn only_the_claimer_gets_the_moves_and_the_end() {
    for (mut app, id) in every_pointer() {
        let log = Log::new();
        target(&mut app, &log, 'c', |_| {});
        target(&mut app, &log, 'b', Event::claim);
        target(&mut app, &log, 'a', |_| {});
        point(&mut app, id, &[Pressed], 0.0);
        assert_eq!(log.take(), [('a', Pressed), ('b', Pressed), ('c', Pressed)]);
        point(&mut app, id, &[Moved, Released], 200.0);
        point(&mut app, id, &[Moved], 0.0);
        assert_eq!(log.take(), [('b', Moved), ('b', Released)]);
    }
}

#[test]
fn a_swallowed_press_reaches_nothing_below() {
    for (mut app, id) in every_pointer() {
        let log = Log::new();
        target(&mut app, &log, 'b', Event::claim);
        target(&mut app, &log, 'a', Event::swallow);
        point(&mut app, id, &[Pressed, Released], 0.0);
        assert_eq!(log.take(), [('a', Pressed), ('a', Released)]);
    }
}

#[test]
fn a_press_hits_a_sprite_where_it_is_drawn() {
    fn turned(node: NodeEdit) -> NodeEdit {
        let (rotation, scale) =
            (Quat::from_rotation_z(90_f32.to_radians()), Vec3::new(1.0, 4.0, 1.0));
        node.transform(Transform { rotation, scale, ..Transform::IDENTITY })
    }
    type Change = fn(NodeEdit) -> NodeEdit;
    let table: [(Change, f32, [bool; 4]); 8] = [
        (|node| node, 1.0, [true, true, false, false]),
        (|node| node, 2.0, [true, true, true, false]),
        (|node| node.at(Vec2::X * 20.0), 1.0, [false, false, false, true]),
        (|node| node.sprite(square().anchor(Vec2::new(0.0, 0.5))), 1.0, [false, true, true, false]),
        (turned, 1.0, [true; 4]),
        (|node| node.visible(false), 1.0, [false; 4]),
        (|node| node.paused(true), 1.0, [false; 4]),
        (
            |node| node.transform(Transform { scale: Vec3::ZERO, ..Transform::IDENTITY }),
            1.0,
            [false; 4],
        ),
    ];
    for (row, (change, zoom, expected)) in table.into_iter().enumerate() {
        for (mut app, id) in every_pointer() {
            let log = Log::new();
            let node = target(&mut app, &log, 'a', |_| {});
            change(app.scene_mut().edit(node).unwrap());
            app.scene_mut().camera_mut().zoom = zoom;
            run(&mut app, 1);
            let hits = [-4.0, 4.0, 6.0, 19.0].map(|x| {
                point(&mut app, id, &[Pressed, Released], x);
                !log.take().is_empty()
            });
            assert_eq!(hits, expected, "row {row}, {id:?}");
        }
    }
}

#[test]
fn an_interrupted_claim_gets_one_cancel() {
    let interruptions: [fn(&mut App, NodeId); 6] = [
        |app, _| app.send_input(InputEvent::FocusLost),
        |app, node| app.scene_mut().despawn(node).unwrap(),
        |app, node| _ = app.scene_mut().edit(node).unwrap().paused(true),
        |app, _| app.get_mut::<Director>().unwrap().push(|_| {}),
        |app, _| app.get_mut::<Director>().unwrap().replace(|_| {}),
        |app, _| app.get_mut::<Director>().unwrap().restart(|_| {}),
    ];
    for (row, interrupt) in interruptions.into_iter().enumerate() {
        for (mut app, id) in every_pointer() {
            let log = Log::new();
            let node = target(&mut app, &log, 'a', Event::claim);
            point(&mut app, id, &[Pressed], 0.0);
            interrupt(&mut app, node);
            run(&mut app, 1);
            point(&mut app, id, &[Moved, Released], 1.0);
            assert_eq!(log.take(), [('a', Pressed), ('a', Cancelled)], "row {row}, {id:?}");
        }
    }
}

#[test]
fn a_claimer_despawned_at_any_point_of_the_frame_gets_a_cancel() {
    fn despawn_at<E: 'static>() {
        for (mut app, id) in every_pointer() {
            let log = Log::new();
            let node = target(&mut app, &log, 'a', Event::claim);
            app.listen(0, move |_: &Event<E>, commands: Commands| commands.despawn(node)).unwrap();
            point(&mut app, id, &[Pressed, Released], 0.0);
            assert_eq!(
                log.take(),
                [('a', Pressed), ('a', Cancelled)],
                "{}",
                std::any::type_name::<E>()
            );
        }
    }
    despawn_at::<Pointer>();
    despawn_at::<BeforeUpdate>();
    despawn_at::<AfterVisit>();
    despawn_at::<AfterDraw>();
}

#[test]
fn each_pointer_has_its_own_claim() {
    for (mut app, id) in every_pointer() {
        let (log, other) = (Log::new(), PointerId::Touch(4));
        let right = target(&mut app, &log, 'b', Event::swallow);
        app.scene_mut().edit(right).unwrap().at(Vec2::X * 50.0);
        target(&mut app, &log, 'a', Event::swallow);
        point(&mut app, id, &[Pressed], 0.0);
        point(&mut app, other, &[Pressed, Cancelled], 50.0);
        point(&mut app, id, &[Moved, Released], 50.0);
        let heard =
            [('a', Pressed), ('b', Pressed), ('b', Cancelled), ('a', Moved), ('a', Released)];
        assert_eq!(log.take(), heard);
    }
}

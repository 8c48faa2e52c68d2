//! The order of listeners while it changes between events, and with very many of them.

use frameweave::prelude::*;

use crate::apps::{Log, app_on, run, square};

struct Ping(u32);

#[test]
fn a_change_by_a_listener_orders_the_next_event_of_the_same_frame() -> Result<()> {
    type Change = fn(&mut Scene, [NodeId; 3]);
    let changes: [(Change, &str); 8] = [
        (|_, _| {}, "ba"),
        (|scene, [a, ..]| _ = scene.edit(a).unwrap().global_z(1.0), "ab"),
        (|scene, [a, ..]| _ = scene.edit(a).unwrap().local_z(1), "ab"),
        (|scene, [a, b, _]| scene.set_parent(a, Some(b)).unwrap(), "ab"),
        (|scene, [_, b, _]| _ = scene.edit(b).unwrap().paused(true), "a"),
        (|scene, [_, b, _]| scene.despawn(b).unwrap(), "a"),
        (|scene, [.., c]| _ = scene.edit(c).unwrap().paused(false), "cba"),
        (|scene, _| _ = scene.listen(-1, |it: &Event<Ping>| it.stop_propagation()).unwrap(), ""),
    ];
    let heard = |add: &dyn Fn(&mut App, [NodeId; 3])| {
        let (mut app, log) = (app_on(0), Log::new());
        let nodes = ['a', 'b', 'c'].map(|name| {
            let node = app.scene_mut().spawn().sprite(square()).paused(name == 'c').id();
            let log = log.clone();
            app.listen(node, move |_: &Event<Ping>| log.push(name)).unwrap();
            node
        });
        add(&mut app, nodes);
        (0..2).for_each(|number| app.scene_mut().send(Ping(number)));
        run(&mut app, 1);
        String::from_iter(log.take())
    };
    for (row, (change, second)) in changes.into_iter().enumerate() {
        let all = heard(&|app, nodes| {
            let once = move |ping: &Event<Ping>, mut scene: Write<Scene>| {
                if ping.0 == 0 {
                    change(&mut scene, nodes);
                }
            };
            app.listen(0, once).unwrap();
        });
        assert_eq!(all, format!("ba{second}"), "row {row}");
    }
    let all = heard(&|app, [a, ..]| {
        let raise = move |_: &Event<Ping>, mut z: ColumnMut<GlobalZ>| *z.get_mut(a).unwrap() = 1.0;
        app.listen(0, raise).unwrap();
    });
    assert_eq!(all, "baab");
    Ok(())
}

/// At this size, sorting the listeners for each event would not end.
#[test]
fn many_events_that_the_first_of_many_listeners_stops_cost_little() -> Result<()> {
    const COUNT: u32 = 50_000;
    for is_on_nodes in [false, true] {
        let (mut app, log) = (app_on(0), Log::new());
        for number in 0..COUNT {
            let log = log.clone();
            let stop = move |ping: &Event<Ping>, mut scene: Write<Scene>| {
                log.push(number);
                ping.stop_propagation();
                scene.remove_listener(ping.listener());
                scene.spawn().sprite(square()).global_z(1.0);
            };
            let node = app.scene_mut().spawn().global_z(-(number as f32)).id();
            app.listen(if is_on_nodes { Priority::Node(node) } else { Priority::Fixed(0) }, stop)?;
            app.scene_mut().send(Ping(number));
        }
        run(&mut app, 1);
        assert!(log.take().into_iter().eq(0..COUNT));
    }
    Ok(())
}

#[test]
fn a_press_on_deeply_nested_clips_reaches_the_nodes_above_the_first_that_hides_it() -> Result<()> {
    const DEPTH: u32 = 50_000;
    let (mut app, log) = (app_on(0), Log::new());
    let mut parent = app.scene_mut().spawn().id();
    for depth in 0..DEPTH {
        let low = if depth == DEPTH - 100 { 2.0 } else { -5.0 };
        let clip = Rect::new(Vec2::splat(low), Vec2::splat(5.0));
        parent = app.scene_mut().spawn_under(parent)?.sprite(square()).clip(clip).id();
        let log = log.clone();
        app.listen(parent, move |pointer: &Event<Pointer>| {
            pointer.claim();
            log.push(depth);
        })?;
    }
    run(&mut app, 1);
    app.send_input(InputEvent::CursorMoved(Vec2::new(640.0, 360.0)));
    for pressed in [true, false] {
        app.send_input(InputEvent::Button { button: Button::Left, pressed });
        run(&mut app, 1);
        assert!(log.take().into_iter().eq((0..DEPTH - 100).rev()));
    }
    Ok(())
}

//! Events for one node.

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, every_mode, run};

struct Hit(u32);

type Heard = Log<(&'static str, u32)>;

fn note(log: &Heard, name: &'static str) -> impl FnMut(&Event<Hit>) + Send + use<> {
    let log = log.clone();
    move |hit| log.push((name, hit.0))
}

#[test]
fn only_the_nodes_listeners_hear_it_in_sequence_with_other_events() {
    for mut app in every_mode() {
        let (log, node) = (Log::new(), app.scene_mut().spawn().id());
        let child = app.scene_mut().spawn_under(node).unwrap().id();
        app.listen(node, note(&log, "first")).unwrap();
        app.listen(node, |_: &Event<u8>| Err("another type")).unwrap();
        app.listen(child, note(&log, "child")).unwrap();
        app.listen(node, note(&log, "second")).unwrap();
        app.listen(0, note(&log, "fixed")).unwrap();
        let send = move |commands: Commands| {
            commands.send_to(node, Hit(1));
            commands.send(Hit(2));
            commands.send_to(child, Hit(3));
        };
        app.add_job(Phase::FixedUpdate, "send", send).unwrap();
        let shared = log.clone();
        let read = move |hits: Events<Hit>| hits.iter().for_each(|it| shared.push(("job", it.0)));
        app.add_job(Phase::Update, "read", read).unwrap();
        run(&mut app, 1);
        let to_all = ["child", "first", "second", "fixed"].map(|name| (name, 2));
        let expected = [&[("first", 1), ("second", 1)][..], &to_all, &[("child", 3), ("job", 2)]];
        assert_eq!(log.take(), expected.concat());
    }
}

#[test]
fn it_is_dropped_if_the_node_is_gone_paused_or_another_apps() {
    let (mut app, log) = (app_on(0), Log::new());
    let [paused, gone] = [(); 2].map(|()| app.scene_mut().spawn().id());
    app.listen(paused, note(&log, "paused")).unwrap();
    app.scene_mut().send_to(paused, Hit(1));
    app.scene_mut().send_to(gone, Hit(2));
    app.scene_mut().edit(paused).unwrap().paused(true);
    app.scene_mut().despawn(gone).unwrap();
    let heir = app.scene_mut().spawn().id();
    app.listen(heir, note(&log, "heir")).unwrap();
    run(&mut app, 1);
    app.scene_mut().edit(paused).unwrap().paused(false);
    app.scene_mut().send_to(App::new().scene_mut().spawn().id(), Hit(3));
    run(&mut app, 1);
    assert_eq!(log.take(), []);
}

#[test]
fn a_listener_that_stops_it_or_despawns_the_node_is_the_last() {
    let (mut app, log) = (app_on(0), Log::new());
    let node = app.scene_mut().spawn().id();
    let judge = |hit: &Event<Hit>, commands: Commands| match hit.0 {
        1 => hit.stop_propagation(),
        3 => commands.despawn(hit.node().unwrap()),
        _ => {}
    };
    app.listen(node, judge).unwrap();
    app.listen(node, note(&log, "later")).unwrap();
    (1..=4).for_each(|hit| app.scene_mut().send_to(node, Hit(hit)));
    app.run_fixed_steps(1).unwrap();
    assert_eq!(log.take(), [("later", 2)]);
}

#[test]
fn it_waits_for_a_new_scenes_listeners() {
    let (mut app, log) = (app_on(0), Log::new());
    let shared = log.clone();
    app.get_mut::<Director>().unwrap().replace(move |scene| {
        let node = scene.spawn().id();
        scene.insert(40_u32);
        scene.send_to(node, Hit(2));
        scene
            .listen(node, move |hit: &Event<Hit>, it: Read<u32>| shared.push(*it + hit.0))
            .unwrap();
    });
    run(&mut app, 2);
    assert_eq!(log.take(), [42]);
}

#[test]
fn a_listener_that_keeps_sending_to_itself_fails_the_frame() {
    let mut app = app_on(0);
    let node = app.scene_mut().spawn().id();
    let echo = move |_: &Event<Hit>, mut scene: Write<Scene>| {
        (0..1000).for_each(|hit| scene.send_to(node, Hit(hit)));
    };
    app.listen(node, echo).unwrap();
    app.scene_mut().send_to(node, Hit(0));
    assert!(app.step(STEP).unwrap_err().to_string().contains("must stop sending"));
    run(&mut app, 1);
}

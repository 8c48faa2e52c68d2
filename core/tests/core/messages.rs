//! Inboxes and feeds, where they meet the rest of the frame.

use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, run};

struct Note(u32);

/// Logs its notes: those of steps as they are, and those of updates negated.
struct Reader(Log<i64>);

impl Behaviour for Reader {
    fn uses(uses: &mut Uses) {
        uses.inbox::<Note>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, _: &Frame) {
        node.inbox::<Note>().for_each(|note| self.0.push(note.0.into()));
    }

    fn update(&mut self, node: &mut NodeMut, _: &Frame) {
        node.inbox::<Note>().for_each(|note| self.0.push(-i64::from(note.0)));
    }
}

fn app_with_reader() -> (App, NodeId, Log<i64>) {
    let (mut app, log) = (app_on(0), Log::new());
    let node = app.scene_mut().spawn().behaviour(Reader(log.clone())).id();
    (app, node, log)
}

#[test]
fn each_rate_sees_a_message_once() {
    let (mut app, node, log) = app_with_reader();
    app.scene_mut().post(node, Note(1));
    (0..3).for_each(|_| _ = app.step(STEP / 4).unwrap());
    assert_eq!(log.take(), [-1]);
    app.scene_mut().post(node, Note(2));
    app.step(STEP * 3).unwrap();
    assert_eq!(log.take(), [1, 2, -2]);
    app.scene_mut().post(node, Note(3));
    app.run_fixed_steps(2).unwrap();
    run(&mut app, 2);
    assert_eq!(log.take(), [3, -3]);
}

#[test]
fn messages_wait_through_a_long_pause_and_under_another_scene() {
    let holds: [[fn(&mut Director); 2]; 3] = [
        [Director::pause, Director::resume],
        [|it| it.set_playing(false), |it| it.set_playing(true)],
        [|it| it.push(|_| {}), Director::pop],
    ];
    for [hold, release] in holds {
        let (mut app, node, log) = app_with_reader();
        let mut is_first = true;
        let post_once = move |commands: Commands| {
            if std::mem::take(&mut is_first) {
                commands.post(node, Note(1));
            }
        };
        app.add_job(Phase::Update, "post", post_once).unwrap();
        let mut hold = Some(hold);
        let hold = move |mut director: Write<Director>| {
            hold.take().into_iter().for_each(|it| it(&mut director))
        };
        app.add_job(Phase::Update, "hold", hold).unwrap();
        run(&mut app, 200);
        assert!(log.take().is_empty());
        release(&mut app.get_mut::<Director>().unwrap());
        run(&mut app, 3);
        assert_eq!(log.take(), [1, -1]);
    }
}

#[test]
fn a_failed_step_keeps_what_it_posted() {
    let (mut app, node, log) = app_with_reader();
    let fail_once = move |time: Read<Time>, commands: Commands| {
        if time.step() == 1 {
            commands.post(node, Note(1));
            return Err("planted");
        }
        Ok(())
    };
    app.add_job(Phase::FixedUpdate, "fail", fail_once).unwrap();
    assert!(app.step(STEP).is_err());
    run(&mut app, 3);
    assert_eq!(log.take(), [1, -1]);
}

#[test]
fn messages_wait_for_a_reader_that_a_failure_skipped_and_never_come_twice() {
    for place in [Place::Before("FixedUpdate/buckets"), Place::After("FixedUpdate/buckets")] {
        let (mut app, node, log) = app_with_reader();
        let fail_twice = |time: Read<Time>, _: Write<Scene>| {
            if time.step() <= 2 { Err("planted") } else { Ok(()) }
        };
        app.get_mut::<Loop>().unwrap().insert(place, Job::new("fail", fail_twice)).unwrap();
        app.scene_mut().post(node, Note(1));
        assert!(app.step(STEP).is_err() && app.step(STEP).is_err());
        run(&mut app, 3);
        assert_eq!(log.take(), [1, -1]);
    }
}

#[test]
fn steps_that_stand_still_get_the_newest_messages() {
    let (mut app, node, log) = app_with_reader();
    app.scene_mut().edit(node).unwrap().paused(true);
    for frame in 0..100 {
        let mut scene = app.scene_mut();
        (0..2000).for_each(|index| scene.post(node, Note(frame * 2000 + index + 1)));
        drop(scene);
        app.step(Duration::ZERO).unwrap();
    }
    app.scene_mut().edit(node).unwrap().paused(false);
    run(&mut app, 1);
    let kept = log.take();
    assert!((65_536..=131_072).contains(&kept.len()), "{}", kept.len());
    assert!(kept.iter().copied().eq(200_001 - kept.len() as i64..=200_000));
}

#[test]
fn a_node_never_gets_the_messages_of_the_one_whose_slot_it_took() {
    let (mut app, old, log) = app_with_reader();
    app.insert(Vec::<usize>::new());
    let count = |all: Query<Inbox<Note>>, mut counts: Write<Vec<usize>>| {
        counts.push(all.iter().flatten().count())
    };
    // The first of these sorts the frame's messages, and the node is then replaced in a step.
    app.add_job(Phase::EarlyUpdate, "count", count).unwrap();
    app.add_job(Phase::Update, "count", count).unwrap();
    let replace = move |time: Read<Time>, commands: Commands| match time.step() {
        1 => commands.despawn(old),
        _ => _ = commands.create(),
    };
    app.add_job(Phase::FixedUpdate, "replace", replace).unwrap();
    app.scene_mut().post(old, Note(1));
    app.step(STEP * 2).unwrap();
    assert_eq!((log.take(), app.get::<Vec<usize>>().unwrap().clone()), (vec![1], vec![1, 0]));
}

#[test]
fn a_message_on_its_way_is_in_both_hashes() {
    let hashes = [0, 1].map(|target| {
        let mut app = app_on(0);
        let nodes = [(); 2].map(|()| app.scene_mut().spawn().id());
        app.add_job(Phase::FixedUpdate, "post", move |it: Commands| {
            it.post(nodes[target], Note(0))
        })
        .unwrap();
        run(&mut app, 1);
        [app.state_hash(), app.step_hash()]
    });
    assert!(hashes[0][0] != hashes[1][0] && hashes[0][1] != hashes[1][1]);
}

#[test]
fn a_scenes_feed_hears_only_of_that_scene_and_a_subtree_goes_in_tree_order() {
    let (mut app, log) = (app_on(0), Log::new());
    let (mut scene, gone) = (app.scene_mut(), log.clone());
    scene.add_job(
        Phase::Update,
        Job::new("hear", move |it: Despawned| it.iter().for_each(|id| gone.push(id))),
    );
    let parent = scene.spawn().id();
    let [front, back] = [1, -1].map(|z| scene.spawn_under(parent).unwrap().local_z(z).id());
    scene.despawn(parent).unwrap();
    drop(scene);
    app.get_mut::<Director>().unwrap().push(|other| _ = other.spawn());
    run(&mut app, 2);
    app.get_mut::<Director>().unwrap().pop();
    run(&mut app, 2);
    assert_eq!(log.take(), [back, parent, front]);
}

#[test]
fn a_timer_has_a_feed_and_a_posted_closure_is_told_that_it_has_none() {
    let (mut app, node, _) = app_with_reader();
    let log = Log::new();
    let changes = log.clone();
    let hear = move |feed: Feed<Reader>| feed.iter().for_each(|change| changes.push(change));
    app.add_timer(Timer::after_steps(100), hear).unwrap();
    app.scene_mut().despawn(node).unwrap();
    run(&mut app, 100);
    assert_eq!(log.take(), [Change::Added(node), Change::Removed(node)]);

    app.remote().post(|_: Despawned| {});
    assert!(app.step(STEP).unwrap_err().to_string().contains("in a job, timer or listener"));
}

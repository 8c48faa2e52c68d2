//! Many types mixed over many pages, whose buckets share passes. Each result is that of the types
//! run one after another, which a plain loop works out here.

use std::time::Duration;

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, run};

/// On 300 pages, with about 8 nodes of each type on each.
const NODES: usize = 300 * 64;
const TYPES: [usize; 4] = [0, 1, 2, 3];
const PRIME: u32 = 1009;

/// The order of the steps changes their result.
fn stirred(value: u32, by_type: usize) -> u32 {
    (value * (by_type as u32 + 2) + 1) % PRIME
}

fn has(node: usize, type_number: usize) -> bool {
    Random::new(type_number as u64, node as u64).below(8) == 0
}

/// Calls a closure of the test with its type's number and its node's.
struct Mixed<const TYPE: usize>(usize);

type Work = dyn Fn(usize, usize, &mut NodeMut, &Frame) + Send + Sync;
struct Script(Box<Work>);

struct Shared(u32);
impl Behaviour for Shared {}

impl<const TYPE: usize> Behaviour for Mixed<TYPE> {
    fn uses(uses: &mut Uses) {
        uses.resource::<Script>();
        uses.own_mut::<Shared>();
        uses.inbox::<u32>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        (frame.get::<Script>().0)(TYPE, self.0, node, frame);
    }
}

fn mixed(
    workers: usize,
    work: impl Fn(usize, usize, &mut NodeMut, &Frame) + Send + Sync + 'static,
) -> (App, Vec<NodeId>) {
    let mut app = app_on(workers);
    app.insert(Script(Box::new(work)));
    let mut scene = app.scene_mut();
    let nodes: Vec<_> = (0..NODES).map(|_| scene.spawn().behaviour(Shared(0)).id()).collect();
    give(&mut scene, &nodes, 0, Mixed::<0>);
    give(&mut scene, &nodes, 1, Mixed::<1>);
    give(&mut scene, &nodes, 2, Mixed::<2>);
    give(&mut scene, &nodes, 3, Mixed::<3>);
    drop(scene);
    (app, nodes)
}

fn give<B: Behaviour>(scene: &mut Scene, nodes: &[NodeId], number: usize, new: fn(usize) -> B) {
    for (index, &node) in nodes.iter().enumerate().filter(|&(index, _)| has(index, number)) {
        scene.edit(node).unwrap().behaviour(new(index));
    }
}

/// The calls of one step, as types run one after another would make them.
fn serial_order() -> Vec<(usize, usize)> {
    let calls = TYPES.into_iter().flat_map(|it| (0..NODES).map(move |node| (it, node)));
    calls.filter(|&(type_number, node)| has(node, type_number)).collect()
}

fn path(type_number: usize) -> String {
    format!("FixedUpdate/buckets/Mixed<{type_number}>")
}

#[test]
fn scattered_types_share_a_pass_unless_a_job_stands_between_them() -> Result<()> {
    let calls = Log::new();
    let log = calls.clone();
    let (mut app, _) = mixed(0, move |type_number, node, _, _| log.push((type_number, node)));
    run(&mut app, 2);
    calls.take();
    run(&mut app, 1);
    let mut fused = calls.take();
    assert!(!fused.is_sorted());
    fused.sort_unstable();
    assert_eq!(fused, serial_order());

    app.get_mut::<Loop>()?.insert(Place::Before(&path(2)), Job::new("between", || {}))?;
    run(&mut app, 1);
    assert!(calls.take().is_sorted_by_key(|&(type_number, _)| type_number >= 2));
    Ok(())
}

#[test]
fn each_node_goes_through_its_types_in_order() -> Result<()> {
    for workers in [0, 1, 4] {
        let (mut app, nodes) = mixed(workers, |type_number, _, node, _| {
            node.set_position(Vec2::X * stirred(node.position().x as u32, type_number) as f32);
            let shared = node.get_mut::<Shared>().unwrap();
            shared.0 = stirred(shared.0, 3 - type_number);
        });
        let mut expected = vec![(0, 0); NODES];
        for step in 0..4 {
            let is_paused = |node: usize| step == 2 && node.is_multiple_of(5);
            for (index, &node) in nodes.iter().enumerate() {
                app.scene_mut().edit(node)?.paused(is_paused(index));
            }
            if step == 3 {
                app.get_mut::<Loop>()?.set_enabled(&path(1), false)?;
            }
            run(&mut app, 1);
            for (it, node) in serial_order() {
                if !is_paused(node) && (step, it) != (3, 1) {
                    let (place, shared) = expected[node];
                    expected[node] = (stirred(place, it), stirred(shared, 3 - it));
                }
            }
        }
        let scene = app.scene();
        for (&node, expected) in nodes.iter().zip(expected) {
            let shared = scene.behaviour::<Shared>(node)?.unwrap().0;
            assert_eq!((scene.world(node)?.translation.x as u32, shared), expected);
        }
    }
    Ok(())
}

#[test]
fn commands_and_messages_keep_the_order_of_types() {
    for workers in [0, 1, 4] {
        let (applied, read) = (Log::new(), Log::new());
        let (log, reads) = (applied.clone(), read.clone());
        let (mut app, _) = mixed(workers, move |type_number, index, node, frame| {
            let log = log.clone();
            frame.commands().defer(move |_| log.push((type_number, index)));
            frame.commands().post(node.id(), type_number as u32);
            reads.push((index, Vec::from_iter(node.inbox::<u32>().map(|&it| it as usize))));
        });
        for _ in 0..3 {
            read.take();
            run(&mut app, 1);
            assert_eq!(applied.take(), serial_order());
        }
        for (node, inbox) in read.take() {
            assert!(inbox.into_iter().eq(TYPES.into_iter().filter(|&it| has(node, it))));
        }
    }
}

#[test]
fn the_earliest_failing_type_is_named_and_the_next_frame_runs_them_all() {
    for workers in [0, 1, 4] {
        let calls = Log::new();
        let log = calls.clone();
        let (mut app, _) = mixed(workers, move |type_number, node, _, frame| {
            // The later type fails on an earlier page.
            let fails = (type_number == 1 && node > NODES / 2) || type_number == 3;
            assert!(!(fails && frame.time().frame() == 2), "type {type_number} at {node}");
            log.push((type_number, node));
        });
        let error = (0..3).find_map(|_| app.step(STEP).err()).unwrap().to_string();
        let first = (NODES / 2 + 1..).find(|&node| has(node, 1)).unwrap();
        assert!(error.contains(&path(1)) && error.contains(&format!("1 at {first}")), "{error}");

        calls.take();
        run(&mut app, 1);
        let mut calls = calls.take();
        calls.sort_unstable();
        assert_eq!(calls, serial_order());
    }
}

#[test]
fn each_type_keeps_its_own_time() {
    const NAP: Duration = Duration::from_millis(20);
    let sleeper = (0..).find(|&node| has(node, 2)).unwrap();
    for workers in [0, 2] {
        let (mut app, _) = mixed(workers, move |type_number, node, _, _| {
            if (type_number, node) == (2, sleeper) {
                std::thread::sleep(NAP);
            }
        });
        run(&mut app, 3);
        let mut work = None;
        app.timings(|it| work = work.or((it.path == path(2)).then_some(it.work)));
        assert!(work.unwrap() >= NAP * 9 / 10);
    }
}

/// Copies what a node far away has in its `Shared`.
struct Spy(NodeId);

impl Behaviour for Spy {
    fn uses(uses: &mut Uses) {
        uses.any::<Shared>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.set_global_z(frame.behaviour::<Shared>(self.0).unwrap().0 as f32);
    }
}

#[test]
fn a_type_that_reads_other_nodes_sees_the_earlier_types_finished() -> Result<()> {
    for workers in [0, 4] {
        let (mut app, nodes) =
            mixed(workers, |_, _, node, _| node.get_mut::<Shared>().unwrap().0 += 1);
        for index in (0..NODES).step_by(8) {
            app.scene_mut().edit(nodes[index])?.behaviour(Spy(nodes[NODES - 1 - index]));
        }
        run(&mut app, 3);
        for index in (0..NODES).step_by(8) {
            let types = TYPES.into_iter().filter(|&it| has(NODES - 1 - index, it)).count();
            assert_eq!(app.scene().global_z(nodes[index])?, 3.0 * types as f32);
        }
    }
    Ok(())
}

#[test]
fn a_job_that_holds_one_type_back_is_waited_for() -> Result<()> {
    let calls = Log::new();
    let (log, of_job) = (calls.clone(), calls.clone());
    let (mut app, _) = mixed(4, move |type_number, _, _, _| log.push(Some(type_number)));
    run(&mut app, 2);
    let slow = Job::new("slow", move || {
        std::thread::sleep(Duration::from_millis(50));
        of_job.push(None);
    });
    app.get_mut::<Loop>()?.insert(Place::Before("FixedUpdate/buckets"), slow.before(&path(2)))?;
    calls.take();
    run(&mut app, 1);
    assert!(calls.take().into_iter().map_while(|call| call).all(|type_number| type_number < 2));
    Ok(())
}

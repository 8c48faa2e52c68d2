//! Very large trees and loops. Nothing is timed, but at these sizes recursion would overflow the
//! stack and most quadratic work would not end. The `growth` benchmark has the times.

use frameweave::prelude::*;

use crate::apps::{STEP, app_on, position, run, square};

const NODES: usize = 1_000_000;
/// For tests that edit every node.
const EDITED: usize = 100_000;
const JOBS: usize = 10_000;

/// The numbers of the jobs or callbacks that ran.
struct Calls(Vec<usize>);

fn app() -> App {
    let mut app = app_on(2);
    app.set_jitter(None);
    app.insert(Calls(Vec::new()));
    app
}

fn numbered(number: usize) -> Job {
    Job::new(&number.to_string(), move |mut calls: Write<Calls>| calls.0.push(number))
}

#[track_caller]
fn assert_calls(app: &mut App, expected: impl Iterator<Item = usize>) {
    run(app, 1);
    assert!(app.get_mut::<Calls>().unwrap().0.drain(..).eq(expected));
}

#[test]
fn a_chain_a_million_deep_is_moved_hidden_and_despawned() -> Result<()> {
    let mut app = app();
    let mut scene = app.scene_mut();
    let (top, root) = (scene.spawn().at(Vec2::Y).id(), scene.spawn().id());
    let leaf = (1..NODES).fold(root, |parent, _| scene.spawn_under(parent).unwrap().id());
    scene.edit(leaf)?.sprite(square());
    assert!(scene.set_parent(root, Some(leaf)).is_err());
    assert!(scene.set_parent(root, Some(root)).is_err());
    drop(scene);
    run(&mut app, 1);
    assert_eq!(app.draw_order(), [leaf]);

    app.scene_mut().edit(root)?.at(Vec2::X).visible(false);
    app.scene_mut().set_parent(root, Some(top))?;
    run(&mut app, 1);
    assert_eq!((position(&app, leaf), app.draw_order()), (Vec2::ONE, vec![]));
    app.scene_mut().despawn(root)?;
    run(&mut app, 1);
    assert_eq!(app.scene().len(), 1);
    Ok(())
}

#[test]
fn a_million_children_are_ordered_moved_and_dropped() -> Result<()> {
    let mut app = app();
    let mut scene = app.scene_mut();
    let parent = scene.spawn().id();
    let mut spawn = || scene.spawn_under(parent).unwrap().sprite(square()).id();
    let mut children: Vec<_> = (0..NODES).map(|_| spawn()).collect();
    scene.edit(children[NODES / 2])?.local_z(-1);
    scene.edit(parent)?.at(Vec2::ONE);
    drop(scene);
    run(&mut app, 1);
    children[..=NODES / 2].rotate_right(1);
    assert!(app.draw_order() == children);
    assert_eq!(position(&app, children[NODES - 1]), Vec2::ONE);
    Ok(())
}

#[test]
fn a_chain_is_built_from_its_leaf_up_and_reordered_at_every_link() -> Result<()> {
    let mut app = app();
    let mut scene = app.scene_mut();
    let nodes: Vec<_> = (0..EDITED).map(|_| scene.spawn().sprite(square()).id()).collect();
    nodes.windows(2).try_for_each(|pair| scene.set_parent(pair[0], Some(pair[1])))?;
    drop(scene);
    run(&mut app, 1);
    assert!(app.draw_order().iter().eq(nodes.iter().rev()));

    nodes.iter().try_for_each(|&node| app.scene_mut().edit(node).map(|it| _ = it.local_z(-1)))?;
    run(&mut app, 1);
    assert!(app.draw_order() == nodes);
    Ok(())
}

#[test]
fn every_link_of_a_chain_takes_a_second_child() -> Result<()> {
    let mut app = app();
    let mut scene = app.scene_mut();
    let mut chain = vec![scene.spawn().id()];
    for link in 1..EDITED {
        chain.push(scene.spawn_under(chain[link - 1])?.id());
    }
    let spawn = |link| scene.spawn_under(link).unwrap().sprite(square()).id();
    let leaves: Vec<_> = chain.into_iter().map(spawn).collect();
    drop(scene);
    run(&mut app, 1);
    assert!(app.draw_order().iter().eq(leaves.iter().rev()));
    Ok(())
}

#[test]
fn ten_thousand_jobs_are_added_and_edited_one_by_one() -> Result<()> {
    let (mut app, path) = (app(), |number| format!("Update/{number}"));
    for number in (0..JOBS).rev() {
        app.get_mut::<Loop>()?.insert(Place::Start("Update"), numbered(number))?;
    }
    assert_calls(&mut app, 0..JOBS);
    let edit_all = move |mut main_loop: Write<Loop>| {
        (0..JOBS).try_for_each(|number| match number % 3 {
            0 => main_loop.replace(&path(number), numbered(JOBS + number)).map(drop),
            1 => main_loop.set_enabled(&path(number), false),
            _ => main_loop.remove(&path(number)).map(drop),
        })
    };
    app.remote().post(edit_all);
    assert_calls(&mut app, 0..JOBS);
    assert_calls(&mut app, (JOBS..2 * JOBS).step_by(3));
    Ok(())
}

#[test]
fn ten_thousand_jobs_that_name_others_come_and_go_as_a_unit() -> Result<()> {
    let mut app = app();
    let idle = |group: Group, number: usize| group.with(Job::new(&number.to_string(), || {}));
    app.get_mut::<Loop>()?.add_unit("many", |main_loop| {
        main_loop.add(Phase::PreUpdate, (0..JOBS / 2).fold(Group::new("idle"), idle))?;
        main_loop.add(Phase::Update, numbered(0))?;
        (1..JOBS / 2).try_for_each(|number| {
            let job = numbered(number).after(&format!("Update/{}", number - 1));
            main_loop.add(Phase::Update, job.after("PreUpdate/idle"))
        })
    })?;
    assert_calls(&mut app, 0..JOBS / 2);
    app.get_mut::<Loop>()?.remove_unit("many")?;
    assert!(app.get::<Loop>()?.paths().eq(Loop::default().paths()));
    Ok(())
}

#[test]
fn ten_thousand_jobs_come_and_go_with_a_scene() -> Result<()> {
    let mut app = app();
    (0..JOBS).for_each(|number| app.scene_mut().add_job(Phase::Update, numbered(number)));
    app.get_mut::<Director>()?.replace(|_| {});
    assert_calls(&mut app, 0..JOBS);
    assert_calls(&mut app, 0..0);
    assert!(app.get::<Loop>()?.paths().eq(Loop::default().paths()));
    Ok(())
}

#[test]
fn many_timers_and_listeners_on_one_node_are_ended_one_by_one() -> Result<()> {
    const COUNT: usize = 30_000;
    let mut app = app();
    let node = app.scene_mut().spawn().id();
    let mut listeners = Vec::new();
    for number in 0..COUNT {
        let fire = move |mut calls: Write<Calls>| calls.0.push(number);
        app.add_timer(Timer::once(STEP).on_node(node), fire)?;
        let hear = move |_: &Event<AfterUpdate>, calls: Write<Calls>| fire(calls);
        listeners.push(app.listen(node, hear)?);
    }
    assert!(listeners.iter().step_by(2).all(|&it| app.scene_mut().remove_listener(it)));
    assert_calls(&mut app, (0..COUNT).chain((1..COUNT).step_by(2)));
    app.scene_mut().despawn(node)?;
    assert_calls(&mut app, 0..0);
    Ok(())
}

/// The reference is the rule itself: siblings go by z, and then by when they last got a new one.
#[test]
fn many_new_local_z_values_at_once_give_the_order_of_one_at_a_time() -> Result<()> {
    const CHILDREN: usize = 6_000;
    let (mut app, mut random) = (app(), Random::new(1, 0));
    let mut scene = app.scene_mut();
    let parents = [(); 2].map(|()| scene.spawn().sprite(square()).id());
    // Each child, with its parent's number, its z and its arrival.
    let mut children: Vec<_> = (0..CHILDREN)
        .map(|it| {
            (scene.spawn_under(parents[it % 2]).unwrap().sprite(square()).id(), it % 2, 0, it)
        })
        .collect();
    drop(scene);
    for round in 0..6 {
        let mut scene = app.scene_mut();
        for edit in 0..2 * CHILDREN {
            let (index, z) = (random.below(children.len()), random.below(7) as i32 - 3);
            let (child, parent, old_z, arrival) = &mut children[index];
            let now = CHILDREN * (1 + 2 * round) + edit;
            scene.edit(*child)?.local_z(z);
            if std::mem::replace(old_z, z) != z {
                *arrival = now;
            }
            // Some rounds read or make other edits among the new values.
            match (round % 3, edit % 3_000) {
                (1, 0) => assert_eq!(scene.parent(*child)?, Some(parents[*parent])),
                (2, 0) => scene.despawn(children.swap_remove(index).0)?,
                (2, 1_500) => {
                    (*parent, *arrival) = (1 - *parent, now);
                    scene.set_parent(*child, Some(parents[*parent]))?;
                }
                _ => {}
            }
        }
        children.sort_by_key(|&(_, parent, z, arrival)| (parent, z, arrival));
        let of = |parent, is_behind| {
            let picked =
                children.iter().filter(move |it| it.1 == parent && (it.2 < 0) == is_behind);
            picked.map(|it| it.0)
        };
        if round >= 3 {
            assert!(scene.children(Some(parents[0]))?.eq(of(0, true).chain(of(0, false))));
        }
        drop(scene);
        run(&mut app, 1);
        let subtree = |it: usize| of(it, true).chain([parents[it]]).chain(of(it, false));
        assert!(app.draw_order().into_iter().eq(subtree(0).chain(subtree(1))));
    }
    Ok(())
}

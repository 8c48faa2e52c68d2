//! After a crowd has gone, its pages are given back. Nothing but the memory may show that.

use frameweave::prelude::*;

use crate::apps::{Log, STEP, app_on, position, run, square};

/// Enough to leave over 2,560 pages empty, which is when they are given back.
const CROWD: usize = 200_000;
/// One node of the crowd in this many stays.
const STAYS: usize = 20_000;
/// More frames than empty pages are kept for.
const LONG: usize = 40;

/// Walks right by as many units as it has messages, and sends itself one for the next step.
struct Walker;

impl Behaviour for Walker {
    fn uses(uses: &mut Uses) {
        uses.inbox::<()>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        node.set_position(node.position() + Vec2::X * node.inbox::<()>().len() as f32);
        frame.commands().post(node.id(), ());
    }
}

/// Spawns the crowd, runs a frame, and despawns most of it. Returns the rest, each with a child.
fn come_and_go(app: &mut App) -> Vec<[NodeId; 2]> {
    let crowd = Vec::from_iter((0..CROWD).map(|_| app.scene_mut().spawn().id()));
    run(app, 1);
    let mut scene = app.scene_mut();
    let staying = crowd.iter().copied().skip(STAYS - 1).step_by(STAYS).map(|node| {
        scene.edit(node).unwrap().sprite(square()).behaviour(Walker).interpolated(true);
        [node, scene.spawn_under(node).unwrap().at(Vec2::Y).sprite(square()).local_z(-1).id()]
    });
    let staying = Vec::from_iter(staying);
    for (_, &node) in crowd.iter().enumerate().filter(|(index, _)| index % STAYS != STAYS - 1) {
        scene.despawn(node).unwrap();
    }
    staying
}

#[test]
fn the_nodes_that_stay_keep_their_ids_links_order_and_messages() -> Result<()> {
    for workers in [0, 3] {
        let mut app = app_on(workers);
        let staying = come_and_go(&mut app);
        let (heard, [last, _]) = (Log::new(), staying[staying.len() - 1]);
        let log = heard.clone();
        app.listen(last, move |event: &Event<usize>| log.push(**event))?;
        for frame in 0..LONG {
            app.scene_mut().send(frame);
            run(&mut app, 1);
            assert!(app.draw_order().into_iter().eq(staying.iter().flat_map(|&[a, b]| [b, a])));
            for &[node, child] in &staying {
                assert_eq!(position(&app, child), Vec2::new(frame as f32, 1.0));
                assert_eq!(app.scene().parent(child)?, Some(node));
            }
        }
        assert!(heard.take().into_iter().eq(0..LONG));
    }
    Ok(())
}

#[test]
fn a_second_crowd_gets_the_same_ids_and_step_hash_whether_or_not_pages_were_given_back()
-> Result<()> {
    // Both apps run the same steps. One does so in too few frames to give anything back.
    let [slow, quick] = [1, 4].map(|steps_a_frame| {
        let mut app = app_on(2);
        come_and_go(&mut app);
        for _ in 0..LONG as u32 / steps_a_frame {
            app.step(STEP * steps_a_frame).unwrap();
        }
        let before = app.step_hash();
        let spawn =
            |commands: Commands| commands.spawn_many(CROWD / 2, |_, it| it.behaviour(Walker));
        app.add_job(Phase::FixedUpdate, "spawn", spawn).unwrap();
        app.step(STEP * 3).unwrap();
        let ids =
            app.scene().children(None).unwrap().map(|it| format!("{it:?}")).collect::<Vec<_>>();
        (before, app.step_hash(), ids)
    });
    assert_eq!(slow.2.len(), CROWD / STAYS + 3 * CROWD / 2);
    assert!(slow == quick);
    Ok(())
}

#[cfg(feature = "gpu")]
#[test]
fn the_picture_stays_with_its_clips_labels_and_batches() -> Result<()> {
    use crate::canvas::{inked, offscreen, picture};

    for pipelined in [false, true] {
        let mut app = offscreen(2);
        app.set_pipelined(pipelined);
        let staying = come_and_go(&mut app);
        let batch = staying[2][1];
        let mut scene = app.scene_mut();
        staying.iter().for_each(|&[node, _]| _ = scene.edit(node).unwrap().paused(true));
        scene
            .edit(staying[0][0])?
            .at(Vec2::splat(20.0))
            .clip(Rect::new(Vec2::ZERO, Vec2::splat(3.0)));
        scene.edit(staying[1][0])?.at(Vec2::new(-20.0, 10.0)).label(Label::new("Hi"));
        scene.edit(batch)?.at(Vec2::new(0.0, -20.0)).tint(Color::RED).batch();
        drop(scene);
        let mut is_first = true;
        app.add_job(Phase::Update, "fill", move |mut batches: Batches| {
            let place = |index| Instance::at(Vec3::X * 15.0 * index as f32);
            if std::mem::take(&mut is_first) { batches.fill(batch, 2, place) } else { Ok(()) }
        })?;
        run(&mut app, 3);
        let first = picture(&mut app);
        assert!(inked(&first).len() > 300);
        (0..LONG).for_each(|frame| assert!(picture(&mut app) == first, "frame {frame}"));
    }
    Ok(())
}

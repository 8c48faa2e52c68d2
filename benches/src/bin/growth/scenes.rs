//! Shapes that stress the lists of a scene, the stack of scenes and the loop's compiler.

use frameweave::prelude::*;
use frameweave_benches::Result;
use frameweave_samples::FRAME;

use crate::{Case, Counter, Watch, conflicting, path};

pub(crate) const CASES: [(&str, usize, Case); 6] = [
    ("Siblings that are sorted anew", 100_000, local_z),
    ("Nodes that change level", 1_000_000, levels),
    ("Cameras, clips and batches", 100_000, attachments),
    ("Frames that leave the loop as it is", 10_000, idle_edits),
    ("Scenes with a resource each", 10_000, scenes_with_resources),
    ("Scenes with a job each (quadratic)", 1_000, scenes_with_jobs),
];

fn local_z(watch: &mut Watch, count: usize) -> Result {
    let sprite = Sprite::solid(Color::WHITE, 4.0);
    let nodes = watch.scene("build, and the first frame", |scene| {
        let parent = scene.spawn().id();
        let spawn = |_| Ok(scene.spawn_under(parent)?.sprite(sprite).id());
        (0..count).map(spawn).collect::<frameweave::Result<Vec<_>>>()
    })?;
    let mut reorder = |name, z: fn(usize) -> i32| {
        watch.scene(name, |scene| {
            let mut nodes = nodes.iter().enumerate();
            nodes.try_for_each(|(number, &node)| {
                scene.edit(node).map(|it| _ = it.local_z(z(number)))
            })
        })
    };
    reorder("a falling local z for each", |number| -(number as i32))?;
    reorder("a random local z for each", |number| Random::new(0, number as u64).bits() as i32)?;
    reorder("one of 100 values for each", |number| Random::new(1, number as u64).below(100) as i32)
}

/// Each page is new to its level, and goes in front of all that are there.
fn levels(watch: &mut Watch, count: usize) -> Result {
    let nodes: Vec<_> =
        watch.scene("build", |scene| Ok((0..count).map(|_| scene.spawn().id()).collect()))?;
    watch.scene("give each a parent, last first", |scene| {
        nodes[1..].iter().rev().try_for_each(|&node| scene.set_parent(node, Some(nodes[0])))
    })
}

fn attachments(watch: &mut Watch, count: usize) -> Result {
    let mut camera = Camera::screen();
    camera.enabled = false;
    let cameras: Vec<_> = watch.scene("add each camera", |scene| {
        Ok((0..count).map(|_| scene.add_camera(camera)).collect())
    })?;
    watch.scene("remove each, oldest first", |scene| {
        cameras.iter().try_for_each(|&camera| scene.remove_camera(camera).map(drop))
    })?;
    let clip = Rect::new(Vec2::ZERO, Vec2::ONE);
    let nodes: Vec<_> = watch.scene("spawn each clipped batch", |scene| {
        Ok((0..count).map(|_| scene.spawn().clip(clip).batch().id()).collect())
    })?;
    watch.steady_frame()?;
    watch.scene("despawn each, oldest first", |scene| {
        nodes.iter().try_for_each(|&node| scene.despawn(node))
    })
}

/// The size is the number of frames. None of the steps compiles, so each should cost about as much
/// as the first.
fn idle_edits(watch: &mut Watch, count: usize) -> Result {
    watch.app.get_mut::<Loop>()?.add(Phase::Update, conflicting(0))?;
    let mut frames = |name, before: fn(&mut App) -> frameweave::Result<()>| {
        watch.step(name, |app| {
            (0..count).try_for_each(|_| before(app).and(app.step(FRAME).map(drop)))
        })
    };
    frames("plain frames", |_| Ok(()))?;
    frames("enable an enabled job before each", |app| {
        app.get_mut::<Loop>()?.set_enabled(&path(0), true)
    })?;
    frames("run a fixed step before each", |app| app.run_fixed_steps(1).map(drop))
}

fn scenes_with_resources(watch: &mut Watch, count: usize) -> Result {
    stack(watch, count, |scene| scene.insert(Counter(0)))
}

/// The jobs of covered scenes stay in the loop, and each push compiles all of it.
fn scenes_with_jobs(watch: &mut Watch, count: usize) -> Result {
    stack(watch, count, |scene| scene.add_job(Phase::Update, conflicting(0)))
}

fn stack(watch: &mut Watch, count: usize, build: fn(&mut Scene)) -> Result {
    watch.step("push one in each frame", |app| {
        (0..count).try_for_each(|_| {
            app.get_mut::<Director>()?.push(build);
            app.step(FRAME).map(drop)
        })
    })?;
    watch.steady_frame()?;
    watch.step("pop all at once", |app| {
        app.get_mut::<Director>()?.pop_to(1);
        app.step(FRAME).map(drop)
    })
}

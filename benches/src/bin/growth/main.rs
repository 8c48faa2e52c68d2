//! How time grows with the size of a tree or a loop. Each step is timed at a tenth of its size and
//! at full size.
//!
//! A ratio near 10 is linear, and one near 100 is quadratic. Cache misses can push a linear step
//! above 10.

mod events;
mod scenes;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use frameweave::prelude::*;
use frameweave_benches::{Result, percentiles, run};
use frameweave_samples::FRAME;

const ROUNDS: usize = 3;

type Case = fn(&mut Watch, usize) -> Result;

const CASES: [(&str, usize, Case); 7] = [
    ("A chain", 1_000_000, chain),
    ("A parent's children", 1_000_000, children),
    ("Jobs that conflict", 10_000, |watch, count| jobs(watch, count, conflicting)),
    ("Jobs that are disjoint", 10_000, |watch, count| jobs(watch, count, disjoint)),
    ("Jobs that name others", 10_000, named_jobs),
    ("A scene's jobs", 10_000, scene_jobs),
    ("Timers and listeners on one node", 100_000, callbacks),
];

fn main() -> ExitCode {
    run(|| {
        println!("Median of {ROUNDS} rounds on {} workers, with no GPU", App::new().workers()?);
        // An argument picks the cases whose names contain it.
        let wanted = std::env::args().nth(1).unwrap_or_default();
        let cases = CASES.into_iter().chain(scenes::CASES).chain(events::CASES);
        for (name, size, case) in cases.filter(|(name, ..)| name.contains(&wanted)) {
            let (small, full) = (medians(case, size / 10)?, medians(case, size)?);
            println!("\n{name:<40}{:>12}{size:>12}{:>8}", size / 10, "ratio");
            for ((step, small), (_, full)) in small.into_iter().zip(full) {
                let ratio = full.div_duration_f64(small);
                println!("  {step:<38}{small:>12.2?}{full:>12.2?}{ratio:>8.1}");
            }
        }
        Ok(())
    })
}

fn medians(case: Case, size: usize) -> Result<Vec<(&'static str, Duration)>> {
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let mut watch = Watch { app: App::new(), steps: Vec::new() };
        watch.app.insert(Counter(0));
        watch.app.step(FRAME)?;
        case(&mut watch, size)?;
        let (Watch { app, mut steps }, start) = (watch, Instant::now());
        drop(app);
        steps.push(("drop the app", start.elapsed()));
        rounds.push(steps);
    }
    let median = |step: usize| percentiles(rounds.iter().map(|steps| steps[step].1).collect())[0];
    Ok(rounds[0].iter().enumerate().map(|(step, &(name, _))| (name, median(step))).collect())
}

/// An app, and the times of what has been done to it.
struct Watch {
    app: App,
    steps: Vec<(&'static str, Duration)>,
}

impl Watch {
    /// Times a change together with the frame that follows it.
    fn step<T>(
        &mut self,
        name: &'static str,
        change: impl FnOnce(&mut App) -> frameweave::Result<T>,
    ) -> Result<T> {
        let start = Instant::now();
        let value = change(&mut self.app)?;
        self.app.step(FRAME)?;
        self.steps.push((name, start.elapsed()));
        Ok(value)
    }

    fn scene<T>(
        &mut self,
        name: &'static str,
        change: impl FnOnce(&mut Scene) -> frameweave::Result<T>,
    ) -> Result<T> {
        self.step(name, |app| change(&mut app.scene_mut()))
    }

    /// Calls `edit` with each number below `count`.
    fn each_job<T>(
        &mut self,
        name: &'static str,
        count: usize,
        edit: impl Fn(&mut Loop, usize) -> frameweave::Result<T>,
    ) -> Result {
        self.step(name, |app| {
            (0..count).try_for_each(|number| edit(&mut *app.get_mut()?, number).map(drop))
        })
    }

    fn steady_frame(&mut self) -> Result {
        self.step("a steady frame", |_| Ok(()))
    }
}

struct Counter(usize);

fn chain(watch: &mut Watch, count: usize) -> Result {
    let nodes = tree(watch, count, |nodes| nodes[nodes.len() - 1])?;
    watch.scene("add a child to each node", |scene| {
        nodes.iter().try_for_each(|&node| scene.spawn_under(node).map(drop))
    })?;
    watch.scene("despawn the root", |scene| scene.despawn(nodes[0]))?;
    watch.scene("build from the leaf up", |scene| {
        let nodes: Vec<_> = (0..count).map(|_| scene.spawn().id()).collect();
        nodes.windows(2).try_for_each(|pair| scene.set_parent(pair[0], Some(pair[1])))
    })
}

fn children(watch: &mut Watch, count: usize) -> Result {
    let nodes = tree(watch, count, |nodes| nodes[0])?;
    watch.scene("reparent each child", |scene| {
        nodes[2..].iter().try_for_each(|&node| scene.set_parent(node, Some(nodes[1])))
    })?;
    watch.scene("despawn each child", |scene| {
        nodes[2..].iter().try_for_each(|&node| scene.despawn(node))
    })?;
    watch.scene("build again", |scene| {
        (0..count).try_for_each(|_| scene.spawn_under(nodes[0]).map(drop))
    })
}

/// Builds a tree, and times the steps that all shapes of tree share. Returns the nodes, root first.
fn tree(watch: &mut Watch, count: usize, parent: fn(&[NodeId]) -> NodeId) -> Result<Vec<NodeId>> {
    let sprite = Sprite::solid(Color::WHITE, 4.0);
    let nodes = watch.scene("build, and the first frame", |scene| {
        let mut nodes = vec![scene.spawn().id()];
        while nodes.len() < count {
            nodes.push(scene.spawn_under(parent(&nodes))?.sprite(sprite).id());
        }
        Ok(nodes)
    })?;
    let root = nodes[0];
    watch.steady_frame()?;
    watch.scene("move the root", |scene| scene.edit(root).map(|it| _ = it.at(Vec2::ONE)))?;
    watch.scene("reparent the root", |scene| {
        let top = scene.spawn().id();
        scene.set_parent(root, Some(top))
    })?;
    watch.scene("give each node a random local z", |scene| {
        let mut random = Random::new(0, 0);
        let mut reorder = |node: NodeEdit<'_>| _ = node.local_z(random.below(100) as i32 - 50);
        nodes.iter().try_for_each(|&node| scene.edit(node).map(&mut reorder))
    })?;
    watch.scene("hide the root", |scene| scene.edit(root).map(|it| _ = it.visible(false)))?;
    Ok(nodes)
}

fn conflicting(number: usize) -> Job {
    Job::new(&number.to_string(), |mut counter: Write<Counter>| counter.0 += 1)
}

fn disjoint(number: usize) -> Job {
    Job::new(&number.to_string(), || {})
}

fn path(number: usize) -> String {
    format!("Update/{number}")
}

fn jobs(watch: &mut Watch, count: usize, job: fn(usize) -> Job) -> Result {
    watch.each_job("add each", count, |all, number| all.add(Phase::Update, job(number)))?;
    watch.steady_frame()?;
    watch.each_job("disable one", 1, |all, number| all.set_enabled(&path(number), false))?;
    watch.each_job("disable each", count, |all, number| all.set_enabled(&path(number), false))?;
    watch.each_job("replace each", count, |all, number| all.replace(&path(number), job(number)))?;
    watch.each_job("remove each", count, |all, number| all.remove(&path(number)))?;
    watch.each_job("add each at the front", count, |all, number| {
        all.insert(Place::Start("Update"), job(number))
    })
}

fn named_jobs(watch: &mut Watch, count: usize) -> Result {
    let add = |all: &mut Loop| {
        all.add(Phase::PreUpdate, (0..count / 2).map(disjoint).fold(Group::new("g"), Group::with))?;
        all.add(Phase::Update, disjoint(0))?;
        (1..count / 2).try_for_each(|number| {
            let last = path(number - 1);
            all.insert(Place::After(&last), disjoint(number).after(&last).after("PreUpdate/g"))
        })
    };
    watch.step("add as a unit", |app| app.get_mut::<Loop>()?.add_unit("unit", add))?;
    watch.steady_frame()?;
    watch.step("remove the unit", |app| app.get_mut::<Loop>()?.remove_unit("unit"))
}

fn scene_jobs(watch: &mut Watch, count: usize) -> Result {
    watch.scene("add each", |scene| {
        (0..count).for_each(|number| scene.add_job(Phase::Update, conflicting(number)));
        Ok(())
    })?;
    watch.steady_frame()?;
    watch.step("end the scene", |app| {
        app.get_mut::<Director>()?.replace(|_| {});
        app.step(FRAME).map(drop)
    })
}

fn callbacks(watch: &mut Watch, count: usize) -> Result {
    let node = watch.app.scene_mut().spawn().id();
    let timer = Timer::every(Duration::ZERO).on_node(node);
    let ids = watch.scene("add each", |scene| {
        let listener = |_: &Event<AfterUpdate>| {};
        let add = |_| Ok((scene.add_timer(timer, || {})?, scene.listen(node, listener)?));
        (0..count).map(add).collect::<frameweave::Result<Vec<_>>>()
    })?;
    watch.step("call each", |_| Ok(()))?;
    watch.scene("pause and resume", |scene| {
        scene.edit(node).map(|it| _ = it.paused(true).paused(false))
    })?;
    watch.scene("end every other one", |scene| {
        for &(timer, listener) in ids.iter().step_by(2) {
            scene.cancel_timer(timer);
            scene.remove_listener(listener);
        }
        Ok(())
    })?;
    watch.scene("despawn the node", |scene| scene.despawn(node))
}

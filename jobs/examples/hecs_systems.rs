//! The graph alone, over a borrowed hecs world: systems with disjoint components overlap.

use frameweave_jobs::{Error, Graph, Job, Key, Place, Plan, Pool};
use hecs::World;

struct Position(f32);
struct Velocity(f32);
struct Health(u32);

fn main() -> Result<(), Error> {
    let fall = Job::new("fall", |world: &World, _| {
        world.query::<&mut Velocity>().iter().for_each(|velocity| velocity.0 -= 1.0);
    });
    let travel = Job::new("travel", |world: &World, _| {
        for (position, velocity) in &mut world.query::<(&mut Position, &Velocity)>() {
            position.0 += velocity.0;
        }
    });
    let heal = Job::new("heal", |world: &World, _| {
        world.query::<&mut Health>().iter().for_each(|health| health.0 += 1);
    });

    // `travel` waits for `fall`, and `heal` runs beside both.
    let velocity = Key::of::<Velocity>();
    let mut plan = Plan::new();
    plan.insert(Place::End(""), fall.writes(velocity))?;
    plan.insert(Place::End(""), travel.reads(velocity).writes(Key::of::<Position>()))?;
    plan.insert(Place::End(""), heal.writes(Key::of::<Health>()))?;
    let (mut graph, pool) = (Graph::new(&plan), Pool::new(2)?);
    print!("{}", graph.to_dot());

    let mut world = World::new();
    for _ in 0..10 {
        // The graph borrows the world only while it runs.
        world.spawn_batch((0..10_000).map(|_| (Position(0.0), Velocity(0.0), Health(0))));
        graph.run(pool.workers(), &world)?;
    }
    if let Some((position, health)) = world.query_mut::<(&Position, &Health)>().into_iter().next() {
        println!("The oldest entity is at {} with health {}.", position.0, health.0);
    }
    Ok(())
}

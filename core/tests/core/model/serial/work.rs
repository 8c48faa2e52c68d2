//! Closures with every kind of parameter, to be jobs, timers and posted closures.

use std::hash::{DefaultHasher, Hash, Hasher};

use frameweave::prelude::*;
use frameweave::{JobFn, Params};

use super::behaviours::Walker;
use super::{loop_calls, scene_calls};
use crate::model::dice::{Dice, Journal};

#[derive(Debug)]
pub(super) struct Ping(pub(super) u64);

/// Depends on all that was mixed into it, and on the order. There are three, for jobs to overlap.
#[derive(Hash)]
pub(super) struct Tally<const N: usize>(pub(super) u64);

impl<const N: usize> Tally<N> {
    pub(super) fn mix(&mut self, value: impl Hash) {
        let mut hasher = DefaultHasher::new();
        (self.0, value).hash(&mut hasher);
        self.0 = hasher.finish();
    }
}

/// A place that takes a closure of any parameters.
pub(super) trait Site {
    type Output;

    fn take<P: Params>(self, work: impl JobFn<P> + Send) -> Self::Output;
}

pub(super) fn job(name: &str, dice: Dice) -> Job {
    struct Named<'a>(&'a str);

    impl Site for Named<'_> {
        type Output = Job;

        fn take<P: Params>(self, work: impl JobFn<P> + Send) -> Job {
            Job::new(self.0, work)
        }
    }

    any(dice, Named(name))
}

pub(super) fn any<S: Site>(mut dice: Dice, site: S) -> S::Output {
    match dice.below(23) {
        0 | 1 => site.take(carry::<0, 1>(dice)),
        2 | 3 => site.take(carry::<1, 2>(dice)),
        4 | 5 => site.take(carry::<2, 0>(dice)),
        6..9 => site.take(move |tally: Read<Tally<1>>, commands: Commands| {
            scene_calls::defer(&commands, dice.fork_by(tally.0));
            dice.maybe_fail()
        }),
        9 => site.take(move |mut scene: Write<Scene>| {
            scene_calls::call(&mut scene, &mut dice);
            dice.maybe_fail()
        }),
        10 => site.take(move |mut main_loop: Write<Loop>, mut journal: Write<Journal>| {
            if dice.one_in(4) {
                loop_calls::edit(&mut main_loop, &mut journal, &mut dice);
            }
        }),
        11 => site.take(move |mut director: Write<Director>, mut time: Write<Time>| {
            if dice.one_in(12) {
                loop_calls::direct(&mut director, &mut time, &mut dice)
            } else {
                Ok(())
            }
        }),
        12 => site.take(|pings: Events<Ping>, mut tally: Write<Tally<0>>| {
            pings.iter().for_each(|ping| tally.mix(ping.0));
        }),
        13 => site.take(|mut transforms: ColumnMut<Transform>, tally: Read<Tally<2>>| {
            for (_, transform) in transforms.iter_mut().skip(tally.0 as usize % 7).step_by(7) {
                transform.rotate_z(0.3);
            }
        }),
        14 => site.take(|mut styles: ColumnMut<Style>, depths: Column<GlobalZ>| {
            for (node, &z) in depths.iter().step_by(5) {
                styles.get_mut(node).unwrap().visible = z < 40.0;
            }
        }),
        15 => site.take(|mut walkers: BehavioursMut<Walker>, worlds: WorldTransforms| {
            for (node, walker) in walkers.iter_mut() {
                walker.velocity -= worlds.get(node).unwrap().translation.truncate() / 16.0;
            }
        }),
        16 => site.take(sum_speeds),
        17 => site.take(|mut batches: Batches, nodes: Column<Transform>, tally: Read<Tally<0>>| {
            let instance = |index| Instance::at(Vec3::X * index as f32);
            // Most nodes are no batch, and are refused.
            nodes
                .iter()
                .for_each(|(node, _)| _ = batches.fill(node, tally.0 as usize % 9, instance));
        }),
        18 => site.take(|input: Read<Input>, time: Read<Time>, mut tally: Write<Tally<2>>| {
            tally.mix((input.just_pressed(Key::Space), input.touches().len(), time.elapsed()));
        }),
        19 => site.take(
            |mut walkers: Query<(NodeId, &Walker, &mut Transform)>, commands: Commands| {
                walkers.for_each(|(id, walker, at)| {
                    at.translation += walker.velocity.extend(0.0) / 8.0;
                    commands.post(id, Ping(at.translation.x.to_bits().into()));
                });
            },
        ),
        20 => site.take(|mut mail: Query<(NodeId, Inbox<Ping>)>, mut tally: Write<Tally<1>>| {
            let digest = |(id, pings): (NodeId, Inbox<Ping>)| {
                pings.fold(id.number(), |a, b| a.rotate_left(3) ^ b.0)
            };
            tally.mix(mail.reduce(digest, |a, b| a.rotate_left(7) ^ b));
        }),
        21 => site.take(|walkers: Feed<Walker>, gone: Despawned, mut tally: Write<Tally<2>>| {
            walkers.iter().for_each(|change| tally.mix(change));
            gone.iter().for_each(|node| tally.mix(node));
        }),
        _ => site.take(move |workers: Workers| {
            // As with a `Mine`, the chunks change nothing.
            let dice = dice.fork();
            workers.for_each(0..4, 1, |chunk, _| dice.clone().fork_by(chunk as u64).maybe_panic());
        }),
    }
}

fn carry<const FROM: usize, const TO: usize>(
    mut dice: Dice,
) -> impl JobFn<(Read<'static, Tally<FROM>>, Write<'static, Tally<TO>>)> + Send {
    move |from: Read<Tally<FROM>>, mut to: Write<Tally<TO>>| {
        to.mix((from.0, dice.bits()));
        dice.maybe_fail()
    }
}

fn sum_speeds(walkers: Behaviours<Walker>, workers: Workers, mut tally: Write<Tally<1>>) {
    let speeds: Vec<_> = walkers.iter().map(|(_, walker)| walker.velocity.length()).collect();
    let sum = workers.reduce(&speeds[..], 16, |_, chunk| chunk.iter().sum::<f32>(), |a, b| a + b);
    tally.mix(sum.map(f32::to_bits));
}

//! The battle as it stands at the first step: already joined, with every other gate broken.

use frameweave::prelude::*;

use super::commander::{Commander, DELIBERATION};
use super::company::{Company, Move, SPACING};
use super::flag::Flag;
use super::march::March;
use super::motion::Motion;
use super::route::Pathfinder;
use super::soldier::Recruit;
use super::{gate, tower};
use crate::scenes::demos::siege::map::{Lane, Map, ShutGates};
use crate::scenes::demos::siege::troops::{Kind, Side};
use crate::scenes::setup::point;

/// The most companies in an army. An order has a bit for each.
const MOST_COMPANIES: usize = 50;

/// A company that has been spawned, and where it stands.
struct Post {
    node: NodeId,
    company: Company,
    centre: Vec2,
    facing: Vec2,
}

pub(super) fn deploy(scene: &mut Scene, map: &Map, units: usize) -> Result<()> {
    let (layout, random) = (map.layout, |index: usize| Random::new(map.layout.seed, index as u64));
    for lane in layout.lanes() {
        gate::spawn(scene, lane, is_breached(lane));
        for home in Side::BOTH {
            let flag = Flag { lane: lane.index, home, holder: home, contested: 0 };
            scene.spawn().at(lane.flag(home)).behaviour(flag);
        }
        scene.spawn_many(2, |index, node| {
            tower::build(node, lane.index, lane.towers()[index], &mut random(index))
        })?;
    }

    // Companies grow in number as they do in size, and differ by one soldier at most.
    let count = 2 * (units / 8).isqrt().clamp(1, MOST_COMPANIES);
    let size = |company| (units + count - 1 - company) / count;
    let posts: Vec<_> = (0..count)
        .map(|company| Post::spawn(scene, map, company, count, size(company) as u32))
        .collect();
    let first_of: Vec<_> =
        (0..count).map(|company| (0..company).map(size).sum::<usize>()).collect();
    scene.spawn_many(units, |index, node| {
        let company = first_of.partition_point(|&first| first <= index) - 1;
        let (post, number, random) =
            (&posts[company], (index - first_of[company]) as u32, &mut random(index));
        let at = post.open_ground(post.company.place(number), map, random);
        let recruit =
            Recruit { company: post.node, number, at, vigour: random.range(0.02..1.0).sqrt() };
        recruit.build(node, &post.company, random)
    })?;

    scene.spawn_many(count, |index, node| {
        let (post, build, random) = (&posts[index], Kind::Knight.build(), &mut random(index));
        let place = Vec2::new(-post.company.extent().x / 2.0 - SPACING, 0.0);
        let decides_in = 1 + random.below(DELIBERATION as usize) as u32;
        node.at(post.open_ground(place, map, random))
            .interpolated(true)
            .behaviour(post.company.side)
            .behaviour(Commander { company: post.node, best: post.centre, decides_in })
            .behaviour(March { company: post.node, place, speed: Kind::Footman.build().speed })
            .behaviour(Motion::new(build.radius))
    })
}

fn is_breached(lane: Lane) -> bool {
    lane.index % 2 == 1
}

impl Post {
    /// Spawns one of `count` companies. They stand all round the town in pairs that face each other:
    /// across the wall, or on one side of it where either has come through a breach.
    fn spawn(scene: &mut Scene, map: &Map, number: usize, count: usize, size: u32) -> Self {
        let (side, index, layout) = (Side::BOTH[number % 2], number / 2, map.layout);
        let wall = layout.along_walls((2 * index + 1) as f32 / count as f32);
        let lane = layout.lane_near(wall);
        let frontage = 14.0 * layout.wall() / count as f32;
        let company = Company {
            side,
            index: index as u8,
            size,
            files: (3 * size / 2).isqrt().min((frontage / SPACING) as u32).max(1),
            lane: lane.index,
            obeys_for: 0,
            strength: 0,
            wounds: 0,
            last_wound: wall,
        };

        let depth = company.extent().x;
        let (front, gap) = match (is_breached(lane), lane.index % 4) {
            (false, _) => (0.0, 36.0),
            (true, 1) => (depth + 60.0, 20.0),
            (true, _) => (-depth - 60.0, 20.0),
        };
        let facing = if side == Side::Attackers { -lane.outward } else { lane.outward };
        let centre = layout.clamp(wall + lane.outward * front - facing * (gap + depth / 2.0));
        let node = scene.spawn().at(centre).behaviour(company.clone());
        let pathfinder = Pathfinder {
            company: node.id(),
            way: Move { from: centre, to: centre, facing },
            muster: lane.muster(side),
            map: map.clone(),
            shut: ShutGates::default(),
        };
        Self { node: node.behaviour(pathfinder.run().route).id(), company, centre, facing }
    }

    /// A point near a place in the formation, on which nothing is built.
    fn open_ground(&self, place: Vec2, map: &Map, random: &mut Random) -> Vec2 {
        let place = map.layout.clamp(self.centre + self.facing.rotate(place));
        let mut tries =
            (1..100).map(|spread| place + point(random, Vec2::splat(3.0 * spread as f32)));
        tries.find(|&at| map.is_open(at, ShutGates(u64::MAX))).unwrap_or(place)
    }
}

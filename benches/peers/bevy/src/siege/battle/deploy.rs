//! The battle as it stands at the first step, laid out with the sample's random numbers.

use bevy::prelude::*;

use super::commander::{Commander, DELIBERATION};
use super::company::{Company, SPACING};
use super::march::March;
use super::route::{Move, Pathfinder};
use super::soldier::Recruit;
use super::{Flag, Motion, Position, gate, tower};
use crate::random::Random;
use crate::scene::point;
use crate::siege::map::{Lane, Map, ShutGates};
use crate::siege::troops::{Kind, Side};

const MOST_COMPANIES: usize = 50;

/// A company that has been spawned, and where it stands.
struct Post {
    entity: Entity,
    company: Company,
    centre: Vec2,
    facing: Vec2,
}

pub(super) fn deploy(world: &mut World, map: &Map, units: usize) {
    let commands = &mut world.commands();
    let random = |index: usize| Random::new(map.layout.seed, index as u64);
    for lane in map.layout.lanes() {
        gate::spawn(lane, is_breached(lane), commands);
        for home in Side::BOTH {
            commands.spawn((Flag::new(lane.index, home), Position(lane.flag(home))));
        }
        for (index, at) in lane.towers().into_iter().enumerate() {
            tower::spawn(lane.index, at, &mut random(index), commands);
        }
    }

    let count = 2 * (units / 8).isqrt().clamp(1, MOST_COMPANIES);
    let size = |company| ((units + count - 1 - company) / count) as u32;
    let posts: Vec<_> =
        (0..count).map(|number| Post::spawn(map, number, count, size(number), commands)).collect();
    let places = posts.iter().flat_map(|post| (0..post.company.size).map(move |it| (post, it)));
    for (index, (post, number)) in places.enumerate() {
        let random = &mut random(index);
        let at = post.open_ground(post.company.place(number), map, random);
        let vigour = random.range(0.02..1.0).sqrt();
        Recruit { company: post.entity, number, at, vigour }.spawn(&post.company, random, commands);
    }

    for (index, post) in posts.iter().enumerate() {
        let (company, random) = (post.entity, &mut random(index));
        let place = Vec2::new(-post.company.extent().x / 2.0 - SPACING, 0.0);
        let decides_in = 1 + random.below(DELIBERATION as usize) as u32;
        commands.spawn((
            Position(post.open_ground(place, map, random)),
            post.company.side,
            Commander { company, best: post.centre, decides_in },
            March { company, place, speed: Kind::Footman.build().speed },
            Motion::new(Kind::Knight.build().radius),
        ));
    }
    world.flush();
}

fn is_breached(lane: Lane) -> bool {
    lane.index % 2 == 1
}

impl Post {
    fn spawn(map: &Map, number: usize, count: usize, size: u32, commands: &mut Commands) -> Self {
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
        let way = Move { from: centre, to: centre, facing };
        let (muster, shut) = (lane.muster(side), ShutGates::default());
        let route = Pathfinder { way, muster, map: map.clone(), shut }.run();
        Self { entity: commands.spawn((company.clone(), route)).id(), company, centre, facing }
    }

    fn open_ground(&self, place: Vec2, map: &Map, random: &mut Random) -> Vec2 {
        let place = map.layout.clamp(self.centre + self.facing.rotate(place));
        let mut tries =
            (1..100).map(|spread| place + point(random, Vec2::splat(3.0 * spread as f32)));
        tries.find(|&at| map.is_open(at, ShutGates(u64::MAX))).unwrap_or(place)
    }
}

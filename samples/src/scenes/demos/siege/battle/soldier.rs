//! A soldier's nodes, and its reports to its company.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

use super::aim::Aim;
use super::company::{Company, Fell, Report};
use super::grid::Body;
use super::healer::Healer;
use super::health::Health;
use super::march::March;
use super::motion::Motion;
use super::weapon;
use crate::scenes::demos::siege::troops::Kind;

/// One unit of an army.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Soldier {
    pub(crate) kind: Kind,
    /// Its company's node.
    pub company: NodeId,
    /// Its place in the company, which the recruit who replaces it takes over.
    number: u32,
    /// The health that its company knows of.
    reported: i32,
}

impl Behaviour for Soldier {
    fn uses(uses: &mut Uses) {
        uses.own::<Health>();
    }

    fn fixed_update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let Some(&Health { points, .. }) = node.get::<Health>() else { return };
        let (commands, at) = (frame.commands(), node.position());
        if points != self.reported {
            commands.post(self.company, Report { change: points - self.reported, at });
            self.reported = points;
        }
        if points == 0 {
            commands.post(self.company, Fell { number: self.number, kind: self.kind, at });
            commands.despawn(node.id());
        }
    }
}

/// What a new soldier is made from.
pub(super) struct Recruit {
    pub(super) company: NodeId,
    pub(super) number: u32,
    pub(super) at: Vec2,
    /// The fraction of its health that it has.
    pub(super) vigour: f32,
}

impl Recruit {
    pub(super) fn build<'a>(
        self,
        node: NodeBuilder<'a>,
        company: &Company,
        random: &mut Random,
    ) -> NodeBuilder<'a> {
        let kind = Kind::in_company(self.number, company.size);
        let build = kind.build();
        let points = (build.health as f32 * self.vigour).ceil() as i32;
        let node = node
            .at(self.at)
            .interpolated(true)
            .behaviour(company.side)
            .behaviour(Body { radius: build.radius, company: Some(company.index) })
            .behaviour(Health { points, most: build.health })
            .behaviour(Soldier { kind, company: self.company, number: self.number, reported: 0 })
            .behaviour(Aim::new(build.arms))
            .behaviour(March {
                company: self.company,
                place: company.place(self.number),
                speed: build.speed,
            })
            .behaviour(Motion::new(build.radius))
            .child(|child| weapon::build(child, build.arms, build.hand, random));
        if kind == Kind::Monk { node.behaviour(Healer) } else { node }
    }
}

//! The two sides, and the tables of their soldiers and weapons. Times are in fixed steps, and
//! speeds in units a step.

use frameweave::prelude::*;
use serde::{Deserialize, Serialize};

/// The army that a node fights for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Side {
    /// Red, from the camps around the town.
    Attackers,
    /// Blue, from the barracks inside it.
    Defenders,
}

impl Behaviour for Side {}

impl Side {
    pub(super) const BOTH: [Self; 2] = [Self::Attackers, Self::Defenders];

    pub(super) fn enemy(self) -> Self {
        match self {
            Self::Attackers => Self::Defenders,
            Self::Defenders => Self::Attackers,
        }
    }
}

/// What a soldier is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Kind {
    Knight,
    Footman,
    Crossbowman,
    Archer,
    Monk,
    Catapult,
}

pub(super) struct Build {
    pub(super) health: i32,
    pub(super) speed: f32,
    pub(super) radius: f32,
    pub(super) arms: Arms,
    /// How far above the ground the weapon is held.
    pub(super) hand: f32,
}

impl Kind {
    pub(super) const ALL: [Self; 6] =
        [Self::Knight, Self::Footman, Self::Crossbowman, Self::Archer, Self::Monk, Self::Catapult];

    /// The kind of the soldier with this number in a company of `size`. Low numbers stand in front.
    pub(super) fn in_company(number: u32, size: u32) -> Self {
        match number * 100 / size {
            0..5 => Self::Knight,
            5..22 => Self::Footman,
            22..34 => Self::Crossbowman,
            _ if number.is_multiple_of(29) => Self::Monk,
            85.. if number.is_multiple_of(13) => Self::Catapult,
            _ => Self::Archer,
        }
    }

    pub(super) fn build(self) -> Build {
        let (health, speed, radius, arms, hand) = match self {
            Self::Knight => (900, 1.7, 9.0, Arms::Lance, 15.0),
            Self::Footman => (560, 1.15, 6.0, Arms::Sword, 7.5),
            Self::Crossbowman => (320, 1.0, 6.0, Arms::Crossbow, 8.5),
            Self::Archer => (240, 1.05, 6.0, Arms::Bow, 9.0),
            Self::Monk => (260, 1.0, 6.0, Arms::Staff, 8.0),
            Self::Catapult => (700, 0.7, 11.0, Arms::Sling, 9.0),
        };
        Build { health, speed, radius, arms, hand }
    }
}

/// A type of weapon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Arms {
    Lance,
    Sword,
    Staff,
    Crossbow,
    Bow,
    Sling,
    Ballista,
}

pub(super) struct Attack {
    /// The greatest distance to the target's edge.
    pub(super) reach: f32,
    pub(super) reload: u32,
    pub(super) delivery: Delivery,
}

#[derive(Clone, Copy)]
pub(super) enum Delivery {
    Blow(Hit),
    Shot(Missile),
}

impl Arms {
    pub(super) const ALL: [Self; 7] = [
        Self::Lance,
        Self::Sword,
        Self::Staff,
        Self::Crossbow,
        Self::Bow,
        Self::Sling,
        Self::Ballista,
    ];

    pub(super) fn attack(self) -> Attack {
        let blow = |damage, effect| Delivery::Blow(Hit { damage, effect });
        let (reach, reload, delivery) = match self {
            Self::Lance => (22.0, 45, blow(40, Some(Effect::Stun))),
            Self::Sword => (15.0, 28, blow(18, None)),
            Self::Staff => (14.0, 40, blow(12, None)),
            Self::Crossbow => (340.0, 30, Delivery::Shot(Missile::Bolt)),
            Self::Bow => (420.0, 20, Delivery::Shot(Missile::Arrow)),
            Self::Sling => (560.0, 300, Delivery::Shot(Missile::Stone)),
            Self::Ballista => (460.0, 24, Delivery::Shot(Missile::FireArrow)),
        };
        Attack { reach, reload, delivery }
    }

    pub(super) fn is_melee(self) -> bool {
        matches!(self.attack().delivery, Delivery::Blow(_))
    }
}

/// A type of projectile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Missile {
    Arrow,
    FireArrow,
    Bolt,
    Stone,
    Firepot,
}

pub(super) struct Ballistics {
    pub(super) speed: f32,
    /// The height of the arc, as a fraction of its length.
    pub(super) arc: f32,
    /// The radius within which all are hit. Without one, only the nearest enemy is.
    pub(super) splash: Option<f32>,
    pub(super) hit: Hit,
}

impl Missile {
    pub(super) const ALL: [Self; 5] =
        [Self::Arrow, Self::FireArrow, Self::Bolt, Self::Stone, Self::Firepot];

    pub(super) fn ballistics(self) -> Ballistics {
        let (speed, arc, splash, damage, effect) = match self {
            Self::Arrow => (10.0, 0.16, None, 3, None),
            Self::FireArrow => (10.0, 0.16, None, 4, Some(Effect::Fire)),
            Self::Bolt => (14.0, 0.04, None, 7, None),
            Self::Stone => (5.0, 0.35, Some(24.0), 30, Some(Effect::Stun)),
            Self::Firepot => (7.0, 0.3, Some(44.0), 110, Some(Effect::Fire)),
        };
        Ballistics { speed, arc, splash, hit: Hit { damage, effect } }
    }
}

/// The message for whatever a weapon, a projectile or a monk has touched.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Hit {
    pub(super) damage: i32,
    pub(super) effect: Option<Effect>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Effect {
    Fire,
    Stun,
    Blessing,
}

//! Rigid bodies in 2D, with [rapier](https://rapier.rs). This module follows rapier's versions.
//!
//! ```
//! use frameweave::physics::{Body, ColliderBuilder, Physics, RigidBodyBuilder};
//! use frameweave::prelude::*;
//!
//! let mut app = App::new();
//! app.add_plugin(Physics::new(100.0))?;
//! let floor = Body::new(RigidBodyBuilder::fixed(), ColliderBuilder::cuboid(500.0, 10.0));
//! let ball = Body::new(RigidBodyBuilder::dynamic(), ColliderBuilder::ball(20.0));
//! app.scene_mut().spawn().behaviour(floor);
//! let ball = app.scene_mut().spawn().at(Vec2::Y * 200.0).behaviour(ball).id();
//! app.run_fixed_steps(100)?;
//! assert_eq!(app.scene().transform(ball)?.translation.y.round(), 30.0);
//! # Ok::<(), Error>(())
//! ```

mod body;
mod contact;
mod jobs;
mod lines;
mod space;

use std::fmt;

pub use rapier2d;
#[doc(no_inline)]
pub use rapier2d::prelude::{ColliderBuilder, QueryFilter, RigidBodyBuilder};
use rapier2d::prelude::{ColliderHandle, PhysicsWorld, Ray, RigidBodyHandle, Vector};
use serde::{Deserialize, Serialize};

use crate::{App, Error, Group, Job, Loop, NodeId, Phase, Place, Plugin, Result, Scenes, Vec2};
pub use body::Body;
pub use contact::Contact;
use space::Space;

/// The path of the job that draws every collider, joint and body's axes as
/// [`DebugLines`](crate::DebugLines). It is off until [`Loop::set_enabled`] switches it on.
pub const DEBUG_LINES: &str = "PostLateUpdate/physics lines";

/// A vector as rapier takes it. Rapier has a version of glam of its own.
#[inline]
pub fn to_rapier(vector: Vec2) -> Vector {
    Vector::new(vector.x, vector.y)
}

/// A vector that rapier gave.
#[inline]
pub fn from_rapier(vector: Vector) -> Vec2 {
    Vec2::new(vector.x, vector.y)
}

/// The plugin, and the resource that holds rapier's world. Change it only in fixed steps.
///
/// Each scene has a world of its own, which stands still while the scene is covered. A new one takes
/// its gravity and settings from the last. The methods here give the world of the last step.
#[derive(Clone, Serialize, Deserialize)]
pub struct Physics {
    top: Space,
    covered: Vec<Space>,
}

/// Where a ray met a collider.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The collider's node. It has none if it was put straight into rapier's world.
    pub node: Option<NodeId>,
    /// The collider.
    pub collider: ColliderHandle,
    /// The place in the world.
    pub point: Vec2,
    /// The surface's outward normal there, or zero if the ray began inside.
    pub normal: Vec2,
}

impl Physics {
    /// A world with the Earth's gravity, in which a metre is so many units long. Rapier scales its
    /// tolerances by that.
    pub fn new(units_in_a_metre: f32) -> Self {
        let mut world = PhysicsWorld::new();
        world.gravity *= units_in_a_metre;
        world.integration_parameters.length_unit = units_in_a_metre;
        Self { top: Space::new(world), covered: Vec::new() }
    }

    /// Rapier's world, for all that it can answer.
    pub fn world(&self) -> &PhysicsWorld {
        &self.top.world
    }

    /// Rapier's world, to change. A node follows its body at the end of the next physics step.
    pub fn world_mut(&mut self) -> &mut PhysicsWorld {
        &mut self.top.world
    }

    /// A node's body, from the start of the first step after it got a [`Body`].
    pub fn body_of(&self, node: NodeId) -> Option<RigidBodyHandle> {
        self.top.bodies.get(&node).copied()
    }

    /// The node whose body has this collider.
    pub fn node_of(&self, collider: ColliderHandle) -> Option<NodeId> {
        self.top.node_of(collider)
    }

    /// The first collider on the way from one point to another, as of the last physics step.
    pub fn cast_ray(&self, from: Vec2, to: Vec2, filter: QueryFilter<'_>) -> Option<RayHit> {
        let ray = Ray::new(to_rapier(from), to_rapier(to - from));
        let (collider, hit) = self.world().cast_ray_and_get_normal(&ray, 1.0, true, filter)?;
        let (point, normal) = (from.lerp(to, hit.time_of_impact), from_rapier(hit.normal));
        Some(RayHit { node: self.node_of(collider), collider, point, normal })
    }

    /// Brings the top scene's world to the top, and drops those of scenes that have ended.
    fn follow(&mut self, scenes: &Scenes<'_>) {
        let scene = Some(scenes.top());
        if self.top.scene != scene && self.top.scene.is_some() {
            let next = match self.covered.iter().position(|space| space.scene == scene) {
                Some(index) => self.covered.remove(index),
                None => self.top.with_same_settings(),
            };
            self.covered.push(std::mem::replace(&mut self.top, next));
        }
        self.covered.retain(|space| space.scene.is_some_and(|scene| scenes.contains(scene)));
        self.top.scene = scene;
    }
}

impl Plugin for Physics {
    const NAME: &str = "physics";

    fn add_to(self, app: &mut App) -> Result<()> {
        let (value, least, most) =
            (self.world().integration_parameters.length_unit.into(), 1e-3, 1e6);
        if !(least..=most).contains(&value) {
            return Err(Error::OutOfRange { what: "the units in a metre", value, least, most });
        }
        app.insert(self);
        app.insert(jobs::Listed::default());
        app.mark_cosmetic::<jobs::Listed>();
        app.register_resource::<Self>("frameweave physics")?;
        app.register_behaviour::<Body>("frameweave body")?;
        app.register_event::<Contact>("frameweave contact")?;
        app.register_message::<Contact>("frameweave contact")?;

        let step = Group::new("physics")
            .with(Job::new("steer bodies", jobs::steer_bodies))
            .with(Job::new("step", jobs::step))
            .with(Job::new("move nodes", jobs::move_nodes));
        let mut main_loop = app.get_mut::<Loop>()?;
        main_loop.insert(Place::Start("FixedUpdate"), Job::new("add bodies", jobs::add_bodies))?;
        main_loop.add(Phase::FixedUpdate, step)?;
        main_loop.add(Phase::PostLateUpdate, lines::job())?;
        main_loop.set_enabled(DEBUG_LINES, false)
    }
}

impl fmt::Debug for Physics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Physics")
            .field("bodies", &self.world().bodies.len())
            .finish_non_exhaustive()
    }
}

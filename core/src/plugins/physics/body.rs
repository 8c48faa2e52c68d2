//! The behaviour that gives a node a rigid body.

use rapier2d::prelude::{
    ActiveEvents, Collider, GenericJoint, Pose, RigidBody, RigidBodyHandle, Rotation,
};
use serde::{Deserialize, Serialize};

use super::{from_rapier, to_rapier};
use crate::{Behaviour, Columns, NodeId, Quat, Transform, Vec2};

/// A rigid body and its colliders, on a simulated node. It needs the [`Physics`](super::Physics) plugin.
///
/// The body starts where its node is. From then on the node follows it, and moving the node moves
/// the body. Removing this, or the node, removes the body. The node's scale is ignored, and its
/// ancestors must not be moved, turned or scaled.
///
/// Other behaviours steer it in parallel, through [`NodeMut::get_mut`](crate::NodeMut::get_mut).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use]
pub struct Body {
    pub(super) state: State,
    velocity: Vec2,
    has_new_velocity: bool,
    impulse: Vec2,
    /// Where node and body were when they last agreed. Whichever differs from this has been moved.
    position: Vec2,
    node_rotation: Quat,
    body_rotation: Rotation,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum State {
    New(Box<Blueprint>),
    InWorld(RigidBodyHandle),
    Refused,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Blueprint {
    pub(super) body: RigidBody,
    pub(super) colliders: Vec<Collider>,
    pub(super) joints: Vec<(NodeId, GenericJoint)>,
    pub(super) events: ActiveEvents,
}

impl Behaviour for Body {
    const TOUCHES: Columns = Columns::NONE;
}

impl Body {
    /// A body with one collider. Both are usually given as rapier's builders.
    pub fn new(body: impl Into<RigidBody>, collider: impl Into<Collider>) -> Self {
        let (body, colliders) = (body.into(), vec![collider.into()]);
        let (velocity, events) = (from_rapier(body.linvel()), ActiveEvents::empty());
        Self {
            state: State::New(Box::new(Blueprint { body, colliders, joints: Vec::new(), events })),
            velocity,
            has_new_velocity: false,
            impulse: Vec2::ZERO,
            position: Vec2::ZERO,
            node_rotation: Quat::IDENTITY,
            body_rotation: Rotation::IDENTITY,
        }
    }

    /// Adds a further collider.
    pub fn collider(self, collider: impl Into<Collider>) -> Self {
        self.planned(|plan| plan.colliders.push(collider.into()))
    }

    /// Joins it to the body of `other`, which is the joint's first body. If that node has none when
    /// this one enters the world, there is no joint.
    pub fn joint(self, other: NodeId, joint: impl Into<GenericJoint>) -> Self {
        self.planned(|plan| plan.joints.push((other, joint.into())))
    }

    /// Has all its colliders report each [`Contact`](super::Contact).
    pub fn reports_contacts(self) -> Self {
        self.planned(|plan| plan.events = ActiveEvents::COLLISION_EVENTS)
    }

    /// Its velocity after the last physics step, or as set since.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.velocity
    }

    /// Sets its velocity for the next physics step, unless that is not finite.
    #[inline]
    pub fn set_velocity(&mut self, velocity: Vec2) {
        if velocity.is_finite() {
            (self.velocity, self.has_new_velocity) = (velocity, true);
        }
    }

    /// Pushes its centre at the start of the next physics step, unless `impulse` is not finite. The
    /// velocity changes by that over the mass, which is the colliders' area times their density.
    #[inline]
    pub fn apply_impulse(&mut self, impulse: Vec2) {
        if impulse.is_finite() {
            self.impulse += impulse;
        }
    }

    fn planned(mut self, change: impl FnOnce(&mut Blueprint)) -> Self {
        if let State::New(blueprint) = &mut self.state {
            change(blueprint);
        }
        self
    }

    #[inline]
    pub(super) fn handle(&self) -> Option<RigidBodyHandle> {
        if let State::InWorld(handle) = self.state { Some(handle) } else { None }
    }

    #[inline]
    fn has_node_moved(&self, node: &Transform) -> bool {
        node.translation.truncate() != self.position || node.rotation != self.node_rotation
    }

    #[inline]
    fn has_body_moved(&self, body: &RigidBody) -> bool {
        from_rapier(body.translation()) != self.position || *body.rotation() != self.body_rotation
    }

    /// Notes where the node is, and returns that as a pose for the body.
    pub(super) fn take_pose(&mut self, node: &Transform) -> Pose {
        let [_, _, z, w] = node.rotation.to_array();
        let turn = Vec2::new(w * w - z * z, 2.0 * w * z).normalize_or(Vec2::X);
        (self.position, self.node_rotation) = (node.translation.truncate(), node.rotation);
        self.body_rotation = Rotation::from_cos_sin_unchecked(turn.x, turn.y);
        Pose::from_parts(to_rapier(self.position), self.body_rotation)
    }

    #[inline]
    pub(super) fn needs_steering(&self, node: &Transform) -> bool {
        self.has_new_velocity || self.impulse != Vec2::ZERO || self.has_node_moved(node)
    }

    /// Passes on what has been done to the node, and to this, since the last physics step.
    pub(super) fn steer(&mut self, node: &Transform, body: &mut RigidBody) {
        if self.has_node_moved(node) {
            let pose = self.take_pose(node);
            // Rapier works out a velocity from this, so that a platform carries what stands on it.
            if body.body_type() == rapier2d::prelude::RigidBodyType::KinematicPositionBased {
                body.set_next_kinematic_position(pose);
            } else {
                body.set_position(pose, true);
            }
        }
        if std::mem::take(&mut self.has_new_velocity) {
            body.set_linvel(to_rapier(self.velocity), true);
        }
        body.apply_impulse(to_rapier(std::mem::take(&mut self.impulse)), true);
    }

    #[inline]
    pub(super) fn is_behind(&self, body: &RigidBody) -> bool {
        self.has_body_moved(body) || self.velocity != from_rapier(body.linvel())
    }

    #[inline]
    pub(super) fn follow(&mut self, body: &RigidBody, node: &mut Transform) {
        if *body.rotation() != self.body_rotation {
            self.body_rotation = *body.rotation();
            // The half angle's cosine and sine, from whichever form does not cancel.
            let (cos, sin) = (self.body_rotation.re, self.body_rotation.im);
            let half =
                if cos >= 0.0 { Vec2::new(1.0 + cos, sin) } else { Vec2::new(sin, 1.0 - cos) };
            let half = half.normalize_or(Vec2::X);
            self.node_rotation = Quat::from_xyzw(0.0, 0.0, half.y, half.x);
        }
        (self.position, self.velocity) =
            (from_rapier(body.translation()), from_rapier(body.linvel()));
        node.translation = self.position.extend(node.translation.z);
        node.rotation = self.node_rotation;
    }
}

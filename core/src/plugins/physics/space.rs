//! One scene's world, and which of its bodies belongs to which node.

use std::collections::BTreeMap;

use rapier2d::prelude::{ColliderHandle, PhysicsWorld, Pose, RigidBodyHandle};
use serde::{Deserialize, Serialize};

use super::body::Blueprint;
use super::contact::Contacts;
use crate::{NodeId, SceneId};

#[derive(Serialize, Deserialize)]
pub(super) struct Space {
    /// `None` until the first step.
    pub(super) scene: Option<SceneId>,
    pub(super) world: PhysicsWorld,
    pub(super) bodies: BTreeMap<NodeId, RigidBodyHandle>,
    /// By the index in a body's handle. The handle tells a later body at that index apart.
    nodes: Vec<Option<(RigidBodyHandle, NodeId)>>,
    pub(super) contacts: Contacts,
}

impl Space {
    pub(super) fn new(world: PhysicsWorld) -> Self {
        let (scene, bodies, nodes, contacts) = Default::default();
        Self { scene, world, bodies, nodes, contacts }
    }

    pub(super) fn with_same_settings(&self) -> Self {
        let PhysicsWorld { gravity, integration_parameters, .. } = self.world;
        Self::new(PhysicsWorld { gravity, integration_parameters, ..PhysicsWorld::new() })
    }

    pub(super) fn add(
        &mut self,
        node: NodeId,
        pose: Pose,
        blueprint: Blueprint,
    ) -> RigidBodyHandle {
        let Blueprint { mut body, colliders, events, .. } = blueprint;
        body.set_position(pose, false);
        let handle = self.world.insert_body(body);
        for mut collider in colliders {
            collider.set_active_events(collider.active_events() | events);
            self.world.insert_collider(collider, Some(handle));
        }
        let index = handle.into_raw_parts().0 as usize;
        self.nodes.resize(self.nodes.len().max(index + 1), None);
        self.nodes[index] = Some((handle, node));
        self.bodies.insert(node, handle);
        handle
    }

    pub(super) fn remove(&mut self, node: NodeId) {
        if let Some(handle) = self.bodies.remove(&node) {
            self.nodes
                .get_mut(handle.into_raw_parts().0 as usize)
                .and_then(|slot| slot.take_if(|it| it.0 == handle));
            self.world.remove_body(handle);
        }
    }

    pub(super) fn node_of(&self, collider: ColliderHandle) -> Option<NodeId> {
        self.node_with(self.world.colliders.get(collider)?.parent()?)
    }

    pub(super) fn node_with(&self, body: RigidBodyHandle) -> Option<NodeId> {
        let (handle, node) = (*self.nodes.get(body.into_raw_parts().0 as usize)?)?;
        (handle == body).then_some(node)
    }
}

/// Copies what rapier serializes. The rest is its working memory, which it cannot clone.
impl Clone for Space {
    fn clone(&self) -> Self {
        let world = PhysicsWorld {
            islands: self.world.islands.clone(),
            broad_phase: self.world.broad_phase.clone(),
            narrow_phase: self.world.narrow_phase.clone(),
            bodies: self.world.bodies.clone(),
            colliders: self.world.colliders.clone(),
            impulse_joints: self.world.impulse_joints.clone(),
            multibody_joints: self.world.multibody_joints.clone(),
            soft_bodies: self.world.soft_bodies.clone(),
            ..self.with_same_settings().world
        };
        let (bodies, nodes) = (self.bodies.clone(), self.nodes.clone());
        Self { scene: self.scene, world, bodies, nodes, contacts: self.contacts.clone() }
    }
}

//! From rapier's collision events to contacts between nodes.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use rapier2d::prelude::{
    ColliderHandle, ColliderSet, CollisionEvent, ContactPair, EventHandler, RigidBodySet,
    SoftBodySet, SoftBodyTearEvent,
};
use serde::{Deserialize, Serialize};

use super::from_rapier;
use super::space::Space;
use crate::{Commands, NodeId, Vec2};

/// Two nodes' colliders have begun or ceased to touch, and one of them
/// [reports contacts](super::Body::reports_contacts). A removed body's contacts end in the next step.
///
/// It is sent once as an event, with the lower id as `node`. It is also posted to each of the two as
/// a message, with that one as `node`. A step's contacts are sorted by the lower id, then the higher.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// One of the nodes.
    pub node: NodeId,
    /// The other.
    pub other: NodeId,
    /// The collider of `node`, and that of `other`.
    pub colliders: [ColliderHandle; 2],
    /// False if they have ceased to touch.
    pub has_begun: bool,
    /// The unit vector from `node` towards `other`. It is zero for a sensor, and at a contact's end.
    pub normal: Vec2,
    /// How hard rapier pushed them apart in this step.
    pub impulse: f32,
}

impl Contact {
    fn mirrored(self) -> Self {
        let Self { node, other, colliders: [first, second], normal, .. } = self;
        Self { node: other, other: node, colliders: [second, first], normal: -normal, ..self }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Contacts {
    /// The nodes of each pair of colliders that touch, since a contact may end after they have gone.
    touching: BTreeMap<[(u32, u32); 2], [NodeId; 2]>,
    /// These two are empty between steps, and kept for their memory.
    #[serde(skip)]
    events: Vec<CollisionEvent>,
    #[serde(skip)]
    found: Vec<(usize, Contact)>,
}

impl Space {
    /// Steps the world, and reports its contacts.
    pub(super) fn step(&mut self, commands: &Commands<'_>) {
        let collector = Collector(Mutex::new(std::mem::take(&mut self.contacts.events)));
        self.world.step_with_events(&(), &collector);
        let mut events = collector.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        for (index, event) in events.drain(..).enumerate() {
            let contact = self.contact_of(event);
            let contact = contact.map(|it| if it.node <= it.other { it } else { it.mirrored() });
            self.contacts.found.extend(contact.map(|contact| (index, contact)));
        }
        self.contacts.events = events;
        self.contacts.found.sort_unstable_by_key(|&(index, it)| (it.node, it.other, index));
        for (_, contact) in self.contacts.found.drain(..) {
            commands.send(contact);
            commands.post(contact.node, contact);
            commands.post(contact.other, contact.mirrored());
        }
    }

    fn contact_of(&mut self, event: CollisionEvent) -> Option<Contact> {
        let (mut colliders, has_begun) = ([event.collider1(), event.collider2()], event.started());
        colliders.sort_unstable_by_key(|collider| collider.into_raw_parts());
        let (key, [first, second]) = (colliders.map(ColliderHandle::into_raw_parts), colliders);
        let [node, other] = if has_begun {
            let nodes = [self.node_of(first)?, self.node_of(second)?];
            self.contacts.touching.insert(key, nodes);
            nodes
        } else {
            self.contacts.touching.remove(&key)?
        };
        let pair = self.world.contact_pair(first, second).filter(|_| has_begun);
        let normal = pair.and_then(|pair| {
            let normal = from_rapier(pair.find_deepest_contact()?.0.data.normal);
            Some(if pair.collider1 == first { normal } else { -normal })
        });
        let impulse = pair.map_or(0.0, ContactPair::total_impulse_magnitude);
        Some(Contact {
            node,
            other,
            colliders,
            has_begun,
            normal: normal.unwrap_or_default(),
            impulse,
        })
    }
}

struct Collector(Mutex<Vec<CollisionEvent>>);

impl EventHandler for Collector {
    fn handle_collision_event(
        &self,
        _: &RigidBodySet,
        _: &ColliderSet,
        event: CollisionEvent,
        _: Option<&ContactPair>,
    ) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).push(event);
    }

    fn handle_contact_force_event(
        &self,
        _: f32,
        _: &RigidBodySet,
        _: &ColliderSet,
        _: &ContactPair,
        _: f32,
    ) {
    }

    fn handle_soft_body_tear_event(&self, _: &SoftBodySet, _: &SoftBodyTearEvent) {}
}

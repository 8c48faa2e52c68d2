//! The jobs of a physics step, in their order.
//!
//! Those that look at every body first list the ones that need work, and then change only those.
//! So a node whose body rests is never marked as moved.

use std::mem;

use super::Physics;
use super::body::{Body, State};
use crate::{
    Affine3A, Change, Commands, Feed, NodeId, Query, Read, Scenes, Time, Transform,
    WorldTransforms, Write,
};

/// Working memory, which each job that uses it fills anew.
#[derive(Default)]
pub(super) struct Listed(Vec<NodeId>);

impl Listed {
    fn fill(&mut self, nodes: impl Iterator<Item = NodeId>) -> &[NodeId] {
        self.0.clear();
        self.0.extend(nodes);
        &self.0
    }
}

/// Takes out the bodies that have gone, and puts in the new ones. It adds all that it can before it
/// fails for one that it cannot.
pub(super) fn add_bodies(
    (changes, scenes, worlds): (Feed<Body>, Scenes, WorldTransforms),
    mut bodies: Query<(NodeId, &mut Body, &Transform)>,
    (mut physics, mut listed, commands): (Write<Physics>, Write<Listed>, Commands),
) -> Result<(), String> {
    let Physics { top, covered } = &mut *physics;
    for change in changes.iter() {
        if let Change::Removed(node) = change {
            covered.iter_mut().chain([&mut *top]).for_each(|it| it.remove(node));
        }
    }
    physics.follow(&scenes);
    // The feed cannot name the new bodies, since it does not see one that is assigned over another.
    let space = &mut physics.top;
    let is_new = |node, body: &Body| match body.state {
        State::New(_) => true,
        State::InWorld(handle) => space.node_with(handle) != Some(node),
        State::Refused => false,
    };
    let new = bodies.iter().filter(|&(node, body, _)| is_new(node, body));
    let (mut outcome, mut joints) = (Ok(()), Vec::new());
    for &node in listed.fill(new.map(|it| it.0)) {
        let Some((_, body, transform)) = bodies.get_mut(node) else { continue };
        space.remove(node);
        let cause = match mem::replace(&mut body.state, State::Refused) {
            State::New(mut blueprint)
                if worlds.get(node).is_some_and(|it| agree(transform, it)) =>
            {
                joints.extend(blueprint.joints.drain(..).map(|joint| (node, joint)));
                if !blueprint.body.is_fixed() {
                    commands.change(node).interpolated(true);
                }
                body.state = State::InWorld(space.add(node, body.take_pose(transform), *blueprint));
                continue;
            }
            State::New(_) => {
                "its place is not finite, or it has an ancestor that is moved, turned or scaled"
            }
            _ => "its `Body` is a copy of one that was in the world; make another with `Body::new`",
        };
        outcome = outcome.and(Err(format!("{node} gets no body, since {cause}")));
    }
    for (node, (other, joint)) in joints {
        if let Some((&first, &second)) = space.bodies.get(&other).zip(space.bodies.get(&node)) {
            space.world.insert_impulse_joint(first, second, joint);
        }
    }
    outcome
}

/// Whether a node's place under its parent is also its place in the world.
fn agree(local: &Transform, world: Affine3A) -> bool {
    let local =
        Affine3A::from_scale_rotation_translation(local.scale, local.rotation, local.translation);
    local.abs_diff_eq(world, 1e-2)
}

pub(super) fn steer_bodies(
    mut bodies: Query<(NodeId, &mut Body, &Transform)>,
    (mut physics, mut listed): (Write<Physics>, Write<Listed>),
) {
    let steered = bodies.iter().filter(|(_, body, at)| body.needs_steering(at));
    for &node in listed.fill(steered.map(|it| it.0)) {
        if let Some((_, body, transform)) = bodies.get_mut(node)
            && let Some(rigid) = body.handle().and_then(|it| physics.top.world.bodies.get_mut(it))
        {
            body.steer(transform, rigid);
        }
    }
}

pub(super) fn step(time: Read<Time>, mut physics: Write<Physics>, commands: Commands) {
    physics.top.world.integration_parameters.dt = time.delta();
    physics.top.step(&commands);
}

pub(super) fn move_nodes(
    mut bodies: Query<(NodeId, &mut Body, &mut Transform)>,
    (physics, mut listed): (Read<Physics>, Write<Listed>),
) {
    let rigid_of = |body: &Body| physics.top.world.bodies.get(body.handle()?);
    let is_behind = |body| rigid_of(body).is_some_and(|rigid| body.is_behind(rigid));
    let behind = bodies.iter().filter(|(_, body, _)| is_behind(body));
    for &node in listed.fill(behind.map(|it| it.0)) {
        if let Some((_, body, transform)) = bodies.get_mut(node)
            && let Some(rigid) = rigid_of(body)
        {
            body.follow(rigid, transform);
        }
    }
}

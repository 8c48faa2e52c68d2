//! `churn`: a forest whose leaves keep falling and growing elsewhere.

use frameweave::prelude::*;

use super::forest::{BRANCH, Spin, TREE, plant};
use crate::scenes::setup::{Setup, direction};

/// Decides which leaves change in this frame.
///
/// Each leaf holds a ticket from a shuffled sequence, and a window slides over the tickets. So each
/// frame replaces exactly 1% of the nodes, scattered over the whole scene.
struct Rota {
    seed: u64,
    sprite: Sprite,
    /// The parents of the leaves. They are never despawned.
    twigs: Vec<NodeId>,
    tickets: usize,
    /// The first ticket of this frame's window.
    first: usize,
    /// The number of leaves replaced in a frame.
    falling: usize,
    /// The number of leaves whose local z changes in a frame.
    reordered: usize,
}

struct Leaf {
    ticket: usize,
    twig: usize,
}

impl Behaviour for Leaf {
    const TOUCHES: Columns = Columns::NONE;

    fn uses(uses: &mut Uses) {
        uses.resource::<Rota>();
    }

    #[inline]
    fn update(&mut self, node: &mut NodeMut, frame: &Frame) {
        let (rota, id, ticket) = (frame.get::<Rota>(), node.id(), self.ticket);
        let place = ticket.checked_sub(rota.first).unwrap_or(ticket + rota.tickets - rota.first);
        let random = || Random::new(rota.seed ^ frame.time().frame(), ticket as u64);
        if place < rota.falling {
            let random = &mut random();
            let twig = (self.twig + 1 + random.below(rota.twigs.len() - 1)) % rota.twigs.len();
            let (at, spin, sprite) = (direction(random) * BRANCH, Spin::new(random), rota.sprite);
            frame.commands().despawn(id);
            frame.commands().spawn_under(rota.twigs[twig], move |leaf| {
                leaf.at(at).sprite(sprite).behaviour(spin).behaviour(Leaf { ticket, twig })
            });
        } else if place >= rota.tickets - rota.reordered {
            let z = [-2, -1, 1, 2][random().below(4)];
            frame.commands().defer(move |scene| {
                if let Ok(leaf) = scene.edit(id) {
                    leaf.local_z(z);
                }
            });
        }
    }
}

pub(crate) fn churn(app: &mut App, setup: &mut Setup) -> Result<()> {
    let sprite = setup.dot(app, 0xe76f51)?;
    let (mut leaves, mut twigs) = (Vec::new(), Vec::new());
    plant(&mut app.scene_mut(), setup, sprite, TREE, |leaf, parent| {
        if twigs.last() != Some(&parent) {
            twigs.push(parent);
        }
        leaves.push((leaf, twigs.len() - 1));
    })?;
    let mut random = setup.random(setup.nodes);
    for last in 1..leaves.len() {
        leaves.swap(last, random.below(last + 1));
    }

    let (seed, tickets, falling) = (random.bits(), leaves.len(), setup.nodes / 100);
    let reordered = falling.div_ceil(10);
    app.insert(Rota { seed, sprite, twigs, tickets, first: 0, falling, reordered });
    for (ticket, (leaf, twig)) in leaves.into_iter().enumerate() {
        app.scene_mut().edit(leaf)?.behaviour(Leaf { ticket, twig });
    }
    app.add_job(Phase::PreUpdate, "rota", |mut rota: Write<Rota>| {
        rota.first = (rota.first + rota.falling) % rota.tickets.max(1);
    })
}

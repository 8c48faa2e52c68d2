//! Comparing the two players' states, step by step, over packets that may be lost.
//!
//! State n is the one after n steps of the session. Each side sends the hashes of its confirmed
//! states again and again, until the other has agreed to them. So no state goes unchecked, and the
//! first that differs is found. The sides then exchange the hashes of that state's parts.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::scene::StateHasher;

const HASHES_A_PACKET: usize = 64;

/// What one side tells the other.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Status {
    pub(super) player: usize,
    pub(super) is_leaving: bool,
    agreed: u64,
    /// The hashes of some states, from this one on.
    first: u64,
    hashes: Vec<u64>,
    /// The first state that differs, with the hashes of its parts.
    differing: Option<(u64, Vec<u64>)>,
}

/// Each number here is a count of states, and so also the first state that is not counted.
#[derive(Default)]
pub(super) struct Ledger {
    /// The states that both sides have agreed to, which are no longer kept.
    settled: u64,
    /// The hashes of the later states' parts.
    states: VecDeque<Vec<u64>>,
    /// The states that no late input can change.
    confirmed: u64,
    pub(super) agreed: u64,
    pub(super) agreed_by_peer: u64,
    pub(super) differing: Option<u64>,
    pub(super) peers_parts: Option<Vec<u64>>,
}

impl Ledger {
    /// Notes a state, in place of itself and any later ones.
    pub(super) fn record(&mut self, state: u64, parts: Vec<u64>) {
        self.states.truncate((state - self.settled) as usize);
        self.states.push_back(parts);
    }

    pub(super) fn confirm(&mut self, count: u64) {
        self.confirmed = self.confirmed.max(count);
    }

    pub(super) fn unsettled(&self) -> usize {
        self.states.len()
    }

    pub(super) fn parts_of(&self, state: u64) -> &[u64] {
        &self.states[(state - self.settled) as usize]
    }

    pub(super) fn status(&self) -> Status {
        let states = (self.agreed_by_peer..self.confirmed).take(HASHES_A_PACKET);
        Status {
            agreed: self.agreed,
            first: self.agreed_by_peer,
            hashes: states.map(|state| self.hash_of(state)).collect(),
            differing: self.differing.map(|state| (state, self.parts_of(state).into())),
            ..Status::default()
        }
    }

    pub(super) fn receive(&mut self, Status { agreed, first, hashes, differing, .. }: Status) {
        self.agreed_by_peer = self.agreed_by_peer.max(agreed.min(self.confirmed));
        for (state, hash) in (first..self.confirmed).zip(hashes) {
            if state == self.agreed && self.differing.is_none() {
                if hash == self.hash_of(state) {
                    self.agreed += 1;
                } else {
                    self.differing = Some(state);
                }
            }
        }
        if let Some((state, parts)) =
            differing.filter(|it| (self.agreed..self.confirmed).contains(&it.0))
        {
            (self.differing, self.peers_parts) = (Some(state), Some(parts));
        }
        let settled = self.agreed.min(self.agreed_by_peer);
        self.states.drain(..(settled - std::mem::replace(&mut self.settled, settled)) as usize);
    }

    fn hash_of(&self, state: u64) -> u64 {
        StateHasher::digest(self.parts_of(state))
    }
}

#[cfg(test)]
mod tests {
    use frameweave_jobs::Random;

    use super::*;

    #[test]
    fn both_sides_find_the_first_difference_however_packets_are_lost_and_reordered() {
        for seed in 0..50 {
            let (mut random, mut sides) =
                (Random::new(seed, 0), [(); 2].map(|()| Ledger::default()));
            let (mut counts, mut in_flight) = ([0; 2], Vec::new());
            for _ in 0..5000 {
                let side = random.below(2);
                // The second part differs in states 300 and 310 alone.
                let part = if [300, 310].contains(&counts[side]) { side as u64 } else { 7 };
                sides[side].record(counts[side], vec![counts[side], part]);
                counts[side] += 1;
                sides[side].confirm(counts[side].saturating_sub(random.below(5) as u64));
                in_flight.push((1 - side, sides[side].status()));
                if in_flight.len() > 10 {
                    let (to, status) = in_flight.swap_remove(random.below(10));
                    if random.below(3) > 0 {
                        sides[to].receive(status);
                    }
                }
            }
            for (side, ledger) in (0..).zip(sides) {
                assert_eq!(
                    (ledger.differing, ledger.peers_parts),
                    (Some(300), Some(vec![300, 1 - side]))
                );
            }
        }
    }
}

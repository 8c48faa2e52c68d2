//! The same game in plain loops, with nothing of the engine but its ids.

use std::collections::BTreeMap;
use std::mem::take;

use frameweave::prelude::{Change, NodeId};

use super::game::{Fate, Observation, mix};

#[derive(Clone, Default)]
pub(super) struct Node {
    gold: Option<u64>,
    pub(super) level: Option<u8>,
    pub(super) is_mute: bool,
    pub(super) partner: Option<NodeId>,
    pub(super) is_paused: bool,
    x: f32,
}

type Mail = BTreeMap<NodeId, Vec<u64>>;

#[derive(Default)]
pub(super) struct World {
    /// Ids sort in slot order, with the cosmetic ones last.
    pub(super) nodes: BTreeMap<NodeId, Node>,
    for_next_step: Mail,
    for_next_frame: Mail,
}

#[derive(Default)]
pub(super) struct Reference {
    top: World,
    covered: Vec<World>,
    pub(super) seen: Vec<Observation>,
    pub(super) gold_changes: Vec<Change>,
    pub(super) despawns: Vec<Change>,
}

impl Reference {
    pub(super) fn top(&mut self) -> &mut World {
        &mut self.top
    }

    pub(super) fn node(&mut self, id: NodeId) -> &mut Node {
        self.top.nodes.get_mut(&id).unwrap()
    }

    pub(super) fn set_gold(&mut self, id: NodeId, gold: Option<u64>) {
        let old = std::mem::replace(&mut self.node(id).gold, gold);
        self.gold_changes.extend(old.map(|_| Change::Removed(id)));
        self.gold_changes.extend(gold.map(|_| Change::Added(id)));
    }

    pub(super) fn despawn(&mut self, id: NodeId) {
        self.set_gold(id, None);
        self.top.nodes.remove(&id);
        self.despawns.push(Change::Removed(id));
    }

    pub(super) fn post(&mut self, target: NodeId, note: u64) {
        self.top.for_next_step.entry(target).or_default().push(note);
        self.top.for_next_frame.entry(target).or_default().push(note);
    }

    pub(super) fn push(&mut self) {
        self.covered.push(take(&mut self.top));
    }

    pub(super) fn pop(&mut self) {
        Vec::from_iter(self.top.nodes.keys().copied()).into_iter().for_each(|id| self.despawn(id));
        self.top = self.covered.pop().unwrap();
    }

    pub(super) fn frame(&mut self, steps: u64) {
        let mail = take(&mut self.top.for_next_frame);
        (0..steps).for_each(|_| self.step());
        self.observe(&mail, |_| true);
    }

    fn step(&mut self) {
        let mail = take(&mut self.top.for_next_step);
        let ids = Vec::from_iter(self.top.nodes.keys().copied().filter(|id| !id.is_cosmetic()));
        for &id in &ids {
            let node = self.node(id).clone();
            let Some(partner) = node.partner.filter(|_| !node.is_paused) else { continue };
            let level = self.top.nodes.get(&partner).and_then(|it| it.level).map_or(999, u64::from);
            let sum = mail.get(&id).into_iter().flatten().fold(level, |sum, &note| mix(sum, note));
            self.node(id).gold = node.gold.map(|gold| mix(gold, sum));
            self.post(partner, mix(sum, id.number()));
        }
        let mut taxed = Vec::new();
        for id in ids {
            if let Node { gold: Some(gold), level, is_mute: false, x, .. } = self.node(id) {
                (*gold, *x) = (mix(*gold, id.number()), *x + 1.0);
                *level = level.map(|level| level.wrapping_add(*gold as u8));
                taxed.push((id, *gold));
            }
        }
        self.observe(&mail, |id| !id.is_cosmetic());
        for (id, gold) in taxed {
            match Fate::of(gold) {
                Fate::Dies => self.despawn(id),
                Fate::LosesGold => self.set_gold(id, None),
                Fate::GetsNewGold => self.set_gold(id, Some(7)),
                Fate::GetsANote => self.post(id, gold),
                Fate::None => {}
            }
        }
    }

    fn observe(&mut self, mail: &Mail, sees: fn(NodeId) -> bool) {
        let nodes = || self.top.nodes.iter().filter(|(id, _)| sees(**id));
        let joined =
            nodes().filter_map(|(&id, it)| Some((id, it.gold?, it.level?, it.is_mute, it.x)));
        let inboxes = nodes().filter_map(|(&id, _)| Some((id, mail.get(&id)?.clone())));
        let (joined, inboxes) = (joined.collect(), inboxes.collect());
        self.seen.push(Observation { nodes: nodes().count(), joined, inboxes });
    }
}

//! One node's way through an action.
//!
//! A frame in which a change begins or ends walks the action's tree. The walk notes the changes that
//! are still running, and when the next one ends. All other frames only apply those notes, and so never
//! touch the tree. Both ways do the same arithmetic, so the notes need not be saved.

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::action::{Action, FOREVER, Kind, Micros};
use super::change::{Origins, Running};
use crate::{Frame, NodeMut};

#[derive(Clone, Debug)]
pub(super) struct Playing {
    /// It is -1 before the start, so that what is due at 0 is still to come.
    played: Micros,
    /// A frame that reaches this time needs a walk.
    next_walk: Micros,
    first: Running,
    /// Boxed, since a bucket's time goes with the bytes that it reads.
    rest: Box<Rest>,
}

#[derive(Clone, Debug)]
struct Rest {
    /// The running changes after the first.
    others: SmallVec<[Running; 1]>,
    action: Action,
    origins: Origins,
}

impl Playing {
    pub(super) fn new(action: Action) -> Self {
        Self::resume(action, -1, Origins::default())
    }

    fn resume(action: Action, played: Micros, origins: Origins) -> Self {
        let rest = Box::new(Rest { others: SmallVec::new(), action, origins });
        Self { played: played.clamp(-1, FOREVER), next_walk: 0, first: Running::NONE, rest }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.played >= self.rest.action.length()
    }

    #[inline(always)]
    pub(super) fn advance(&mut self, node: &mut NodeMut, frame: &Frame) {
        // Rounded up, so that an action of n steps' length never needs one more.
        let delta = (frame.time().delta() * 1e6 + 0.9) as Micros;
        let (from, to) = (self.played, self.played.max(0) + delta);
        self.played = to;
        if to >= self.next_walk {
            return self.walk(from, node, frame);
        }
        self.first.apply(from, self.first.done_at(to), node);
        if self.first.has_others {
            self.rest.others.iter().for_each(|it| it.apply(from, it.done_at(to), node));
        }
    }

    #[cold]
    fn walk(&mut self, from: Micros, node: &mut NodeMut, frame: &Frame) {
        let Rest { others, action, origins } = &mut *self.rest;
        others.clear();
        let mut walk =
            Walk { from, to: self.played, next: Micros::MAX, first: None, others, origins };
        walk.play(action, 0, node, frame);
        let Walk { next, first, .. } = walk;
        others.iter_mut().for_each(|it| *it = it.starting_at(origins));
        self.first = first.map_or(Running::NONE, |it| it.starting_at(origins));
        (self.first.has_others, self.next_walk) = (!others.is_empty(), next);
    }
}

/// Plays the time after `from`, up to and including `to`.
struct Walk<'a> {
    from: Micros,
    to: Micros,
    next: Micros,
    first: Option<Running>,
    others: &'a mut SmallVec<[Running; 1]>,
    origins: &'a mut Origins,
}

impl Walk<'_> {
    /// `start` is no later than `to`.
    fn play(&mut self, action: &Action, mut start: Micros, node: &mut NodeMut, frame: &Frame) {
        let end = start + action.length();
        if self.from >= end {
            return;
        }
        match action.kind() {
            &Kind::Change { change, ease, .. } => {
                if self.from < start {
                    change.begin(self.origins, node, frame);
                }
                let running =
                    Running::new(change, ease, start, action.length()).starting_at(self.origins);
                let done = if self.to >= end { 1.0 } else { running.done_at(self.to) };
                running.apply(self.from, done, node);
                if self.to < end {
                    self.next = self.next.min(end);
                    match self.first {
                        None => self.first = Some(running),
                        Some(_) => self.others.push(running),
                    }
                }
            }
            Kind::Sequence(parts) => {
                for part in parts.iter() {
                    self.play(part, start, node, frame);
                    start += part.length();
                    if start > self.to {
                        break;
                    }
                }
            }
            Kind::Together(parts) => {
                parts.iter().for_each(|part| self.play(part, start, node, frame))
            }
            Kind::Repeat(round, _) => {
                let length = round.round_length();
                start += (self.from - start).max(0) / length * length;
                while start <= self.to && start < end {
                    self.play(round, start, node, frame);
                    start += length;
                }
                if start > self.to {
                    self.next = self.next.min(start);
                }
            }
        }
    }
}

impl Serialize for Playing {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.rest.action, self.played, &self.rest.origins).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Playing {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (action, played, origins) = Deserialize::deserialize(deserializer)?;
        Ok(Self::resume(action, played, origins))
    }
}

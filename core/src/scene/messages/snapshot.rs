//! The messages that wait for the next fixed step, in snapshots and in the step hash.

use std::any::TypeId;
use std::mem::MaybeUninit;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Log, MessageList, Messages, Rate};
use crate::id::NodeId;
use crate::scene::{IdOf, Moved, Saveable, StateHasher, ValueType, Values};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedMessages {
    pub(crate) targets: Vec<NodeId>,
    pub(crate) values: Values,
    /// How many of them the last step posted. The others came after it.
    pub(crate) of_last_step: usize,
}

impl Log {
    /// Those of some messages that are for simulated nodes.
    fn simulated<M: 'static>(&self, range: Range<usize>) -> impl Iterator<Item = (NodeId, &M)> {
        let MessageList { targets, values } = &self.messages;
        let all = targets[range.clone()].iter().copied().zip(&values.as_slice(&IdOf::new())[range]);
        all.filter(|(target, _)| !target.is_cosmetic())
    }

    fn of_last_step(&self) -> Range<usize> {
        self.deliveries[Rate::Step as usize].range.end.min(self.end_of_step)..self.end_of_step
    }

    fn skip_all_for(&mut self, rate: Rate) {
        let end = self.messages.targets.len();
        self.deliveries[rate as usize].range = end..end;
    }
}

impl Messages {
    /// The types that have ever been posted.
    pub(crate) fn types(&self) -> impl Iterator<Item = &'static ValueType> {
        self.logs.iter().map(|log| log.messages.values.value_type())
    }

    pub(crate) fn save<M: Saveable>(&self) -> Option<SavedMessages> {
        let log = self.log_of::<M>()?;
        let waiting = log.deliveries[Rate::Step as usize].range.end..log.messages.targets.len();
        let (targets, values): (Vec<_>, _) =
            log.simulated::<M>(waiting).map(|(target, it)| (target, it.clone())).unzip();
        let of_last_step = log.simulated::<M>(log.of_last_step()).count();
        (!targets.is_empty()).then(|| SavedMessages {
            targets,
            values: Values::new(values),
            of_last_step,
        })
    }

    /// Lets no message so far reach a fixed step.
    pub(crate) fn forget_for_steps(&mut self) {
        self.logs.iter_mut().for_each(|log| log.skip_all_for(Rate::Step));
    }

    /// Adds saved messages for the next step. The frames have had them, and get none so far.
    pub(crate) fn restore<M: Saveable>(&mut self, saved: &SavedMessages) {
        let list = self.list_for(const { &ValueType::of::<M>() });
        let first = list.targets.len();
        for (&target, message) in saved.targets.iter().zip(saved.values.as_slice::<M>()) {
            list.push(target, Moved::new(message.clone(), &mut MaybeUninit::uninit()));
        }
        let log = &mut self.logs[self.places[&TypeId::of::<M>()]];
        log.end_of_step = first + saved.of_last_step;
        log.skip_all_for(Rate::Frame);
    }

    /// Keeps what a step has posted from the frames, unless earlier messages still wait for them.
    pub(crate) fn hide_last_step_from_frames(&mut self) {
        for log in &mut self.logs {
            let [step, frame] = &log.deliveries;
            if frame.range.end >= step.range.end {
                log.skip_all_for(Rate::Frame);
            }
        }
    }

    pub(crate) fn hash_last_step<M: Saveable>(&self, hasher: &mut StateHasher) {
        if let Some(log) = self.log_of::<M>() {
            log.simulated::<M>(log.of_last_step()).for_each(|(_, it)| hasher.write_serialized(it));
        }
    }

    fn log_of<M: 'static>(&self) -> Option<&Log> {
        self.places.get(&TypeId::of::<M>()).map(|&place| &self.logs[place])
    }
}

//! Messages from parallel queries.

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::utils::Parallel;

/// A queue for each thread, in front of a `MessageWriter`.
#[derive(SystemParam)]
pub(super) struct Outbox<'w, 's, M: Message> {
    queues: Local<'s, Parallel<Vec<M>>>,
    writer: MessageWriter<'w, M>,
}

impl<M: Message> Outbox<'_, '_, M> {
    pub(super) fn post(&self, message: M) {
        self.queues.borrow_local_mut().push(message);
    }

    pub(super) fn send(&mut self) {
        for queue in self.queues.iter_mut() {
            self.writer.write_batch(queue.drain(..));
        }
    }
}

//! Sending an event to one node.

use super::{Commands, Scene};
use crate::id::NodeId;

impl Scene {
    /// Sends an event to the listeners on `node` alone, in the order in which they were added.
    ///
    /// It is delivered in sequence with the events of [`send`](Self::send), and is dropped if the
    /// node is gone or paused by then. Jobs that read [`Events`](crate::Events) do not get it.
    ///
    /// ```
    /// # use frameweave::prelude::*;
    /// # let mut app = App::new();
    /// struct Open;
    ///
    /// let doors = [(); 2].map(|()| app.scene_mut().spawn().id());
    /// for door in doors {
    ///     app.listen(door, move |_: &Event<Open>, commands: Commands| commands.despawn(door))?;
    /// }
    /// app.scene_mut().send_to(doors[0], Open);
    /// app.run_fixed_steps(1)?;
    /// assert_eq!(doors.map(|door| app.scene().contains(door)), [false, true]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn send_to<E: Send + Sync + 'static>(&mut self, node: NodeId, event: E) {
        self.app_state.events.push_to(node, event);
    }
}

impl Commands<'_> {
    /// Sends an event to the listeners on one node, as [`Scene::send_to`] does.
    pub fn send_to<E: Send + Sync + 'static>(&self, node: NodeId, event: E) {
        self.defer(move |scene| scene.send_to(node, event));
    }
}

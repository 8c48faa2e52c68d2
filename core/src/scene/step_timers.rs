//! The timers that count fixed steps. A task on the fixed clock waits as one of them.

use std::sync::Arc;

use super::step_tasks::StartedTask;
use super::{Scene, StateHasher};
use crate::id::NodeId;
use crate::schedule::Callback;
use crate::time::{ONE_STEP, Timers};

/// What happens when a timer that counts steps is due.
pub(crate) enum StepAction {
    Call(Callback),
    Deliver(Arc<dyn StartedTask>),
}

impl Default for Timers<StepAction> {
    fn default() -> Self {
        Self::counting_steps()
    }
}

impl Scene {
    /// Counts the step that begins, for the app's timers and this scene's.
    pub(crate) fn advance_step_timers(&mut self) {
        // A step seldom runs on a graph that lacks what a new timer needs. The next frame starts
        // the timer then.
        let can_start = self.can_start_listeners();
        for callbacks in [&mut self.app_state.callbacks, &mut self.callbacks] {
            if can_start {
                callbacks.step_timers.start_newcomers();
            }
            callbacks.step_timers.advance(ONE_STEP);
        }
    }

    /// When each timer and task on the fixed clock is due, less those on nodes that `skips` picks.
    /// It is 0 if there are none.
    ///
    /// Their serials are left out, since the skipped timers take serials too.
    pub(crate) fn hash_step_timers(&self, skips: impl Fn(NodeId) -> bool) -> u64 {
        let owners = [(false, &self.app_state.callbacks), (true, &self.callbacks)];
        StateHasher::digest_unordered(owners.into_iter().flat_map(|(is_scenes, callbacks)| {
            let states = callbacks.step_timers.states().map(|(_, state)| state);
            states.filter(|it| !it.node.is_some_and(&skips)).map(move |it| (is_scenes, it))
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::id::{AppTag, SceneId};
    use crate::time::Timer;

    fn scene_with(timers: impl FnOnce(NodeId) -> Vec<Timer>) -> Scene {
        let mut scene = Scene::new(SceneId::default(), AppTag::new());
        let node = scene.spawn().id();
        timers(node).into_iter().for_each(|timer| _ = scene.add_timer(timer, || {}).unwrap());
        scene
    }

    #[test]
    fn the_hash_follows_the_countdowns_and_not_the_skipped_timers() {
        let timer = Timer::every_steps(3);
        assert_eq!(scene_with(|_| vec![]).hash_step_timers(|_| false), 0);
        assert_eq!(scene_with(|node| vec![timer.on_node(node)]).hash_step_timers(|_| true), 0);

        let mut plain = scene_with(|_| vec![timer]);
        let hash = plain.hash_step_timers(|_| false);
        let with_another = scene_with(|node| vec![timer.on_node(node), timer]);
        assert_eq!(with_another.hash_step_timers(|_| true), hash);
        assert_ne!(with_another.hash_step_timers(|_| false), hash);
        assert_ne!(scene_with(|_| vec![timer.times(2)]).hash_step_timers(|_| false), hash);

        plain.begin_frame(true);
        assert_eq!(plain.hash_step_timers(|_| false), hash);
        plain.advance_step_timers();
        assert_ne!(plain.hash_step_timers(|_| false), hash);
    }
}

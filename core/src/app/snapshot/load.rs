//! Turning what a file holds into a state that a restore can trust.

use super::registry::{Registry, Table};
use super::state::{SavedAction, SavedApp, SavedCallbacks, SavedScene, State};
use crate::id::{NodeId, SceneId};
use crate::limits::{MAX_COUNT, MAX_SAVED_SCENES};
use crate::scene::{FileNodes, SavedNodes, Values, require};
use crate::time::SavedCountdown;

type Checked<T = ()> = Result<T, String>;

impl Registry {
    /// Decodes users' values, gives all names today's form, and checks every reference.
    pub(super) fn check(
        &self,
        State { scenes, mut app, time }: State<FileNodes>,
    ) -> Checked<State> {
        let ids = Vec::from_iter(scenes.iter().map(|(scene, _)| scene.id));
        let are_in_order = ids.is_sorted_by(|a, b| a < b) && ids.last() <= Some(&app.last_scene);
        require((1..=MAX_SAVED_SCENES).contains(&ids.len()), "it has no scenes, or too many")?;
        require(are_in_order && app.last_scene.0 < u32::MAX / 2, "its scenes' ids are impossible")?;
        require(app.kept_scenes <= ids.len(), "it keeps more scenes than it has")?;
        require(time.is_possible(), "its time is impossible")?;
        self.check_app(&mut app, &ids)?;
        let scenes = scenes.into_iter().map(|(scene, nodes)| self.check_scene(scene, nodes));
        Ok(State { scenes: scenes.collect::<Checked<_>>()?, app, time })
    }

    fn check_app(&self, app: &mut SavedApp, scenes: &[SceneId]) -> Checked {
        self.check_callbacks(&mut app.callbacks, |_| false)?;
        for resource in &mut app.resources {
            self.resolve(&self.resources, &mut resource.name, &mut resource.value, Some(1))?;
            let has_owner = resource.owner.is_none_or(|owner| scenes.binary_search(&owner).is_ok());
            require(has_owner, "a resource belongs to no scene")?;
        }
        for (name, values, _) in &mut app.events {
            self.resolve(&self.events, name, values, None)?;
        }
        for (name, value, _) in &mut app.sent {
            self.resolve(&self.events, name, value, Some(1))?;
        }
        Ok(())
    }

    fn check_scene(
        &self,
        mut scene: SavedScene,
        nodes: FileNodes,
    ) -> Checked<(SavedScene, SavedNodes)> {
        let nodes = nodes.check(&|name, values| {
            Ok(self.behaviours.resolve(name, values, &self.migrations)?.ops.clone())
        })?;
        self.check_callbacks(&mut scene.callbacks, |it| {
            it.scene == scene.id && nodes.contains(it)
        })?;
        for (name, saved) in &mut scene.messages {
            self.resolve(&self.messages, name, &mut saved.values, Some(saved.targets.len()))?;
            require(saved.of_last_step <= saved.targets.len(), "its messages are miscounted")?;
        }
        Ok((scene, nodes))
    }

    fn check_callbacks(
        &self,
        saved: &mut SavedCallbacks,
        has_node: impl Fn(NodeId) -> bool,
    ) -> Checked {
        let SavedCallbacks { last_timer, timers, last_listener, listeners } = saved;
        let are_in_order = timers.is_sorted_by(|a, b| a.0.serial < b.0.serial)
            && listeners.is_sorted_by(|a, b| a.0 < b.0);
        let are_in_range = SavedCountdown::is_serial(*last_timer) && *last_listener < MAX_COUNT;
        require(are_in_order && are_in_range, "its timers' or listeners' serials are impossible")?;
        for (timer, action) in timers {
            let is_possible = timer.is_possible() && timer.serial <= *last_timer;
            require(is_possible && timer.node.is_none_or(&has_node), "a timer is impossible")?;
            match action {
                SavedAction::Call(name) => _ = self.timers.resolve(name, None, &[])?,
                SavedAction::Task(name, value) => {
                    self.resolve(&self.tasks, name, value, Some(1))?
                }
            }
        }
        for (serial, priority, name) in listeners {
            let is_possible = serial <= last_listener && priority.node().is_none_or(&has_node);
            require(is_possible, "a listener is impossible")?;
            self.listeners.resolve(name, None, &[])?;
        }
        Ok(())
    }

    fn resolve<Ops>(
        &self,
        table: &Table<Ops>,
        name: &mut String,
        values: &mut Values,
        count: Option<usize>,
    ) -> Checked {
        *name = table.resolve(name, Some(values), &self.migrations)?.name.clone();
        match count {
            Some(count) if count != values.len() => Err(format!(
                "it has {} of the {} {name:?} in place of {count}",
                values.len(),
                table.kind
            )),
            _ => Ok(()),
        }
    }
}

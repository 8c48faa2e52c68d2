//! Making the stack of scenes what a snapshot has.

use std::mem;

use frameweave_jobs::contain_panic;

use super::registry::Registry;
use super::state::{SavedScene, State};
use crate::draw::Visits;
use crate::error::Result;
use crate::id::SceneId;
use crate::scene::{Scene, Stack};
use crate::schedule::{ActiveScene, Resources, Write};

/// A stack that is ready to take the place of the app's. Making it changes nothing in the app.
pub(super) struct NewStack {
    /// How many of the app's scenes stay, from the bottom.
    kept: usize,
    built: Vec<Scene>,
}

impl SavedScene {
    /// The first scene is the program's own, and a named one is as good as any of that name.
    fn can_go_in(&self, scene: &Scene) -> bool {
        let is_alike = self.name.is_some() || self.id == SceneId::default();
        (self.id, &self.name) == (scene.id(), &scene.name)
            && (is_alike || self.serial == Some(scene.serial))
    }

    fn build(&self, top: &Scene, registry: &Registry) -> Result<Scene, String> {
        let name = self.name.as_deref().ok_or_else(|| {
            format!(
                "scene {} has ended, and without `Scene::set_name` it cannot be built again",
                self.id.0
            )
        })?;
        let build = registry.builder_of(name).ok_or_else(|| {
            format!("it has the scene {name:?}, which this program has not registered")
        })?;
        let mut scene = Scene::for_stack(self.id, top.app(), self.is_transparent);
        let outcome = contain_panic(|| build(&mut scene).map_err(|cause| cause.to_string()));
        outcome
            .flatten()
            .map_err(|cause| format!("building the scene {name:?} failed: {cause}"))?;
        scene.set_name(name);
        Ok(scene)
    }
}

impl NewStack {
    pub(super) fn of(
        state: &State,
        stack: &Stack,
        top: &Scene,
        registry: &Registry,
    ) -> Result<Self, String> {
        let scenes = || stack.covered.iter().chain([top]);
        let kept =
            scenes().zip(&state.scenes).take_while(|(it, (saved, _))| saved.can_go_in(it)).count();
        let built = state.scenes[kept..].iter().map(|(saved, _)| saved.build(top, registry));
        let built = built.collect::<Result<Vec<_>, _>>()?;
        let all = scenes().take(kept).chain(&built).zip(&state.scenes);
        if all.into_iter().any(|(scene, (_, nodes))| !scene.has_room_for(nodes)) {
            return Err("its nodes do not fit beside the scene's cosmetic ones".into());
        }
        Ok(Self { kept, built })
    }

    /// Switches scenes, with their hooks. Returns the first panic of a hook.
    pub(super) fn install(self, from: &Resources) -> Result<()> {
        let (mut stack, mut top) = (Write::<Stack>::from(from)?, Write::<Scene>::from(from)?);
        let kept = stack.covered.iter().chain([&*top]).take(self.kept).map(Scene::id);
        Write::<Visits>::from(from)?.keep_only(&Vec::from_iter(kept));
        if self.kept == stack.depth() && self.built.is_empty() {
            return Ok(());
        }
        let exited = top.exit();
        let (app_state, feeds, app) =
            (mem::take(&mut top.app_state), top.feeds.of_the_app(), top.app());
        let Stack { covered, ended, .. } = &mut *stack;
        covered.push(mem::replace(&mut *top, Scene::new(SceneId::default(), app)));
        for scene in covered.drain(self.kept..).rev() {
            scene.report_end();
            ended.push(scene.id());
        }
        covered.extend(self.built);
        covered[self.kept..].iter_mut().for_each(|scene| scene.adopt_feeds(&feeds));
        *top = covered.pop().expect("a snapshot has a scene");
        top.take_over(app_state);
        top.adopt_feeds(&feeds);
        top.in_frame = false;
        Write::<ActiveScene>::from(from)?.0 = top.id();
        exited.and(top.enter())
    }
}

//! The scenes that the top one covers.

use std::fmt;

use frameweave_render::Color;

use super::Scene;
use crate::error::Result;
use crate::id::{AppTag, SceneId};
use crate::schedule::{ActiveScene, Needs, Param, Read, Source};

/// The resource that holds the stack of scenes, all but the top one, which is the [`Scene`]
/// resource.
#[derive(Default)]
pub(crate) struct Stack {
    /// Bottom first.
    pub(crate) covered: Vec<Scene>,
    pub(crate) last_id: SceneId,
    /// The scenes that have ended. Their jobs and resources go at the start of the next frame.
    pub(crate) ended: Vec<SceneId>,
}

impl Scene {
    /// An empty scene. A transparent one has no background.
    pub(crate) fn for_stack(id: SceneId, app: AppTag, is_transparent: bool) -> Self {
        let mut scene = Self::new(id, app);
        scene.is_transparent = is_transparent;
        if is_transparent {
            scene.camera_mut().background = Color::TRANSPARENT;
        }
        scene
    }
}

impl Stack {
    /// The number of scenes, counting the top one.
    pub(crate) fn depth(&self) -> usize {
        self.covered.len() + 1
    }
}

/// The stack of scenes as of the last switch, for a job of the app that keeps something for each.
/// It overlaps all but the switch.
pub struct Scenes<'a> {
    top: SceneId,
    stack: Read<'a, Stack>,
}

impl Scenes<'_> {
    /// The scene that is running.
    pub fn top(&self) -> SceneId {
        self.top
    }

    /// Whether a scene is on top or covered, and so has not ended.
    pub fn contains(&self, scene: SceneId) -> bool {
        scene == self.top || self.stack.covered.binary_search_by_key(&scene, Scene::id).is_ok()
    }
}

impl Param for Scenes<'_> {
    type State = ();
    type Item<'a> = Scenes<'a>;

    fn declare(needs: &mut Needs) {
        needs.read::<Stack>();
        needs.read::<ActiveScene>();
    }

    fn fetch<'a>((): &(), source: Source<'a>) -> Result<Scenes<'a>> {
        let top = Read::<ActiveScene>::from(source.resources)?.0;
        Ok(Scenes { top, stack: Read::from(source.resources)? })
    }
}

impl fmt::Debug for Scenes<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.stack.covered.iter().map(Scene::id)).entry(&self.top).finish()
    }
}

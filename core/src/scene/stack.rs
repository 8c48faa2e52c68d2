//! The scenes that the top one covers.

use frameweave_render::Color;

use super::Scene;
use crate::id::{AppTag, SceneId};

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

//! Counts sprites where they are drawn, so that a frame that skips its work cannot pass for fast.

use std::mem::take;
use std::sync::{Arc, Mutex, MutexGuard};

use bevy::core_pipeline::core_2d::{AlphaMask2d, Opaque2d, Transparent2d};
use bevy::ecs::system::lifetimeless::SRes;
use bevy::ecs::system::{ReadOnlySystemParam, SystemParamItem};
use bevy::prelude::*;
use bevy::render::render_phase::{
    DrawFunctions, PhaseItem, RenderCommand, RenderCommandResult, RenderCommandState,
    SetItemPipeline, TrackedRenderPass,
};
use bevy::render::{Render, RenderApp, RenderSystems};
use bevy::sprite_render::{
    DrawMesh2d, DrawSprite, MATERIAL_2D_BIND_GROUP_INDEX, SetMaterial2dBindGroup,
    SetMesh2dBindGroup, SetMesh2dViewBindGroup, TilemapChunkMaterial,
};

/// Bevy's own name for this is private.
type DrawMaterial<M> = (
    SetItemPipeline,
    SetMesh2dViewBindGroup<0>,
    SetMesh2dBindGroup<1>,
    SetMaterial2dBindGroup<M, MATERIAL_2D_BIND_GROUP_INDEX>,
    DrawMesh2d,
);

#[derive(Resource, Clone, Default)]
pub(crate) struct Drawn(Arc<Mutex<Counts>>);

/// Sprites and draw calls.
#[derive(Default)]
struct Counts {
    this_frame: (usize, usize),
    last_frame: (usize, usize),
}

impl Drawn {
    pub(crate) fn watch(app: &mut App) -> Self {
        let (drawn, render) = (Self::default(), app.sub_app_mut(RenderApp));
        render.insert_resource(drawn.clone());
        render.add_systems(Render, end_frame.in_set(RenderSystems::Cleanup));
        count_after::<Transparent2d, DrawSprite>(render.world_mut());
        count_after::<Transparent2d, DrawMaterial<SpriteMaterial>>(render.world_mut());
        count_after::<AlphaMask2d, DrawMaterial<SpriteMaterial>>(render.world_mut());
        count_after::<Opaque2d, DrawMaterial<TilemapChunkMaterial>>(render.world_mut());
        drawn
    }

    /// The sprites and draw calls of the last frame that was submitted.
    pub(crate) fn last_frame(&self) -> (usize, usize) {
        self.counts().last_frame
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().expect("counting does not panic")
    }
}

fn end_frame(drawn: Res<Drawn>) {
    let counts = &mut *drawn.counts();
    counts.last_frame = take(&mut counts.this_frame);
}

/// Adds a last step to the draw function `C`, which a skipped or failed draw does not reach.
fn count_after<P: PhaseItem, C>(world: &mut World)
where
    C: RenderCommand<P, Param: ReadOnlySystemParam> + Send + Sync + 'static,
{
    let counting = RenderCommandState::<P, (C, Count)>::new(world);
    world.resource::<DrawFunctions<P>>().write().add_with::<C, _>(counting);
}

struct Count;

impl<P: PhaseItem> RenderCommand<P> for Count {
    type Param = SRes<Drawn>;
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        batch: &P,
        _view: (),
        _entity: Option<()>,
        drawn: SystemParamItem<'w, '_, Self::Param>,
        _pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let (sprites, draw_calls) = &mut drawn.counts().this_frame;
        *sprites += batch.batch_range().len();
        *draw_calls += 1;
        RenderCommandResult::Success
    }
}

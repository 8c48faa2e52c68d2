//! The passes over a whole picture: effects, and copies.

use super::canvas::{Canvas, Sheet};
use super::painter::Painter;
use super::pipeline::{Attachments, DrawKind, PipelineKey};
use super::scratch::ScratchKey;
use crate::Effect;
use crate::gpu::upload::bindings::FLOAT;

impl Painter {
    /// Runs the effects of one place in the frame.
    pub(super) fn run_effects(&mut self, canvas: &mut Canvas<'_>, after_camera: Option<i32>) {
        for turn in 0.. {
            let due = self.effects.enabled().filter(|it| it.after_camera == after_camera).nth(turn);
            let Some(&effect) = due else { break };
            self.run_effect(canvas, &effect);
        }
    }

    /// Disabled effects get their pipelines too, so that switching one on shows at once.
    pub(super) fn prepare_effects(&mut self) {
        for (_, effect) in self.effects.iter() {
            let key = self.key_of(effect);
            self.pipelines.prepare(key);
        }
    }

    fn key_of(&self, effect: &Effect) -> PipelineKey {
        let format = effect.target.map_or(self.picture_format(), |_| FLOAT);
        let attachments = Attachments { format, samples: 1, has_depth: false };
        PipelineKey::plain(DrawKind::Effect, attachments)
            .shaded(self.materials.known(effect.material))
    }

    /// An effect whose source or pipeline is not there yet is left out.
    fn run_effect(&mut self, canvas: &mut Canvas<'_>, effect: &Effect) -> Option<()> {
        let (key, size, bindings) =
            (self.key_of(effect), canvas.whole.max, &mut self.textures.bindings);
        let drawn = match effect.target {
            Some(target) => bindings.target(target, size).into(),
            None => {
                let first =
                    ScratchKey { size, format: canvas.sheet.format, samples: 1, is_second: false };
                let is_second =
                    self.scratch.get(first, &self.gpu, bindings).view == canvas.sheet.view;
                self.scratch.get(ScratchKey { is_second, ..first }, &self.gpu, bindings)
            }
        };
        let source = match effect.source {
            Some(texture) => bindings.get(texture)?.group.clone(),
            None => canvas.sheet.group.clone()?,
        };
        let material = self.materials.group(key.shader, &self.gpu, &self.layouts, bindings);
        let pipeline = self.pipelines.get(key)?;
        draw_over(canvas.pass_over(&drawn), pipeline, &source, material);
        if effect.target.is_none() {
            canvas.sheet = drawn;
        }
        Some(())
    }

    /// Copies the picture so far to a sheet of its size.
    pub(super) fn copy(&mut self, canvas: &mut Canvas<'_>, to: &Sheet) {
        let pipeline =
            self.pipelines.wait_for(PipelineKey::plain(DrawKind::Copy, to.attachments(false)));
        let source = canvas.sheet.group.clone().expect("a picture that is copied is one of ours");
        draw_over(canvas.pass_over(to), pipeline, &source, None);
    }
}

fn draw_over(
    mut pass: wgpu::RenderPass<'_>,
    pipeline: &wgpu::RenderPipeline,
    source: &wgpu::BindGroup,
    material: Option<&wgpu::BindGroup>,
) {
    pass.set_pipeline(pipeline);
    pass.set_bind_group(2, source, &[]);
    material.into_iter().for_each(|material| pass.set_bind_group(3, material, &[]));
    pass.draw(0..4, 0..1);
}

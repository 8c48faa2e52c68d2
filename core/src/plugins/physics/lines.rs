//! Rapier's picture of its world, as debug lines.

use rapier2d::prelude::{
    DebugColor, DebugRenderBackend, DebugRenderObject, DebugRenderPipeline, Vector,
};

use super::{Physics, from_rapier};
use crate::{Color, DebugLines, Job, Read, Scenes};

pub(super) fn job() -> Job {
    let mut pipeline = DebugRenderPipeline::default();
    let draw = move |physics: Read<Physics>, scenes: Scenes, lines: Read<DebugLines>| {
        if physics.top.scene == Some(scenes.top()) {
            let metre = physics.world().integration_parameters.length_unit;
            pipeline.style.rigid_body_axes_length = 0.1 * metre;
            physics.world().debug_render(&mut pipeline, &mut Lines(&lines));
        }
    };
    Job::new("physics lines", draw).run_always()
}

struct Lines<'a>(&'a DebugLines);

impl DebugRenderBackend for Lines<'_> {
    /// Rapier's colours are in degrees of hue, saturation and lightness.
    fn draw_line(&mut self, _: DebugRenderObject<'_>, from: Vector, to: Vector, color: DebugColor) {
        let [degrees, saturation, lightness, _] = color;
        let color = Color::hsv(degrees / 360.0, 0.6 * saturation, 0.5 + lightness);
        self.0.add(from_rapier(from).extend(0.0), from_rapier(to).extend(0.0), color);
    }
}

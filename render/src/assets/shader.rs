//! Joins a material's text with the engine's into one WGSL module, and checks that it compiles.

/// The line in the user's text, if the fault has one, and what is wrong.
type Fault = (Option<u32>, String);

/// Nothing is compiled without the `gpu` feature.
#[cfg(not(feature = "gpu"))]
pub(super) fn check(_: &str) -> Result<(), Fault> {
    Ok(())
}

#[cfg(feature = "gpu")]
pub(crate) use with_gpu::*;

#[cfg(feature = "gpu")]
mod with_gpu {
    use std::error::Error;
    use std::fmt::Write;

    use wgpu::naga::valid::{Capabilities, ValidationFlags, Validator};
    use wgpu::naga::{Span, front};

    use super::Fault;
    use crate::TextureId;

    pub(crate) const PLAIN: &str = "fn shade(in: Surface) -> vec4<f32> { return in.color; }";

    const ENGINE: &str = concat!(
        include_str!("shaders/bindings.wgsl"),
        include_str!("shaders/texture.wgsl"),
        include_str!("shaders/material.wgsl"),
        include_str!("shaders/sprite.wgsl"),
        include_str!("shaders/mesh.wgsl"),
        include_str!("shaders/plain.wgsl"),
        include_str!("shaders/effect.wgsl"),
    );

    /// The module for a draw that binds so many `images`. The user's text comes first, so that its
    /// lines keep their numbers. GL lets a texture have only one sampler, so that is chosen here.
    pub(crate) fn module(material: &str, images: usize, repeats: bool) -> String {
        let sampler = 1 + u32::from(repeats);
        let mut text = format!(
            "{material}\n{ENGINE}@group(2) @binding({sampler}) var image_sampler: sampler;\n"
        );
        for image in 0..images {
            _ = writeln!(
                text,
                "@group(2) @binding({}) var image_{image}: texture_2d<f32>;",
                3 + image
            );
        }
        for (head, call) in [
            ("image_size(level: i32) -> vec2<u32>", "textureDimensions(#, level)"),
            ("image_load(at: vec2<u32>, level: i32) -> vec4<f32>", "textureLoad(#, at, level)"),
            (
                "image_sample(uv: vec2<f32>) -> vec4<f32>",
                "textureSampleLevel(#, image_sampler, uv, 0.0)",
            ),
        ] {
            let call = |image| call.replace('#', &format!("image_{image}"));
            _ = writeln!(text, "fn {head} {{");
            for image in 1..images {
                _ = writeln!(text, "    if image_place == {image}u {{ return {}; }}", call(image));
            }
            _ = writeln!(text, "    return {};\n}}", call(0));
        }
        text
    }

    pub(in crate::assets) fn check(material: &str) -> Result<(), Fault> {
        let text = module(material, TextureId::PER_DRAW, false);
        let line_of = |span: Span| {
            let start = span.to_range()?.start;
            Some(1 + material.get(..start)?.matches('\n').count() as u32)
        };
        let module = front::wgsl::parse_str(&text).map_err(|error| {
            let line = error.labels().find_map(|(span, _)| line_of(span));
            // A fault in the engine's text comes of a function that is missing, or left open.
            let hint = line.map_or(
                "; the text must define `fn shade(in: Surface) -> vec4<f32>`, whole",
                |_| "",
            );
            (line, format!("{}{hint}", error.message()))
        })?;

        let globals = &module.global_variables;
        let bound = globals
            .iter()
            .filter(|(_, it)| it.binding.is_some())
            .map(|(it, _)| globals.get_span(it));
        let overrides = module.overrides.iter().map(|(it, _)| module.overrides.get_span(it));
        if let Some(line) = bound.chain(overrides).find_map(line_of) {
            return Err((
                Some(line),
                "a material declares no bindings or overrides; use `uniforms`".into(),
            ));
        }
        let validated =
            Validator::new(ValidationFlags::all(), Capabilities::default()).validate(&module);
        validated.map(drop).map_err(|error| {
            let causes =
                std::iter::successors(Some(error.as_inner() as &dyn Error), |&it| it.source());
            let line = error.spans().filter_map(|&(span, _)| line_of(span)).last();
            let hint = line.map_or("; it must be `fn shade(in: Surface) -> vec4<f32>`", |_| "");
            (line, causes.map(ToString::to_string).collect::<Vec<_>>().join(": ") + hint)
        })
    }
}

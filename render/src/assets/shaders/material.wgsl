// What a material's `shade` is given, and what it can call. All its colours are linear, with
// straight alpha.

struct Surface {
    // What would be drawn without the material.
    color: vec4<f32>,
    // From (0, 0) at the top left of a sprite, glyph or picture to (1, 1), or a mesh's coordinates.
    uv: vec2<f32>,
    pixel: vec2<f32>,
    world: vec3<f32>,
    normal: vec3<f32>,
    numbers: vec4<f32>,
}

@group(3) @binding(0) var<uniform> uniforms: array<vec4<f32>, 8>;
// A bit in x for each extra texture that is a target.
@group(3) @binding(1) var<uniform> extra_flags: vec4<u32>;
@group(3) @binding(2) var extra_sampler: sampler;
@group(3) @binding(3) var extra_0: texture_2d<f32>;
@group(3) @binding(4) var extra_1: texture_2d<f32>;
@group(3) @binding(5) var extra_2: texture_2d<f32>;
@group(3) @binding(6) var extra_3: texture_2d<f32>;

fn own_texture(uv: vec2<f32>) -> vec4<f32> {
    if IS_MESH {
        return unpremultiply(mesh_texel(uv));
    }
    return unpremultiply(sprite_texel(uv));
}

fn own_size() -> vec2<f32> {
    return image_region.zw;
}

// An image repeats, and a target's edge continues outwards.
fn extra_texture(index: u32, uv: vec2<f32>) -> vec4<f32> {
    var size = textureDimensions(extra_0);
    if index == 1u { size = textureDimensions(extra_1); }
    if index == 2u { size = textureDimensions(extra_2); }
    if index == 3u { size = textureDimensions(extra_3); }
    let is_target = ((extra_flags.x >> index) & 1u) == 1u;
    let margin = 0.5 / vec2<f32>(size);
    let at = select(uv, clamp(uv, margin, 1.0 - margin), is_target);
    let dx = dpdx(uv);
    let dy = dpdy(uv);
    var color = vec4(0.0);
    if index == 0u { color = textureSampleGrad(extra_0, extra_sampler, at, dx, dy); }
    if index == 1u { color = textureSampleGrad(extra_1, extra_sampler, at, dx, dy); }
    if index == 2u { color = textureSampleGrad(extra_2, extra_sampler, at, dx, dy); }
    if index == 3u { color = textureSampleGrad(extra_3, extra_sampler, at, dx, dy); }
    return select(color, unpremultiply(color), is_target);
}

// Takes and returns a premultiplied colour.
fn apply_material(given: Surface) -> vec4<f32> {
    if !HAS_MATERIAL {
        return cut_out(given.color);
    }
    var surface = given;
    surface.color = unpremultiply(given.color);
    let shaded = shade(surface);
    return cut_out(premultiply(vec4(max(shaded.rgb, vec3(0.0)), saturate(shaded.a))));
}

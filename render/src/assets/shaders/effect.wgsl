// Passes over a whole picture: an effect, or a plain copy.

struct EffectVaryings {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn effect_vertex(@builtin(vertex_index) index: u32) -> EffectVaryings {
    let corner = square_corner(index);
    return EffectVaryings(vec4(corner * 2.0 - 1.0, 0.0, 1.0), vec2(corner.x, 1.0 - corner.y));
}

@fragment
fn effect_fragment(in: EffectVaryings) -> @location(0) vec4<f32> {
    image_region = vec4(0.0, 0.0, vec2<f32>(image_size(0)));
    return apply_material(Surface(sprite_texel(in.uv), in.uv, in.position.xy, vec3(0.0), vec3(0.0, 0.0, 1.0), vec4(0.0)));
}

@fragment
fn copy_fragment(in: EffectVaryings) -> @location(0) vec4<f32> {
    return image_load(vec2<u32>(in.position.xy), 0);
}

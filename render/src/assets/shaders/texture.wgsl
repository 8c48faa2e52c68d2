// Texture sampling. Images have straight alpha and targets do not. These functions return the
// premultiplied colour that blending needs.

fn premultiply(color: vec4<f32>) -> vec4<f32> {
    if OPAQUE {
        return vec4(color.rgb, 1.0);
    }
    return vec4(color.rgb * color.a, color.a);
}

fn unpremultiply(color: vec4<f32>) -> vec4<f32> {
    return select(vec4(0.0), vec4(color.rgb / color.a, color.a), color.a > 0.0);
}

fn image_is_premultiplied() -> bool {
    return ((image_flags.x >> image_place) & 1u) == 1u;
}

fn image_has_mipmaps() -> bool {
    return ((image_flags.y >> image_place) & 1u) == 1u;
}

fn premultiply_texel(color: vec4<f32>) -> vec4<f32> {
    return select(premultiply(color), color, image_is_premultiplied() && !OPAQUE);
}

// Loads the texel that contains `point`, which is measured in texels of that level.
fn load_texel(point: vec2<f32>, level: i32) -> vec4<f32> {
    let size = vec2<f32>(image_size(level));
    let centre = floor(point) + 0.5;
    let inside = select(centre, fract(centre / size) * size, IS_MESH);
    return premultiply_texel(image_load(vec2<u32>(clamp(inside, vec2(0.0), size - 0.5)), level));
}

fn mix_four_texels(point: vec2<f32>, level: i32) -> vec4<f32> {
    let first = floor(point - 0.5);
    let weight = point - 0.5 - first;
    let upper = mix(load_texel(first, level), load_texel(first + vec2(1.0, 0.0), level), weight.x);
    let lower = mix(load_texel(first + vec2(0.0, 1.0), level), load_texel(first + 1.0, level), weight.x);
    return mix(upper, lower, weight.y);
}

// Corrects a sampler's result. A sampler mixes straight colours, so the colour of invisible texels
// would show as a fringe. Where the result is partly transparent, the four texels are loaded and
// mixed again, premultiplied.
fn without_fringe(sampled: vec4<f32>, point: vec2<f32>) -> vec4<f32> {
    if OPAQUE || sampled.a == 0.0 || sampled.a > 0.9999 || image_is_premultiplied() {
        return premultiply_texel(sampled);
    }
    return mix_four_texels(point, 0);
}

fn cut_out(color: vec4<f32>) -> vec4<f32> {
    if !CUTOUT {
        return color;
    }
    if color.a < 0.5 {
        discard;
    }
    return color / color.a;
}

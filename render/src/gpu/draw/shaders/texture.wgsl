// Texture sampling. Textures have straight alpha, and these functions return the premultiplied
// colour that blending needs.

fn premultiply(color: vec4<f32>) -> vec4<f32> {
    if OPAQUE {
        return vec4(color.rgb, 1.0);
    }
    return vec4(color.rgb * color.a, color.a);
}

// Loads the texel that contains `point`, which is measured in texels.
fn texel(point: vec2<f32>, repeats: bool) -> vec4<f32> {
    let size = vec2<f32>(textureDimensions(image));
    let centre = floor(point) + 0.5;
    let inside = select(centre, fract(centre / size) * size, repeats);
    return premultiply(textureLoad(image, vec2<u32>(clamp(inside, vec2(0.0), size - 0.5)), 0));
}

fn nearest(uv: vec2<f32>, repeats: bool) -> vec4<f32> {
    return texel(uv * vec2<f32>(textureDimensions(image)), repeats);
}

// Corrects a sampler's result. A sampler mixes straight colours, so the colour of invisible texels
// would show as a fringe. Where the result is partly transparent, the four texels are loaded and
// mixed again, premultiplied.
fn without_fringe(sampled: vec4<f32>, uv: vec2<f32>, repeats: bool) -> vec4<f32> {
    if OPAQUE || sampled.a == 0.0 || sampled.a > 0.9999 {
        return premultiply(sampled);
    }
    let point = uv * vec2<f32>(textureDimensions(image)) - 0.5;
    let first = floor(point);
    let weight = point - first;
    let upper = mix(texel(first, repeats), texel(first + vec2(1.0, 0.0), repeats), weight.x);
    let lower = mix(texel(first + vec2(0.0, 1.0), repeats), texel(first + 1.0, repeats), weight.x);
    return mix(upper, lower, weight.y);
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

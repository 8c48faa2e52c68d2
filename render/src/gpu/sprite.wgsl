// One instance is one sprite: a strip of four corners, fetched by slot.

// Scalars, since a vec3 would be padded to 16 bytes.
struct Quad {
    xx: f32, xy: f32, xz: f32,
    yx: f32, yy: f32, yz: f32,
    ox: f32, oy: f32, oz: f32,
}

@group(0) @binding(0) var<uniform> view_projection: mat4x4<f32>;
@group(0) @binding(1) var<storage, read> quads: array<Quad>;
// Pairs of u16: red and green, blue and alpha, left and top, width and height.
@group(0) @binding(2) var<storage, read> looks: array<vec4<u32>>;
// Premultiplied.
@group(1) @binding(0) var image: texture_2d<f32>;
@group(1) @binding(1) var filtering: sampler;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    @location(2) @interpolate(flat, either) bounds: vec4<f32>,
}

fn halves(pair: u32) -> vec2<f32> {
    return vec2(f32(pair & 0xffffu), f32(pair >> 16u));
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) slot: u32) -> Corner {
    let quad = quads[slot];
    let look = looks[slot];
    let u = f32(corner & 1u);
    let v = f32(corner >> 1u);
    let world = vec3(quad.ox, quad.oy, quad.oz)
        + u * vec3(quad.xx, quad.xy, quad.xz)
        + v * vec3(quad.yx, quad.yy, quad.yz);

    let size = vec2<f32>(textureDimensions(image));
    let whole = (look.w & 0xffffu) == 0u;
    let start = select(halves(look.z), vec2(0.0), whole);
    let extent = select(halves(look.w), size, whole);
    let color = vec4(halves(look.x), halves(look.y)) / 65535.0;
    return Corner(
        view_projection * vec4(world, 1.0),
        (start + vec2(u, 1.0 - v) * extent) / size,
        vec4(color.rgb * color.a, color.a),
        // The outermost texel centres, so that filtering never reads an atlas's next picture.
        vec4((start + 0.5) / size, (start + extent - 0.5) / size),
    );
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    let uv = min(max(corner.uv, corner.bounds.xy), corner.bounds.zw);
    return corner.color * textureSample(image, filtering, uv);
}

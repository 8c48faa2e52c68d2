@group(0) @binding(0) var<uniform> projection: mat4x4<f32>;
// Each sprite's two edges and its centre, as scalars, since a vec3 would be padded.
@group(0) @binding(1) var<storage, read> quads: array<array<f32, 9>>;
@group(1) @binding(0) var image: texture_2d<f32>;

struct Corner {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
}

@vertex
fn vertex(@builtin(vertex_index) corner: u32, @location(0) node: u32) -> Corner {
    let quad = quads[node];
    let uv = vec2(f32(corner & 1u), f32(corner >> 1u));
    let world = vec3(quad[6], quad[7], quad[8])
        + (uv.x - 0.5) * vec3(quad[0], quad[1], quad[2])
        - (uv.y - 0.5) * vec3(quad[3], quad[4], quad[5]);
    return Corner(projection * vec4(world, 1.0), uv);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4<f32> {
    return textureLoad(image, vec2<u32>(corner.uv * vec2<f32>(textureDimensions(image))), 0);
}

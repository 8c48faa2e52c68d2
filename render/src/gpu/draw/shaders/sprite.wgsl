// One instance is one sprite: a strip of four corners, fetched by slot.

struct SpritePoint {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    @location(2) @interpolate(flat, either) bounds: vec4<f32>,
}

@vertex
fn sprite_vertex(@builtin(vertex_index) index: u32, @location(0) slot: u32) -> SpritePoint {
    let quad = quads[slot % SEGMENT_SLOTS];
    let look = looks[slot % SEGMENT_SLOTS];
    let corner = square_corner(index);
    let world = vector(quad.origin) + corner.x * vector(quad.x) + corner.y * vector(quad.y);

    let size = vec2<f32>(textureDimensions(image));
    let whole = (look.w & 0xffffu) == 0u;
    let start = select(halves(look.z), vec2(0.0), whole);
    let extent = select(halves(look.w), size, whole);
    return SpritePoint(
        view.view_projection * vec4(world, 1.0),
        (start + vec2(corner.x, 1.0 - corner.y) * extent) / size,
        premultiply(color_of(look)),
        // The outermost texel centres, so that filtering never reads an atlas's next picture.
        vec4((start + 0.5) / size, (start + extent - 0.5) / size),
    );
}

@fragment
fn sprite_fragment(point: SpritePoint) -> @location(0) vec4<f32> {
    var uv = point.uv;
    if NEAREST {
        // Half a pixel off the grid, every pixel lies between two texels. Leaning right and down,
        // as the rasteriser's fill rule does, still shows each texel once.
        uv += (dpdx(uv) + dpdy(uv)) / 64.0;
    }
    uv = min(max(uv, point.bounds.xy), point.bounds.zw);
    if NEAREST {
        return cut_out(point.color * nearest(uv, false));
    }
    return cut_out(point.color * without_fringe(textureSample(image, clamping, uv), uv, false));
}

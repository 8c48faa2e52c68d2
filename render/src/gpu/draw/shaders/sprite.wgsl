// One instance is one sprite: a strip of four corners, fetched by slot.

struct SpriteVaryings {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) @interpolate(flat, either) color: vec4<f32>,
    @location(2) @interpolate(flat, either) bounds: vec4<f32>,
}

@vertex
fn sprite_vertex(@builtin(vertex_index) index: u32, @location(0) slot: u32) -> SpriteVaryings {
    if slot == GAP {
        return SpriteVaryings(vec4(0.0, 0.0, 0.0, 1.0), vec2(0.0), vec4(0.0), vec4(0.0));
    }
    let quad = quads[slot % SEGMENT_SLOTS];
    let look = looks[slot % SEGMENT_SLOTS];
    let corner = square_corner(index);
    let world = unpack_vec3(quad.origin) + corner.x * unpack_vec3(quad.x) + corner.y * unpack_vec3(quad.y);

    let size = vec2<f32>(textureDimensions(image));
    let whole = (look.w & 0xffffu) == 0u;
    let start = select(unpack_u16s(look.z), vec2(0.0), whole);
    let extent = select(unpack_u16s(look.w), size, whole);
    return SpriteVaryings(
        view.view_projection * vec4(world, 1.0),
        (start + vec2(corner.x, 1.0 - corner.y) * extent) / size,
        premultiply(color_of(look)),
        // The bounds are the region's outermost texel centres, so that filtering never reads a
        // neighbouring picture of an atlas.
        vec4((start + 0.5) / size, (start + extent - 0.5) / size),
    );
}

@fragment
fn sprite_fragment(in: SpriteVaryings) -> @location(0) vec4<f32> {
    var uv = in.uv;
    if NEAREST {
        // When a sprite is half a pixel off the grid, every pixel's centre lies on the border of
        // two texels. Nudging the uv right and down, as the rasteriser's fill rule does, still
        // shows each texel once.
        uv += (dpdx(uv) + dpdy(uv)) / 64.0;
    }
    uv = min(max(uv, in.bounds.xy), in.bounds.zw);
    if NEAREST {
        return cut_out(in.color * nearest(uv, false));
    }
    return cut_out(in.color * without_fringe(textureSample(image, clamping, uv), uv, false));
}

// One instance is one sprite: a strip of four corners, fetched by slot.

struct SpriteVaryings {
    @builtin(position) position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) world: vec3<f32>,
    @location(2) @interpolate(flat, either) color: vec4<f32>,
    @location(3) @interpolate(flat, either) region: vec4<f32>,
    @location(4) @interpolate(flat, either) numbers: vec4<f32>,
    @location(5) @interpolate(flat, either) place: u32,
}

// How far the point in the image moves from one pixel to the next, across and down, in texels.
var<private> texel_steps: mat2x2<f32>;

@vertex
fn sprite_vertex(@builtin(vertex_index) index: u32, @location(0) slot: u32) -> SpriteVaryings {
    var out: SpriteVaryings;
    out.position.w = 1.0;
    if slot == GAP {
        return out;
    }
    let quad = quads[slot % SEGMENT_SLOTS];
    let look = looks[slot % SEGMENT_SLOTS];
    let corner = square_corner(index);
    out.world = unpack_vec3(quad.origin) + corner.x * unpack_vec3(quad.x) + corner.y * unpack_vec3(quad.y);
    out.position = view.view_projection * vec4(out.world, 1.0);
    if view.snap.x > 0.0 {
        // The bias keeps rounding errors from parting the corners of a sprite that lies half-way.
        let pixel = floor((out.position.xy + 1.0) / 2.0 * view.snap.xy + 0.51);
        out.position = vec4(pixel / view.snap.xy * 2.0 - 1.0, out.position.zw);
    }

    image_place = (look.z >> 13u) & 7u;
    let whole = vec4(0.0, 0.0, vec2<f32>(image_size(0)));
    let part = vec4(unpack_u16s(look.z & 0xffff1fffu), unpack_u16s(look.w));
    out.region = select(part, whole, (look.w & 0xffffu) == 0u);
    out.uv = vec2(corner.x, 1.0 - corner.y);
    out.color = premultiply(color_of(look));
    out.numbers = numbers_of(slot % SEGMENT_SLOTS);
    out.place = image_place;
    return out;
}

// The first and the last centre of the texels of a level that lie wholly inside the region. Keeping
// between them, filtering never reads a neighbouring picture of an atlas.
fn region_bounds(level: i32) -> vec4<f32> {
    let scale = f32(1 << u32(level));
    return vec4(ceil(image_region.xy / scale) + 0.5, floor((image_region.xy + image_region.zw) / scale) - 0.5);
}

fn region_level(point: vec2<f32>, level: i32) -> vec4<f32> {
    let bounds = region_bounds(level);
    return mix_four_texels(min(max(point / f32(1 << u32(level)), bounds.xy), bounds.zw), level);
}

fn sprite_texel(uv: vec2<f32>) -> vec4<f32> {
    var point = image_region.xy + uv * image_region.zw;
    let size = vec2<f32>(image_size(0));
    let bounds = region_bounds(0);
    if NEAREST {
        // When a sprite is half a pixel off the grid, every pixel's centre lies on the border of
        // two texels. Nudging the point right and down, as the rasteriser's fill rule does, still
        // shows each texel once.
        point += (texel_steps[0] + texel_steps[1]) / 64.0;
        return load_texel(min(max(point, bounds.xy), bounds.zw), 0);
    }
    if image_has_mipmaps() {
        let sides = vec2<u32>(max(min(image_region.zw, size), vec2(1.0)));
        var deepest = i32(firstLeadingBit(min(sides.x, sides.y)));
        deepest -= i32(deepest > 0 && any(region_bounds(deepest).xy > region_bounds(deepest).zw));
        let level = min(log2(max(max(length(texel_steps[0]), length(texel_steps[1])), 1.0)), f32(deepest));
        if level > 0.0 {
            return mix(region_level(point, i32(level)), region_level(point, i32(ceil(level))), fract(level));
        }
    }
    point = min(max(point, bounds.xy), bounds.zw);
    return without_fringe(image_sample(point / size), point);
}

@fragment
fn sprite_fragment(in: SpriteVaryings) -> @location(0) vec4<f32> {
    image_place = in.place;
    image_region = in.region;
    texel_steps = mat2x2(dpdx(in.uv) * in.region.zw, dpdy(in.uv) * in.region.zw);
    let color = in.color * sprite_texel(in.uv);
    return apply_material(Surface(color, in.uv, in.position.xy, in.world, vec3(0.0, 0.0, 1.0), in.numbers));
}

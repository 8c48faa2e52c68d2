// The constants and bindings that all shaders share. The files of this folder are joined into one
// module by `shader.rs`, which adds the images and the functions `image_…` that read them.

override SEGMENT_SLOTS: u32;
override OPAQUE: bool;
override CUTOUT: bool;
override NEAREST: bool;
override LIT: bool;
override IS_MESH: bool;
override HAS_MATERIAL: bool;
override WRAP_U: u32;
override WRAP_V: u32;

// Stands in the draw order for no slot. All corners of such an instance are at one point.
const GAP = 0xffffffffu;

struct View {
    view_projection: mat4x4<f32>,
    background: vec4<f32>,
    to_sun: vec4<f32>,
    sun: vec4<f32>,
    ambient: vec4<f32>,
    // The size in pixels if sprites snap to them, and otherwise 0.
    snap: vec4<f32>,
}

// Three scalars, because a vec3 would be padded to 16 bytes.
struct PackedVec3 { x: f32, y: f32, z: f32 }
struct Quad { x: PackedVec3, y: PackedVec3, origin: PackedVec3 }

@group(0) @binding(0) var<uniform> view: View;
// Instance data, indexed by slot within the segment that is bound.
@group(1) @binding(0) var<storage, read> quads: array<Quad>;
// Pairs of u16: red and green, blue and alpha, left and top, width and height. The top three bits of
// the left are the place of the instance's image.
@group(1) @binding(1) var<storage, read> looks: array<vec4<u32>>;
@group(1) @binding(2) var<storage, read> z_axes: array<PackedVec3>;
@group(1) @binding(3) var<storage, read> node_numbers: array<vec4<f32>>;
// A bit for each place: in x if its image is premultiplied, and in y if it has mipmaps.
@group(2) @binding(0) var<uniform> image_flags: vec4<u32>;

// The place of the image that this instance reads, and the corner and size of its texels there.
var<private> image_place: u32;
var<private> image_region: vec4<f32>;

fn unpack_vec3(scalars: PackedVec3) -> vec3<f32> {
    return vec3(scalars.x, scalars.y, scalars.z);
}

fn unpack_u16s(pair: u32) -> vec2<f32> {
    return vec2(f32(pair & 0xffffu), f32(pair >> 16u));
}

fn color_of(look: vec4<u32>) -> vec4<f32> {
    return vec4(unpack_u16s(look.x), unpack_u16s(look.y)) / 65535.0;
}

// The corners of the unit square, as a triangle strip.
fn square_corner(index: u32) -> vec2<f32> {
    return vec2(f32(index & 1u), f32(index >> 1u));
}

fn numbers_of(index: u32) -> vec4<f32> {
    if HAS_MATERIAL && index < arrayLength(&node_numbers) {
        return node_numbers[index];
    }
    return vec4(0.0);
}

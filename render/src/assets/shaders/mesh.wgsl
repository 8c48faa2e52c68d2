// One instance is one mesh, whose matrix and colour are fetched by slot.

struct MeshVaryings {
    // The position is invariant, so that a surface drawn by two pipelines gets the same depth in
    // both.
    @builtin(position) @invariant position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
    @location(2) normal: vec3<f32>,
    @location(3) world: vec3<f32>,
    @location(4) @interpolate(flat, either) numbers: vec4<f32>,
}

// Divides by the largest component before normalising, because the squared length could leave the
// range of f32.
fn normalize_or_zero(direction: vec3<f32>) -> vec3<f32> {
    let largest = max(max(abs(direction.x), abs(direction.y)), abs(direction.z));
    return select(vec3(0.0), normalize(direction / largest), largest > 0.0);
}

@vertex
fn mesh_vertex(
    @location(0) slot: u32,
    @location(1) position: vec3<f32>,
    @location(2) normal: vec3<f32>,
    @location(3) uv: vec2<f32>,
    @location(4) color: vec4<f32>,
) -> MeshVaryings {
    if slot == GAP {
        return MeshVaryings(vec4(0.0, 0.0, 0.0, 1.0), vec2(0.0), vec4(0.0), vec3(0.0), vec3(0.0), vec4(0.0));
    }
    let index = slot % SEGMENT_SLOTS;
    let quad = quads[index];
    let x = unpack_vec3(quad.x);
    let y = unpack_vec3(quad.y);
    let z = unpack_vec3(z_axes[index]);
    let world = mat3x3(x, y, z) * position + unpack_vec3(quad.origin);
    // Normals are transformed by the cofactor matrix, which is the inverse transpose times the
    // determinant. They are normalised afterwards, so only the determinant's sign must be undone.
    let cofactors = mat3x3(cross(y, z), cross(z, x), cross(x, y));
    let handedness = select(1.0, -1.0, dot(x, cofactors[0]) < 0.0);
    return MeshVaryings(
        view.view_projection * vec4(world, 1.0),
        uv,
        color * color_of(looks[index]),
        normalize_or_zero(cofactors * normal) * handedness,
        world,
        numbers_of(index),
    );
}

// The values of WRAP_U and WRAP_V that need work. With any other, the sampler repeats the texture.
const WRAP_CLAMP = 1u;
const WRAP_MIRROR = 2u;

// Applies a wrap mode to one coordinate of a texture that is `texels` long. Clamping and mirroring
// both stop at the outermost texel centres, so that the repeating sampler never mixes in the
// opposite edge.
fn wrap_coordinate(coordinate: f32, mode: u32, texels: u32) -> f32 {
    let margin = 0.5 / f32(texels);
    if mode == WRAP_CLAMP {
        return clamp(coordinate, margin, 1.0 - margin);
    }
    if mode == WRAP_MIRROR {
        return clamp(abs(coordinate - 2.0 * round(coordinate / 2.0)), margin, 1.0 - margin);
    }
    return coordinate;
}

fn mesh_texel(unwrapped: vec2<f32>) -> vec4<f32> {
    let size = image_size(0);
    let uv = vec2(wrap_coordinate(unwrapped.x, WRAP_U, size.x), wrap_coordinate(unwrapped.y, WRAP_V, size.y));
    if NEAREST {
        return load_texel(uv * vec2<f32>(size), 0);
    }
    let sampled = textureSampleGrad(image_0, image_sampler, uv, dpdx(unwrapped), dpdy(unwrapped));
    // Mipmaps were made without the colour of invisible texels.
    if image_has_mipmaps() {
        return premultiply(sampled);
    }
    return without_fringe(sampled, uv * vec2<f32>(size));
}

@fragment
fn mesh_fragment(in: MeshVaryings, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    image_region = vec4(0.0, 0.0, vec2<f32>(image_size(0)));
    var color = premultiply(in.color) * mesh_texel(in.uv);
    let normal = normalize_or_zero(select(-in.normal, in.normal, front));
    if LIT {
        let light = view.ambient.rgb + view.sun.rgb * max(dot(normal, view.to_sun.xyz), 0.0);
        color *= vec4(min(light, vec3(1.0)), 1.0);
    }
    return apply_material(Surface(color, in.uv, in.position.xy, in.world, normal, in.numbers));
}

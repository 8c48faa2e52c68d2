// One instance is one mesh, whose matrix and colour are fetched by slot.

struct MeshPoint {
    // Invariant, so that one surface drawn by two pipelines ties in depth.
    @builtin(position) @invariant position: vec4<f32>,
    @location(0) uv: vec2<f32>,
    @location(1) color: vec4<f32>,
    @location(2) normal: vec3<f32>,
}

// Scales by the largest component first, since the square of a length can leave the range of f32.
fn unit_or_zero(direction: vec3<f32>) -> vec3<f32> {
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
) -> MeshPoint {
    let index = slot % SEGMENT_SLOTS;
    let quad = quads[index];
    let x = vector(quad.x);
    let y = vector(quad.y);
    let z = vector(z_axes[index]);
    let world = mat3x3(x, y, z) * position + vector(quad.origin);
    // The inverse transpose but for a factor, of which only the sign matters.
    let cofactors = mat3x3(cross(y, z), cross(z, x), cross(x, y));
    let handedness = select(1.0, -1.0, dot(x, cofactors[0]) < 0.0);
    return MeshPoint(
        view.view_projection * vec4(world, 1.0),
        uv,
        color * color_of(looks[index]),
        unit_or_zero(cofactors * normal) * handedness,
    );
}

@fragment
fn mesh_fragment(point: MeshPoint, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    var color = premultiply(point.color);
    if NEAREST {
        color *= nearest(point.uv, true);
    } else {
        color *= without_fringe(textureSample(image, repeating, point.uv), point.uv, true);
    }
    if LIT {
        let normal = unit_or_zero(select(-point.normal, point.normal, front));
        let light = view.ambient.rgb + view.sun.rgb * max(dot(normal, view.to_sun.xyz), 0.0);
        color *= vec4(min(light, vec3(1.0)), 1.0);
    }
    return cut_out(color);
}

// Shapes of one colour: a view's background, and lines.

struct PlainVaryings {
    @builtin(position) position: vec4<f32>,
    @location(0) @interpolate(flat, either) color: vec4<f32>,
}

@vertex
fn background_vertex(@builtin(vertex_index) index: u32) -> PlainVaryings {
    return PlainVaryings(vec4(square_corner(index) * 2.0 - 1.0, 0.0, 1.0), view.background);
}

@vertex
fn line_vertex(
    @builtin(vertex_index) index: u32,
    @location(0) start: vec3<f32>,
    @location(1) end: vec3<f32>,
    @location(2) color: vec4<f32>,
) -> PlainVaryings {
    return PlainVaryings(view.view_projection * vec4(select(start, end, index == 1u), 1.0), color);
}

@fragment
fn plain_fragment(in: PlainVaryings) -> @location(0) vec4<f32> {
    return premultiply(in.color);
}

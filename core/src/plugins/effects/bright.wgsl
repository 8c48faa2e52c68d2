// Keeps what lies above the threshold, in its own hue.
fn shade(in: Surface) -> vec4<f32> {
    let color = in.color.rgb * in.color.a;
    let peak = max(max(color.r, color.g), max(color.b, 1e-4));
    return vec4(color * max(peak - uniforms[0].x, 0.0) / peak, 1.0);
}

// Adds a narrow blur and a wide one to the picture.
fn shade(in: Surface) -> vec4<f32> {
    let glow = (extra_texture(0u, in.uv).rgb + extra_texture(1u, in.uv).rgb) / 2.0;
    return vec4(in.color.rgb + glow * uniforms[0].x, in.color.a);
}

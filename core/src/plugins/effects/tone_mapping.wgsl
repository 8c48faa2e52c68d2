const KNEE = 0.8;

// Above the knee, each channel nears 1 along a curve that starts with a slope of 1.
fn shade(in: Surface) -> vec4<f32> {
    let color = in.color.rgb * uniforms[0].x;
    let excess = max(color - KNEE, vec3(0.0));
    return vec4(min(color, vec3(KNEE)) + excess / (1.0 + excess / (1.0 - KNEE)), in.color.a);
}

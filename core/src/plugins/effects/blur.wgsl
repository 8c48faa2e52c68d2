// A tent of 3 × 3 samples, which lie `uniforms[0].x` texels apart.
fn shade(in: Surface) -> vec4<f32> {
    var sum = vec3(0.0);
    for (var index = 0; index < 9; index++) {
        let offset = vec2<f32>(vec2(index % 3, index / 3) - 1);
        let weight = (2.0 - abs(offset.x)) * (2.0 - abs(offset.y)) / 16.0;
        sum += own_texture(in.uv + offset * uniforms[0].x / own_size()).rgb * weight;
    }
    return vec4(sum, 1.0);
}

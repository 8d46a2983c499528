uniform samplerCube hw_texture0;

in vec2 v_uv;
out vec4 pixel;

void main() {
    vec2 slope = (2.0 * v_uv - 1.0) / vec2(hw_projection[0][0], hw_projection[1][1]);
    pixel = texture(hw_texture0, transpose(mat3(hw_view)) * vec3(slope, -1.0));
}

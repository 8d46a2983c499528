uniform sampler2D hw_texture0;

centroid in vec3 v_world;
centroid in vec3 v_normal;
in vec2 v_uv;
centroid in vec4 v_color;
out vec4 pixel;

void main() {
    vec4 surface = v_color * texture(hw_texture0, v_uv);
    vec3 normal = gl_FrontFacing ? v_normal : -v_normal;
    pixel = vec4(hw_shade(surface.rgb, normal, v_world), surface.a);
}

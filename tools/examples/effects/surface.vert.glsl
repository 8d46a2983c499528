layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;

centroid out vec3 v_world;
centroid out vec3 v_normal;
out vec2 v_uv;
flat out vec4 v_color;
flat out float v_mirror;

// hw_params holds how often the texture repeats, and how much of the sky is mirrored.
void main() {
    v_world = hw_world(position);
    v_normal = hw_normal(normal);
    v_uv = uv * hw_params.x;
    v_color = hw_color;
    v_mirror = hw_params.y;
    gl_Position = hw_clip(v_world);
}

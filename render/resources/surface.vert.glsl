// The vertex stage of both ready-made shaders, for hw_vertex.
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;

// A centroid stays within a multisampled triangle, but gives poor derivatives for choosing a mipmap.
centroid out vec3 v_world;
centroid out vec3 v_normal;
out vec2 v_uv;
centroid out vec4 v_color;

void main() {
    v_world = hw_world(position);
    v_normal = hw_normal(normal);
    v_uv = uv;
    v_color = color * hw_color;
    gl_Position = hw_clip(v_world);
    gl_PointSize = 1.0;
}

// No more than the scenario "peer" needs, as OpenGL's fixed functions give the rival.
layout(location = 0) in vec3 position;
layout(location = 2) in vec2 uv;
layout(location = 3) in vec4 color;

out vec2 v_uv;
out vec4 v_color;

void main() {
    v_uv = uv;
    v_color = color;
    gl_Position = hw_clip(hw_world(position));
}

// Stretches the ready-made quad over the whole viewport, at the far plane.
layout(location = 0) in vec3 position;

out vec2 v_uv;

void main() {
    v_uv = position.xy;
    gl_Position = vec4(2.0 * position.xy - 1.0, 1.0, 1.0);
}

// The post-process: darkens the corners, and encodes linear light for the display.
uniform sampler2D hw_texture0; // the scene

in vec2 v_uv;
out vec4 pixel;

void main() {
    vec3 color = texture(hw_texture0, v_uv).rgb;
    float vignette = 1.0 - dot(v_uv - 0.5, v_uv - 0.5);
    pixel = vec4(pow(max(color * vignette, 0.0), vec3(1.0 / 2.2)), 1.0);
}

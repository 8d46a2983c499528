uniform sampler2D hw_texture0;

in vec2 v_uv;
in vec4 v_color;
out vec4 pixel;

void main() {
#if TEXTURED
    pixel = v_color * texture(hw_texture0, v_uv);
#else
    pixel = v_color;
#endif
}

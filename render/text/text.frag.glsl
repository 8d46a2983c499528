uniform sampler2D hw_texture0;

in vec2 v_texel;
flat in vec4 v_color;
flat in float v_solid;
out vec4 pixel;

void main() {
    float coverage = max(texelFetch(hw_texture0, ivec2(v_texel), 0).r, v_solid);
    pixel = vec4(v_color.rgb, v_color.a * coverage);
}

// A glyph or a panel, from the ready-made quad. hw_params is the glyph's place and size in the
// atlas, in texels; a panel leaves it zero.
layout(location = 0) in vec3 corner;

out vec2 v_texel;
flat out vec4 v_color;
flat out float v_solid;

void main() {
    v_texel = hw_params.xy + corner.xy * hw_params.zw;
    v_color = hw_color;
    v_solid = float(hw_params.z == 0.0);
    gl_Position = hw_clip(hw_world(corner));
}

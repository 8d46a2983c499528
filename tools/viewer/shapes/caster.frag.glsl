// The shadow of a textured surface has its holes.
uniform sampler2D hw_texture0;

in vec2 uv;
flat in vec2 cutting;

void main() {
    if (texture(hw_texture0, uv).a < cutting.x) {
        discard;
    }
}

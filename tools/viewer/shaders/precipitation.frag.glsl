in vec2 within;
centroid in vec4 tint;
out vec4 pixel;

void main() {
    pixel = vec4(tint.rgb, tint.a * saturate(1.6 - 1.6 * dot(within, within)));
}

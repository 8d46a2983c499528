// With VARIANT set the texture's alpha counts. With GROUND set, a second texture adds detail.
uniform sampler2D hw_texture0;
#if GROUND
uniform sampler2D hw_texture1;
#endif

in vec2 uv;
centroid in vec3 world;
centroid in vec4 light;
centroid in vec3 veil;
flat in vec2 cutting;
#if RICH
centroid in vec3 sunlight;
centroid in vec3 facing;
#endif
out vec4 pixel;

void main() {
    vec4 color = texture(hw_texture0, uv);
#if GROUND
    color.rgb *= mix(vec3(1.0), 2.0 * texture(hw_texture1, uv * cutting.x).rgb, step(0.5, cutting.x));
#elif VARIANT
    color.rgb /= max(max(color.a, cutting.y), 0.05);
#endif
#if RICH
    vec3 normal = hw_unit(facing);
    vec3 lit = light.rgb + sunlight * unshadowed(world, normal) + light.a * headlight(world, normal);
#else
    vec3 lit = light.rgb + light.a * headlight(world, vec3(0.0, 1.0, 0.0));
#endif
    pixel = vec4(tone_map(color.rgb * color.rgb * lit + veil), 1.0);
#if VARIANT
    // What has been cut out is opaque, and only what has no threshold is blended.
    pixel.a = cutting.x > 0.0 ? 1.0 : color.a;
    if (color.a < max(cutting.x, 0.02)) {
        discard;
    }
#endif
}

// At low quality the vertices have done all the work.
out vec4 pixel;

#if RICH
in vec3 world;
in vec4 facing;
in vec4 surface;
in vec3 light;
in vec3 pattern;
in vec4 haze;
flat in float opacity;

void main() {
    vec3 normal = normalize(facing.xyz);
    vec2 unwrapped = abs(normal.y) > 0.75 ? pattern.xz : vec2(pattern.x + pattern.z, 2.0 * pattern.y);
    float grain = texture(noise_map, unwrapped / 5.0).x + texture(noise_map, unwrapped / 41.0).x - 1.0;
    vec3 albedo = surface.rgb * max(1.0 + 1.7 * grain * surface.a, 0.2);
    vec3 lighting = vec3(light.x * unshadowed(world, normal), light.yz);
    pixel = vec4(shade_model(world, normal, albedo, facing.w, lighting, haze), opacity);
}
#else
in vec4 shaded;

void main() {
    pixel = shaded;
}
#endif

// At low quality the vertices have done the lighting.
out vec4 pixel;

#if RICH
centroid in vec3 world;
centroid in vec4 facing;
centroid in vec4 surface;
centroid in vec3 light;
in vec2 pattern;
centroid in vec4 haze;
flat in float opacity;

void main() {
    vec3 normal = hw_unit(facing.xyz);
    float grain = texture(noise_map, pattern / 5.0).x + texture(noise_map, pattern / 41.0).x - 1.0;
    vec3 albedo = surface.rgb * max(1.0 + 1.7 * grain * surface.a, 0.2);
    vec3 lighting = vec3(light.x * unshadowed(world, normal), light.yz);
    pixel = vec4(shade_model(world, normal, albedo, facing.w, lighting, haze), opacity);
}
#else
centroid in vec4 shaded;
centroid in vec3 pattern;

void main() {
    pixel = shaded;
#if !VARIANT
    pixel.rgb *= 1.0 + 1.2 * pattern.z * (textureLod(noise_map, pattern.xy, 0.0).x - 0.5);
#endif
}
#endif

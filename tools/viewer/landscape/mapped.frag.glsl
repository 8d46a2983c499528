// Draws windows on walls or, with VARIANT set, markings on roads.
#if RICH
centroid in vec3 world;
centroid in vec3 normal;
centroid in vec4 haze;
#endif
centroid in vec4 surface;
in vec2 pattern;
flat in float marks;
out vec4 pixel;

// The share of a pixel that bands cover, which are `width` wide and lie midway between whole numbers.
vec2 bands(vec2 at, vec2 width, vec2 blur) {
    vec2 edge = clamp((0.5 * width - abs(fract(at) - 0.5)) / blur + 0.5, 0.0, 1.0);
    return mix(edge * min(width / blur, 1.0), width, clamp(blur * 2.5 - 1.0, 0.0, 1.0));
}

void main() {
    vec2 blur = fwidth(pattern) + 1e-4;
#if VARIANT
    vec2 middle = bands(pattern, vec2(0.022, 0.4), blur);
    float edges = bands(vec2(abs(pattern.x - 0.5) + 0.04), vec2(0.02), blur).x;
    float marked = marks * (middle.x * middle.y + edges), lamp = 0.0;
#else
    vec2 pane = bands(pattern, vec2(marks, 0.44), blur);
    float marked = pane.x * pane.y;
    // Rooms too small to tell apart shine by their mean.
    vec2 room = floor(pattern);
    float luck = fract(room.x * room.y * 0.377 + room.x * room.x * 0.131 + room.y * 0.293);
    float lamp = lamps * mix(step(luck, 0.36), 0.5, saturate(max(blur.x, blur.y) * 2.0 - 1.0));
#endif

#if RICH
    vec3 facing = hw_unit(normal);
    vec3 albedo = mix(surface.rgb, VARIANT == 1 ? vec3(0.75) : vec3(0.025, 0.035, 0.05), marked);
    vec3 light = vec3(surface.a * unshadowed(world, facing), 1.0, 0.45 * lamp * marked);
    pixel = vec4(shade_model(world, facing, albedo, VARIANT == 1 ? 0.0 : 0.7 * marked, light, haze), 1.0);
#elif VARIANT
    pixel = vec4(surface.rgb * (1.0 + 0.9 * marked * (1.0 - surface.a)), 1.0);
#else
    vec3 glass = mix(surface.rgb * vec3(0.3, 0.36, 0.44), vec3(1.0, 0.86, 0.58), lamp);
    pixel = vec4(mix(surface.rgb, glass, marked * (1.0 - surface.a)), 1.0);
#endif
}

// Mapped buildings or, with VARIANT set, the surfaces of roads. The terrain's shape changes with
// distance, so a road is lifted by under a pixel, and drawn a little nearer than it is along the
// line of sight: it then stays above the ground, and above lesser roads, without seeming to move.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal_rank;
layout(location = 2) in vec4 color_marks; // a: the width of windows, or whether a road has markings
layout(location = 3) in vec4 exposure;
layout(location = 8) in vec2 place;       // in bays and storeys, or across a road and along it

#if RICH
centroid out vec3 world;
centroid out vec3 normal;
centroid out vec4 haze;
#endif
centroid out vec4 surface; // at high quality albedo and sun; else the finished colour and the haze
out vec2 pattern;
flat out float marks;

void main() {
    vec3 at = hw_world(position);
    vec3 facing = normal_rank.xyz;
    float snowed = saturate(facing.y * 3.0 - 1.0) * snow_cover * (VARIANT == 1 ? 0.25 : 1.0);
    vec3 albedo = mix(color_marks.rgb * color_marks.rgb, vec3(0.8, 0.83, 0.88), snowed);
    float sun = clears_skyline(exposure.xy);
    pattern = place * (65535.0 / 64.0);
    marks = color_marks.a;
#if VARIANT
    albedo *= 1.0 - 0.4 * wetness;
#endif
#if RICH
    world = at;
    normal = facing;
    haze = haze_at(at);
    surface = vec4(albedo, sun);
#else
    vec4 haze = haze_at(at);
    vec3 lit = albedo * (daylight_on(facing, sun, 1.0) + headlight(at, facing) + 0.012);
    surface = vec4(tone_map(mix(lit, haze.rgb, haze.a)), haze.a);
#endif
#if VARIANT
    at.y += 0.0012 * length(at);
    at *= 0.99 - 0.004 * normal_rank.w;
#endif
    gl_Position = hw_clip(at);
}

// Anything from the builder. With VARIANT set it is a prop, placed by an instance, and hw_params.x
// is the share of the instances to show. Otherwise hw_params.xy scale the sun and the sky.
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 normal_gloss;
layout(location = 2) in vec4 color_glow;
layout(location = 3) in vec4 exposure; // daylight, openness, grain
#if VARIANT
layout(location = 4) in vec3 instance_position;
layout(location = 5) in vec3 yaw_scale_rank;
layout(location = 6) in vec4 tint;
layout(location = 7) in vec4 instance_exposure;
#endif

#if RICH
centroid out vec3 world;
centroid out vec4 facing;  // the normal, and gloss
centroid out vec4 surface; // albedo, and grain
centroid out vec3 light;   // sun, sky, and its own glow
out vec2 pattern; // where it is on its surface, in metres
centroid out vec4 haze;
flat out float opacity;
#else
centroid out vec4 shaded;
centroid out vec3 pattern; // and its grain
#endif

void main() {
    vec3 albedo = color_glow.rgb * hw_color.rgb;
    vec3 local = position;
    vec3 normal = normal_gloss.xyz;
#if VARIANT
    float c = cos(yaw_scale_rank.x), s = sin(yaw_scale_rank.x);
    mat2 turn = mat2(c, -s, s, c);
    float grown = saturate((hw_params.x - yaw_scale_rank.z) * 10.0);
    local.xz = turn * local.xz;
    local = local * (yaw_scale_rank.y * grown) + instance_position;
    normal.xz = turn * normal.xz;
    albedo *= tint.rgb;
    vec2 lighting = vec2(clears_skyline(instance_exposure.xy), 1.0) * instance_exposure.z;
    float lying = 0.55;
#else
    vec2 lighting = vec2(clears_skyline(exposure.xy), 1.0) * exposure.z * hw_params.xy;
    float lying = step(0.2, exposure.w);
#endif
    vec3 at = hw_world(local);
    normal = hw_normal(normal);
    float snowed = saturate(normal.y * 3.0 - 1.0) * snow_cover * lying * lighting.y;
    albedo = mix(albedo * albedo, vec3(0.8, 0.83, 0.88), snowed);
    float shine = color_glow.a * color_glow.a * max(lamps, 1.0 - lighting.y);
    vec2 unwrapped = abs(normal.y) > 0.6 ? local.xz : vec2(local.x + local.z, 2.0 * local.y);
#if RICH
    world = at;
    facing = vec4(normal, normal_gloss.w);
    surface = vec4(albedo, exposure.w * (1.0 - snowed));
    light = vec3(lighting, shine);
    pattern = unwrapped;
    haze = haze_at(at);
    opacity = hw_color.a;
#else
    vec4 haze = haze_at(at);
    shaded = vec4(shade_model(at, normal, albedo, normal_gloss.w, vec3(lighting, shine), haze), hw_color.a);
    pattern = vec3(unwrapped / 24.0, exposure.w * (1.0 - snowed) * (1.0 - haze.a) * saturate(1.2 - length(at) / 200.0));
#endif
    gl_Position = hw_clip(at);
}

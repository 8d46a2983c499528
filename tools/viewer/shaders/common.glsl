// The light and the air, for both stages of every shader. RICH is 1 at high quality.
// Colours are linear until `tone_map`. Positions are relative to the camera.
//
// With multisampling, a pixel's centre may lie outside its triangle, where a varying runs past its
// values at the corners. So varyings are `centroid`, but for those that choose a mipmap: the
// derivatives of a centroid are poor.

// Mirrors vw_scene_uniforms in draw/scene.h.
layout(std140) uniform hw_pass_uniforms {
    vec3 light_direction; // the sun's or the moon's
    float day_phase;      // from midnight (0) to noon (1), and back
    vec3 light_color;
    float evening;        // 1 after noon
    vec3 sun_direction;
    float night;
    vec3 ambient;
    float lamps;
    vec3 zenith;
    float cloud;
    vec3 horizon;
    float haze_per_m;
    vec3 glow;            // around the sun
    float horizon_m;
    vec3 eye;             // wrapped, for patterns that stay fixed to the world
    float drift;          // of clouds and ripples, 0 to 1
    vec3 headlight_position;
    float wetness;
    vec3 headlight_beam;  // its direction, times its strength
    float snow_cover;
    vec4 mouths[8];        // four tunnel mouths, each as a start and a run
    mat4 shadow_matrix;
};

#define noise_map hw_texture2
uniform sampler2D noise_map;

const float CLOUD_SCALE = 1.0 / 16384.0;

float saturate(float value) {
    return clamp(value, 0.0, 1.0);
}

vec3 sky_color(vec3 direction) {
    float low = 1.0 - saturate(direction.y);
    low *= low;
    low *= low;
    float sunward = saturate(dot(direction, sun_direction) * 0.5 + 0.5);
    sunward *= sunward;
    sunward *= sunward;
    float halo = sunward * sunward;
    halo *= halo;
    return mix(zenith, horizon, low) + glow * (sunward * low + 0.35 * halo * halo);
}

// The colour of the air in front of a point, and how much of the point it hides.
vec4 haze_at(vec3 world) {
    float away = length(world) + 0.001;
    float amount = 1.0 - exp(-away * haze_per_m);
    amount = max(amount, smoothstep(0.65, 1.0, length(world.xz) / horizon_m));
    vec3 air = sky_color(world / away);
    return vec4(mix(mix(air, zenith, 0.45), air, amount), amount);
}

// Whether the light clears the mountains, from the phases at which the sun comes and goes.
float clears_skyline(vec2 daylight) {
    float since = day_phase - mix(daylight.x, daylight.y, evening);
    return max(smoothstep(-0.008, 0.012, since), step(sun_direction.y, -0.03));
}

vec3 headlight(vec3 world, vec3 normal) {
    vec3 ray = world - headlight_position;
    float squared = dot(ray, ray) + 1.0;
    ray *= inversesqrt(squared);
    float strength = length(headlight_beam);
    float cone = saturate((dot(ray, headlight_beam) - 0.86 * strength) * 7.0);
    float facing = saturate(0.45 - 0.55 * dot(ray, normal));
    return vec3(1.0, 0.88, 0.66) * (cone * cone * facing * 4000.0 / (squared + 900.0));
}

vec3 daylight_on(vec3 normal, float sun, float openness) {
    vec3 bounce = light_color * light_direction.y * vec3(0.075, 0.08, 0.045) + 0.25 * ambient;
    return light_color * (saturate(dot(normal, light_direction)) * sun) +
           mix(bounce, ambient, normal.y * 0.5 + 0.5) * openness;
}

// Rolls off highlights, and encodes for the display.
vec3 tone_map(vec3 color) {
    color = max(color, 0.0);
    return sqrt(color * (2.1 * color + 0.55) / (color * (2.0 * color + 1.05) + 0.62));
}

#if RICH
uniform sampler2DShadow hw_texture3;

// The share of the light that gets past clouds, trees, buildings and the train.
float unshadowed(vec3 world, vec3 normal) {
    vec2 overhead = (world + eye).xz * CLOUD_SCALE + drift;
    float clouded = smoothstep(0.0, 0.1, textureLod(noise_map, overhead, 0.0).a - 0.7 + 0.4 * cloud);
    float gap = 1.0 - 0.7 * clouded * smoothstep(300.0, 1500.0, length(world));
    vec3 at = (shadow_matrix * vec4(world + normal * 0.25, 1.0)).xyz * 0.5 + 0.5;
    vec2 texel = 0.6 / vec2(textureSize(hw_texture3, 0));
    float lit = 0.0;
    for (int i = 0; i < 4; i++) {
        lit += 0.25 * textureLod(hw_texture3, at + vec3(texel * (vec2(i & 1, i >> 1) * 2.0 - 1.0), 0.0), 0.0);
    }
    vec3 edge = abs(at - 0.5);
    return gap * mix(lit, 1.0, smoothstep(0.42, 0.5, max(edge.x, max(edge.y, edge.z))));
}
#endif

// The finished colour of a model's surface. `light` is its sun, its sky, and its own glow.
vec3 shade_model(vec3 world, vec3 normal, vec3 albedo, float gloss, vec3 light, vec4 haze) {
    vec3 view = normalize(world);
    vec3 mirrored = reflect(view, normal);
    float grazing = 1.0 - saturate(-dot(view, normal));
    float glint = saturate(dot(mirrored, light_direction) * 16.0 - 15.0);
    vec3 scenery = mix(0.3 * ambient, mix(horizon, zenith, saturate(mirrored.y)),
                       saturate(mirrored.y * 4.0 + 0.6));
    vec3 color = albedo * (daylight_on(normal, light.x, light.y) + headlight(world, normal) + 0.012);
    color += gloss * (scenery * light.y * (0.1 + 0.6 * grazing * grazing * grazing) +
                      light_color * (0.5 * glint * glint * light.x));
    color += vec3(2.6, 1.75, 0.8) * light.z;
    return tone_map(mix(color, haze.rgb, haze.a * max(light.y, 0.1)));
}

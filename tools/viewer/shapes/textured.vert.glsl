// A surface of a route, or of its trains. hw_color.rgb tints it, and hw_params holds:
//   x  the alpha below which it is cut away; for the ground, how often its detail repeats
//   y  its own glow, from 0 to 1
//   z  its relief: 1 is lit by its normal, and 0 alike from every side, as foliage is
//   w  its gloss
layout(location = 0) in vec3 position;
layout(location = 1) in vec4 packed_normal;
layout(location = 2) in vec2 texture_place;

out vec2 uv;
centroid out vec3 world;
centroid out vec4 light; // what multiplies the albedo; and how much of the headlight does
centroid out vec3 veil;  // haze and reflections, which are added
flat out vec2 cutting;   // hw_params.x, and whether the texture's alpha is straight (hw_color.a)
#if RICH
centroid out vec3 sunlight; // not in `light`, as shadows take it away
centroid out vec3 facing;
#endif

void main() {
    world = hw_world(position);
    vec3 normal = hw_normal(packed_normal.xyz);
    float glow_share = hw_params.y, relief = hw_params.z;
    vec4 haze = haze_at(world);
    vec3 tint = hw_color.rgb * hw_color.rgb * (1.0 - haze.a) * (1.0 - 0.2 * wetness);

    vec3 sky = daylight_on(normal * relief, 0.0, 1.0) + 0.012;
    vec3 sun = light_color * mix(0.3 + 0.3 * light_direction.y, saturate(dot(normal, light_direction)), relief);
    sky = mix(sky, max(sky + sun, vec3(1.0)), glow_share) * tint;
    sun *= (1.0 - glow_share) * tint;

    vec3 view = hw_unit(world);
    float grazing = 1.0 - saturate(-dot(view, normal));
    vec3 mirrored = mix(horizon, zenith, saturate(reflect(view, normal).y));
    veil = mix(hw_params.w * mirrored * (0.04 + 0.6 * grazing * grazing * grazing * grazing), haze.rgb, haze.a);
#if RICH
    sunlight = sun;
    facing = normal;
#else
    sky += sun;
#endif
    light = vec4(sky, tint.g);
    uv = texture_place;
    cutting = vec2(hw_params.x, hw_color.a);
    gl_Position = hw_clip(world);
}

in vec3 ray;
out vec4 pixel;

const float CLOUD_BASE_M = 2600.0; // above the camera

float stars(vec3 direction) {
    vec3 scaled = direction * (0.33 * hw_viewport.y);
    vec3 cell = floor(scaled);
    vec3 mixed = fract(cell * vec3(0.1371, 0.1733, 0.1193));
    mixed += dot(mixed, mixed.zxy + 27.71);
    float luck = fract((mixed.x + mixed.z) * mixed.y);
    float brightness = saturate(luck * 30.0 - 29.0);
    return brightness * brightness * brightness * saturate(1.0 - 2.6 * length(scaled - cell - 0.5));
}

void main() {
    vec3 direction = normalize(ray);
    vec3 air = sky_color(direction);
    float towards = dot(direction, light_direction);
    float disc = saturate((towards - 0.99984) * 20000.0);
    float halo = saturate(towards * 250.0 - 249.0);
    vec3 color = air + light_color * (disc * 9.0 + halo * halo * halo * 0.35);
    color += 1.6 * night * stars(direction);

    // The deck curves down to the horizon, which spares it from aliasing there.
    vec2 deck = (eye.xz + direction.xz * CLOUD_BASE_M / (abs(direction.y) + 0.11)) * CLOUD_SCALE + drift;
    float mass = textureLod(noise_map, deck, 0.0).a;
#if RICH
    float wisps = textureLod(noise_map, deck * 5.0 + drift, 0.0).a - 0.5;
    float sunny = saturate(0.5 + 7.0 * (mass - textureLod(noise_map, deck + light_direction.xz * 0.012, 0.0).a));
    mass += 0.16 * wisps;
#else
    float sunny = 0.5;
#endif
    float depth = mass - 0.66 + 0.5 * cloud * cloud + 0.16 * cloud;
    float thin = 1.0 - saturate(depth * mix(4.5, 1.6, cloud));
    vec3 lit = mix(horizon, vec3(dot(horizon, vec3(0.33))), 0.6) * (0.62 + 0.42 * thin) +
               (0.17 * light_color + 0.3 * glow) * (thin * 0.6 + sunny * 0.8);
    color = mix(color, lit, smoothstep(0.0, 0.1, depth));

    float clear = exp(-haze_per_m * 1500.0 / max(direction.y, 0.001)) * saturate(direction.y * 12.0);
    // Half a step of noise hides the bands of a smooth gradient.
    float dither = fract(dot(gl_FragCoord.xy, vec2(0.7549, 0.5698))) - 0.5;
    pixel = vec4(tone_map(mix(air, color, clear)) + dither / 255.0, 1.0);
}

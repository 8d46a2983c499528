// With VARIANT set, the ground is cut away inside the mouths of the nearest tunnels.
uniform sampler2D hw_texture0; // colour, and water
uniform sampler2D hw_texture1; // the normal's x and z, rock, and openness

in vec3 world;
centroid in vec4 haze;
centroid in vec4 place;
out vec4 pixel;

bool in_mouth(vec3 start, vec3 run) {
    vec3 offset = world - start;
    float along = dot(offset.xz, run.xz) / max(dot(run.xz, run.xz), 1e-6); // an unused one is zero
    offset -= run * along;
    return along > 0.0 && along < 1.0 && length(offset.xz) < 3.4 && abs(offset.y - 3.2) < 3.7;
}

vec3 water_color(vec3 view, vec2 ripple, float sun) {
    vec3 normal = normalize(vec3(ripple.x, 1.0, ripple.y));
    vec3 mirrored = reflect(view, normal);
    float grazing = 1.0 - saturate(-dot(view, normal));
    grazing *= grazing;
    vec3 depths = vec3(0.012, 0.085, 0.105) * (ambient + light_color * light_direction.y * sun);
    float glint = saturate(dot(mirrored, light_direction) * 90.0 - 89.0);
    vec3 sky = mix(zenith, haze.rgb, grazing * grazing);
    return mix(depths, sky, 0.06 + 0.6 * grazing * grazing) + light_color * (glint * glint * sun);
}

#if RICH
vec3 detail_at(vec2 at, float away) {
    vec3 fine = texture(noise_map, at / 8.0).xyz - 0.5;
    vec3 broad = texture(noise_map, at.yx / 64.0).xyz - 0.5;
    vec3 vast = texture(noise_map, at / 1024.0).xyz - 0.5;
    return 0.8 * fine + 0.6 * broad + vast * (0.9 * saturate(away / 1500.0));
}
#endif

void main() {
    // A tile's first mipmap is all but its parent's texture.
    vec4 color = textureLod(hw_texture0, place.xy, place.z);
    vec4 relief = textureLod(hw_texture1, place.xy, place.z);
    vec3 at = world + eye;
    float away = length(world);
    vec2 tilt = relief.xy * 2.0 - 1.0;
    float sun = place.w;
    // Detail that is laid from above would be stretched down a steep face, so there it is laid from
    // the side that the face looks to.
    vec2 lean = tilt * tilt;
#if RICH
    vec2 sides = smoothstep(0.15, 0.45, lean.x + lean.y) * lean / max(lean.x + lean.y, 1e-4);
    vec3 weights = vec3(sides.x, 1.0 - sides.x - sides.y, sides.y);
    weights *= inversesqrt(dot(weights, weights));
    vec3 detail = weights.x * detail_at(at.zy, away) + weights.y * detail_at(at.xz, away) +
                  weights.z * detail_at(at.xy, away);
    vec2 ripple = (texture(noise_map, at.xz / 64.0 + drift * 40.0).yz - 0.5) * 0.16;
#else
    vec2 laid = lean.x + lean.y < 0.36 ? at.xz : (lean.x > lean.y ? at.zy : at.xy);
    vec3 detail = (textureLod(noise_map, laid / 32.0, 0.0).xyz - 0.5) * saturate(1.2 - away / 160.0);
    vec2 ripple = detail.yz * 0.1;
#endif
    tilt += detail.yz * (0.2 + 0.7 * relief.z);
    vec3 normal = normalize(vec3(tilt.x, sqrt(max(1.0 - dot(tilt, tilt), 0.02)), tilt.y));
#if RICH
    sun *= unshadowed(world, normal);
#endif

    vec3 albedo = color.rgb * (1.0 + detail.x * (0.45 + 0.35 * relief.z));
    albedo *= albedo * (1.0 - 0.3 * wetness);
    float wooded = saturate(color.g * 7.0 - 1.35);
    float snowed = saturate((normal.y + 0.3 * detail.x - 1.25 + 0.68 * snow_cover) * 7.0);
    albedo = mix(albedo, vec3(0.8, 0.83, 0.88), snowed * mix(0.2, 1.0, max(wooded, saturate(1.3 - away / 700.0))));

    vec3 lit = albedo * (daylight_on(normal, sun, relief.w) + headlight(world, normal));
    lit = mix(lit, water_color(world / away, ripple, sun), saturate(color.a * 12.0 - 5.5));
    pixel = vec4(tone_map(mix(lit, haze.rgb, haze.a)), 1.0);

#if VARIANT
    // Last, because a neighbour's derivatives are undefined once a pixel is discarded.
    for (int i = 0; i < 8; i += 2) {
        if (in_mouth(mouths[i].xyz, mouths[i + 1].xyz)) {
            discard;
        }
    }
#endif
}

// Drops fill a box that repeats through the world, of which the copy about the camera is drawn.
// hw_params: how far they have fallen, in boxes, and a drop's width. The transform's third column
// is the streak that one leaves.
layout(location = 0) in vec3 seed; // its place in the box, 0 to 1
layout(location = 1) in vec2 corner;

out vec2 within;
centroid out vec4 tint;

const float BOX_M = 32.0;

void main() {
    vec3 streak = hw_world(vec3(0.0, 0.0, 1.0));
    vec3 at = (fract(seed + hw_params.xyz - eye / BOX_M) - 0.5) * BOX_M;
    at.xz += 8.0 * hw_params.w * sin(at.y * 0.8 + seed.zx * 40.0);
    float away = length(at);
    float width = max(hw_params.w, 1.1 * away * hw_viewport.w);
    vec3 across = hw_unit(cross(streak, at));
    vec3 along = hw_unit(cross(at, across));
    vec3 world = at + (across * corner.x + along * corner.y) * width + streak * corner.y;

    float fade = (1.0 - smoothstep(0.35, 0.5, away / BOX_M)) * smoothstep(1.3, 2.6, away);
    vec3 lit = 1.3 * horizon + 0.1 * light_color + 0.5 * headlight(at, -hw_unit(at));
    within = corner;
    tint = vec4(tone_map(lit), hw_color.a * fade * sqrt(hw_params.w / width));
    gl_Position = hw_clip(world);
}

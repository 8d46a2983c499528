// hw_params: the distances at which a tile starts and ends turning into its parent, and the scale
// and offset from metres to its textures.
layout(location = 0) in vec4 position; // w: the parent's height
layout(location = 1) in vec4 daylight; // zw: the parent's

out vec3 world;
centroid out vec4 haze;
centroid out vec4 place; // texture coordinates, how far it has become its parent, and sunlight

void main() {
    float morph = smoothstep(hw_params.x, hw_params.y, length(hw_world(position.xyz)));
    world = hw_world(vec3(position.x, mix(position.y, position.w, morph), position.z));
    haze = haze_at(world);
    place = vec4(position.xz * hw_params.z + hw_params.w, morph,
                 clears_skyline(mix(daylight.xy, daylight.zw, morph)));
    gl_Position = hw_clip(world);
}

// What the vertex stage is given besides. The attributes are hw__instance in draw_list.h.
layout(location = 11) in vec4 hw_row_x;
layout(location = 12) in vec4 hw_row_y;
layout(location = 13) in vec4 hw_row_z;
layout(location = 14) in vec4 hw_color;
layout(location = 15) in vec4 hw_params;

vec3 hw_world(vec3 position) {
    vec4 point = vec4(position, 1.0);
    return vec3(dot(hw_row_x, point), dot(hw_row_y, point), dot(hw_row_z, point));
}

// The cofactors are the inverse transpose times the determinant, of which only the sign matters.
vec3 hw_normal(vec3 normal) {
    vec3 x = cross(hw_row_y.xyz, hw_row_z.xyz);
    vec3 y = cross(hw_row_z.xyz, hw_row_x.xyz);
    vec3 z = cross(hw_row_x.xyz, hw_row_y.xyz);
    vec3 turned = vec3(dot(x, normal), dot(y, normal), dot(z, normal));
    return hw_unit(dot(hw_row_x.xyz, x) < 0.0 ? -turned : turned);
}

vec4 hw_clip(vec3 world) {
    return hw_view_projection * vec4(world, 1.0);
}

// What the vertex stage is given besides. The attributes are hw__instance in draw_list.h.
layout(location = 11) in vec4 hw_row_x;
layout(location = 12) in vec4 hw_row_y;
layout(location = 13) in vec4 hw_row_z;
layout(location = 14) in vec4 hw_color;
layout(location = 15) in vec4 hw_params;

// Where a batch is: three rows for positions, and three for normals. Without one, the identity.
uniform vec4 hw_placement[6];

vec3 hw_world(vec3 position) {
    vec4 point = vec4(position, 1.0);
    point.xyz = point * mat3x4(hw_row_x, hw_row_y, hw_row_z);
    return point * mat3x4(hw_placement[0], hw_placement[1], hw_placement[2]);
}

// The cofactors are the inverse transpose times the determinant, of which only the sign matters.
vec3 hw_normal(vec3 normal) {
    vec3 x = cross(hw_row_y.xyz, hw_row_z.xyz);
    vec3 y = cross(hw_row_z.xyz, hw_row_x.xyz);
    vec3 z = cross(hw_row_x.xyz, hw_row_y.xyz);
    vec3 turned = vec3(dot(x, normal), dot(y, normal), dot(z, normal));
    turned *= mat3(hw_placement[3].xyz, hw_placement[4].xyz, hw_placement[5].xyz);
    return hw_unit(dot(hw_row_x.xyz, x) < 0.0 ? -turned : turned);
}

vec4 hw_clip(vec3 world) {
    return hw_view_projection * vec4(world, 1.0);
}

// What both stages of every shader are given. The block is engine_block in uniforms.c.
layout(std140) uniform; // the default for every block, the host's too

uniform hw_engine_uniforms {
    mat4 hw_view;
    mat4 hw_projection;
    mat4 hw_view_projection;
    vec4 hw_viewport;
    vec4 hw_light_direction;
    vec4 hw_light_color;
    vec4 hw_light_ambient;
    vec4 hw_fog; // its colour, and one over the square of its distance
};

// normalize(), except that zero stays zero.
vec3 hw_unit(vec3 direction) {
    return direction * inversesqrt(max(dot(direction, direction), 1e-36));
}

vec3 hw_shade(vec3 color, vec3 normal, vec3 world) {
    float facing = max(dot(hw_unit(normal), hw_light_direction.xyz), 0.0);
    vec3 lit = color * (hw_light_ambient.rgb + hw_light_color.rgb * facing);
    return mix(lit, hw_fog.rgb, min(dot(world, world) * hw_fog.a, 1.0));
}

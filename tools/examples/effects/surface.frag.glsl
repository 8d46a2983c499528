uniform hw_pass_uniforms { mat4 to_shadow; };
uniform sampler2D hw_texture0;
uniform sampler2DShadow hw_texture1;
uniform samplerCube hw_texture2;

centroid in vec3 v_world;
centroid in vec3 v_normal;
in vec2 v_uv;
flat in vec4 v_color;
flat in float v_mirror;
out vec4 pixel;

void main() {
    vec3 normal = normalize(v_normal);
    vec3 color = v_color.rgb * texture(hw_texture0, v_uv).rgb;
    vec3 in_map = (to_shadow * vec4(v_world + 0.03 * normal, 1.0)).xyz * 0.5 + 0.5;
    float sunlit = texture(hw_texture1, in_map);
    // With no normal, only the ambient light is left.
    vec3 lit = mix(hw_shade(color, vec3(0.0), v_world), hw_shade(color, normal, v_world), sunlit);
    pixel = vec4(mix(lit, texture(hw_texture2, reflect(v_world, normal)).rgb, v_mirror), 1.0);
}

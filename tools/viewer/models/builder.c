#include "tools/viewer/models/builder.h"

#include "sim/common/memory.h"

enum { MAX_ROD_SIDES = 16 };

static const hw_vertex_layout layout = {
    sizeof(vw_model_vertex),
    {{HW_ATTRIBUTE_FLOAT3, offsetof(vw_model_vertex, position)},
     {HW_ATTRIBUTE_SNORM8X4, offsetof(vw_model_vertex, normal)},
     {HW_ATTRIBUTE_UNORM8X4, offsetof(vw_model_vertex, color)},
     {HW_ATTRIBUTE_UNORM8X4, offsetof(vw_model_vertex, light)},
     [8] = {HW_ATTRIBUTE_UNORM16X2, offsetof(vw_model_vertex, pattern)}}};

vw_builder builder_begin(void) {
    vw_builder self = {.light.openness = UINT8_MAX};
    builder_reset_place(&self);
    return self;
}

void builder_reset_place(vw_builder *self) {
    self->place = basis_facing(VEC(0, 0, 0), VEC(0, 0, -1));
}

uint32_t builder_vertex(vw_builder *self, sim_vec3 position, sim_vec3 normal, vw_paint paint) {
    position = basis_point(&self->place, position);
    normal = sim_scale(sim_normalize(basis_direction(&self->place, normal)), INT8_MAX);
    const vw_model_vertex vertex = {
        .position = {XYZ_FLOAT(position)},
        .normal = {(int8_t)normal.x, (int8_t)normal.y, (int8_t)normal.z},
        .gloss = (int8_t)paint.gloss,
        .color = {(uint8_t)(paint.rgb >> 16), (uint8_t)(paint.rgb >> 8), (uint8_t)paint.rgb},
        .glow = paint.glow,
        .light = {self->light.daylight, self->light.openness, paint.grain}};
    return SIM_APPEND(self->vertices, self->vertex_count, vertex);
}

static void add_index(vw_builder *self, uint32_t index) {
    SIM_APPEND(self->indices, self->index_count, index);
}

void builder_triangle(vw_builder *self, uint32_t a, uint32_t b, uint32_t c) {
    add_index(self, a);
    add_index(self, b);
    add_index(self, c);
}

void builder_face(vw_builder *self, const sim_vec3 *corners, size_t count, vw_paint paint) {
    const sim_vec3 normal =
        sim_cross(sim_sub(corners[2], corners[0]), sim_sub(corners[count - 1], corners[1]));
    const uint32_t first = self->vertex_count;
    for (uint32_t i = 0; i < count; i++) {
        builder_vertex(self, corners[i], normal, paint);
        if (i >= 2) {
            builder_triangle(self, first, first + i - 1, first + i);
        }
    }
}

void builder_quad(vw_builder *self, sim_vec3 a, sim_vec3 b, sim_vec3 c, sim_vec3 d,
                  vw_paint paint) {
    builder_face(self, (const sim_vec3[]){a, b, c, d}, 4, paint);
}

void builder_set_pattern(vw_builder *self, const double u[2], const double v[2]) {
    for (uint32_t i = 0; i < 4; i++) {
        uint16_t *pattern = self->vertices[self->vertex_count - 4 + i].pattern;
        pattern[0] = (uint16_t)(64 * sim_clamp(u[i == 1 || i == 2], 0, 1023));
        pattern[1] = (uint16_t)(64 * sim_clamp(v[i / 2], 0, 1023));
    }
}

void builder_box(vw_builder *self, sim_vec3 from, sim_vec3 to, vw_paint paint) {
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    sim_vec3 corners[8];
    for (int i = 0; i < 8; i++) {
        corners[i] = VEC(i & 1 ? fmax(from.x, to.x) : fmin(from.x, to.x),
                         i & 2 ? fmax(from.y, to.y) : fmin(from.y, to.y),
                         i & 4 ? fmax(from.z, to.z) : fmin(from.z, to.z));
    }
    for (size_t i = 0; i < LENGTH_OF(faces); i++) {
        const uint8_t *face = faces[i];
        builder_quad(self, corners[face[0]], corners[face[1]], corners[face[2]], corners[face[3]],
                     paint);
    }
}

void builder_sweep(vw_builder *self, const vw_basis *near, const vw_basis *far,
                   const vw_profile_point *profile, size_t count, vw_paint paint) {
    for (size_t i = 0; i + 1 < count; i++) {
        const sim_vec3 a = {profile[i].x, profile[i].y, 0};
        const sim_vec3 b = {profile[i + 1].x, profile[i + 1].y, 0};
        builder_quad(self, basis_point(near, a), basis_point(near, b), basis_point(far, b),
                     basis_point(far, a), paint);
    }
}

void builder_rod(vw_builder *self, sim_vec3 from, sim_vec3 to, double radius_m, uint32_t sides,
                 vw_paint paint) {
    const sim_vec3 along = sim_normalize(sim_sub(to, from));
    const sim_vec3 right =
        sim_normalize(sim_cross(along, fabs(along.y) < 0.9 ? VEC(0, 1, 0) : VEC(0, 0, 1)));
    const vw_basis near = {from, right, sim_cross(right, along), sim_scale(along, -1)};
    const vw_basis far = {to, near.right, near.up, near.back};
    vw_profile_point ring[MAX_ROD_SIDES + 1];
    sim_vec3 ends[2][MAX_ROD_SIDES + 1];
    for (uint32_t i = 0; i <= sides; i++) {
        const double angle = 2 * SIM_PI * (i + 0.5) / sides;
        ring[i] = (vw_profile_point){radius_m * sin(angle), radius_m * cos(angle)};
        ends[0][i] = basis_point(&near, VEC(-ring[i].x, ring[i].y, 0));
        ends[1][i] = basis_point(&far, VEC(ring[i].x, ring[i].y, 0));
    }
    builder_sweep(self, &near, &far, ring, sides + 1, paint);
    builder_face(self, ends[0], sides, paint);
    builder_face(self, ends[1], sides, paint);
}

void builder_line(vw_builder *self, sim_vec3 from, sim_vec3 to) {
    const vw_paint wire = {.rgb = 0x26282a};
    add_index(self, builder_vertex(self, from, VEC(1, 0, 0), wire));
    add_index(self, builder_vertex(self, to, VEC(1, 0, 0), wire));
}

static hw_mesh_desc describe(const vw_builder *self) {
    return (hw_mesh_desc){.vertices = self->vertices,
                          .vertex_count = self->vertex_count,
                          .indices = self->indices,
                          .index_count = self->index_count,
                          .layout = &layout};
}

static hw_mesh finish(vw_builder *self, hw_mesh made) {
    free(self->vertices);
    free(self->indices);
    return made;
}

hw_mesh builder_create(vw_builder *self, hw_engine *engine) {
    const hw_mesh_desc desc = describe(self);
    return finish(self, hw_mesh_create(engine, &desc));
}

hw_mesh builder_load(vw_builder *self, hw_load *load) {
    const hw_mesh_desc desc = describe(self);
    return finish(self, desc.index_count > 0 ? hw_load_mesh(load, &desc) : (hw_mesh){0});
}

#include "render/resources/builtins.h"

#include "base/common.h"
#include "render/resources/edits.h"

#include <cglm/common.h>
#include <string.h>

#include "embedded/lit_frag_glsl.h"
#include "embedded/surface_vert_glsl.h"
#include "embedded/unlit_frag_glsl.h"

enum { SPHERE_COLUMNS = 24, SPHERE_ROWS = 12 };

/* Triangles for a grid of vertices whose rows run along u, seen from where u is right and v up. */
static void index_grid(uint16_t *index, int first, int columns, int rows) {
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const int low = first + row * (columns + 1) + column;
            const int high = low + columns + 1;
            const int corners[] = {low, low + 1, high + 1, low, high + 1, high};
            for (size_t i = 0; i < HW__COUNT(corners); i++) {
                *index++ = (uint16_t)corners[i];
            }
        }
    }
}

static hw_mesh create_mesh(hw__resources *resources, hw_vertex *vertices, size_t vertex_count,
                           const uint16_t *indices, size_t index_count) {
    for (size_t i = 0; i < vertex_count; i++) {
        memset(vertices[i].color, UINT8_MAX, sizeof vertices[i].color);
    }
    const hw_mesh_desc desc = {.vertices = vertices,
                               .vertex_count = (uint32_t)vertex_count,
                               .indices = indices,
                               .index_count = (uint32_t)index_count,
                               .index_type = HW_INDEX_UINT16};
    return hw__mesh_create(resources, &desc, HW__OWNED_BY_ENGINE);
}

static hw_mesh create_quad(hw__resources *resources) {
    hw_vertex vertices[4];
    uint16_t indices[6];
    for (int i = 0; i < 4; i++) {
        const float u = (float)(i & 1);
        const float v = (float)(i >> 1);
        vertices[i] = (hw_vertex){.position = {u, v, 0}, .normal = {0, 0, 1}, .uv = {u, v}};
    }
    index_grid(indices, 0, 1, 1);
    return create_mesh(resources, vertices, HW__COUNT(vertices), indices, HW__COUNT(indices));
}

static hw_mesh create_cube(hw__resources *resources) {
    /* For each face: the way it looks, then its u and v. */
    static const float faces[6][3][3] = {
        {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
        {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
        {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
    };
    hw_vertex vertices[6 * 4];
    uint16_t indices[6 * 6];
    for (int i = 0; i < 6 * 4; i++) {
        const float(*face)[3] = faces[i / 4];
        hw_vertex *vertex = &vertices[i];
        vertex->uv[0] = (float)(i & 1);
        vertex->uv[1] = (float)(i >> 1 & 1);
        for (int axis = 0; axis < 3; axis++) {
            vertex->normal[axis] = face[0][axis];
            vertex->position[axis] = face[0][axis] / 2 + face[1][axis] * (vertex->uv[0] - 0.5f) +
                                     face[2][axis] * (vertex->uv[1] - 0.5f);
        }
    }
    for (int face = 0; face < 6; face++) {
        index_grid(&indices[face * 6], face * 4, 1, 1);
    }
    return create_mesh(resources, vertices, HW__COUNT(vertices), indices, HW__COUNT(indices));
}

static hw_mesh create_sphere(hw__resources *resources) {
    hw_vertex vertices[(SPHERE_COLUMNS + 1) * (SPHERE_ROWS + 1)];
    uint16_t indices[SPHERE_COLUMNS * SPHERE_ROWS * 6];
    hw_vertex *vertex = vertices;
    for (int row = 0; row <= SPHERE_ROWS; row++) {
        for (int column = 0; column <= SPHERE_COLUMNS; column++) {
            const float u = (float)column / SPHERE_COLUMNS;
            const float v = (float)row / SPHERE_ROWS;
            const float x = sinf(GLM_PIf * v) * sinf(2 * GLM_PIf * u);
            const float y = -cosf(GLM_PIf * v);
            const float z = sinf(GLM_PIf * v) * cosf(2 * GLM_PIf * u);
            *vertex++ =
                (hw_vertex){.position = {x / 2, y / 2, z / 2}, .normal = {x, y, z}, .uv = {u, v}};
        }
    }
    index_grid(indices, 0, SPHERE_COLUMNS, SPHERE_ROWS);
    return create_mesh(resources, vertices, HW__COUNT(vertices), indices, HW__COUNT(indices));
}

static hw_shader create_shader(hw__resources *resources, const char *name, const char *fragment) {
    const hw_shader_desc desc = {.name = name, .vertex = surface_vert_glsl, .fragment = fragment};
    return hw__shader_create(resources, &desc, HW__OWNED_BY_ENGINE);
}

static hw_material create_material(hw__resources *resources, hw_material_desc desc) {
    return hw__material_create(resources, &desc, HW__OWNED_BY_ENGINE);
}

hw_result hw__builtins_create(hw__resources *resources) {
    hw_builtins *made = &resources->builtins;
    made->lit_shader = create_shader(resources, "lit", lit_frag_glsl);
    made->unlit_shader = create_shader(resources, "unlit", unlit_frag_glsl);
    if (!made->lit_shader.id || !made->unlit_shader.id) {
        return resources->reporter->error.code;
    }
    made->lit = create_material(resources, (hw_material_desc){.shader = made->lit_shader});
    made->unlit = create_material(resources, (hw_material_desc){.shader = made->unlit_shader});
    made->overlay = create_material(resources, (hw_material_desc){.shader = made->unlit_shader,
                                                                  .blend = HW_BLEND_ALPHA,
                                                                  .cull = HW_CULL_NONE,
                                                                  .layer = HW_LAYER_OVERLAY,
                                                                  .screen_space = true});
    made->cube = create_cube(resources);
    made->sphere = create_sphere(resources);
    made->quad = create_quad(resources);
    return resources->reporter->error.code;
}

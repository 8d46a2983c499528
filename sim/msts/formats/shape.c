#include "sim/msts/formats/shape.h"

#include "sim/common/memory.h"

#include <string.h>

typedef struct triple {
    float v[3];
} triple;

/* A vtx_state or a prim_state, with all that it refers to looked up. */
typedef struct state {
    uint32_t node;
    msts_surface surface;
} state;

/* Each table in a file refers only to those before it. */
typedef struct tables {
    msts_shape *shape;
    triple *points, *uvs, *normals;
    const char **shaders;
    uint32_t *texture_images;
    msts_wrap *wraps;
    state *vertex_states, *states;
    size_t point_count, uv_count, normal_count, shader_count, texture_count, wrap_count,
        vertex_state_count, state_count;
    size_t dropped_triangles;
} tables;

static void read_triple(msts_reader *r, triple **items, size_t *count) {
    const sim_vec3 v = msts_read_vector(r);
    if (msts_has_room(r, *count, MSTS_MAX_LIST, "points")) {
        SIM_APPEND(*items, *count, (triple){{(float)v.x, (float)v.y, (float)v.z}});
    }
}

static void read_node(msts_reader *r, msts_shape *shape) {
    msts_node node = {.name = msts_label(r), .parent = MSTS_NONE};
    msts_read_axes(r, &node.local);
    node.local.origin = msts_read_vector(r);
    if (msts_has_room(r, shape->node_count, MSTS_MAX_MATRICES, "matrices")) {
        SIM_APPEND(shape->nodes, shape->node_count, node);
    }
}

static msts_wrap read_wrap(msts_reader *r) {
    int32_t mode = 0;
    msts_flags(r);
    MSTS_EACH_OF(r, T_UV_OPS) {
        for (msts_child op = msts_begin_list(r); msts_next(r, &op);) {
            mode = op.count == 1 ? msts_int(r) : mode;
        }
    }
    return mode == 2 ? MSTS_MIRROR : (mode == 3 || mode == 4 ? MSTS_CLAMP : MSTS_REPEAT);
}

static state read_vertex_state(msts_reader *r, const tables *t) {
    static const msts_lighting FROM_MINUS_12[] = {MSTS_DARK,    MSTS_HALF_BRIGHT, MSTS_FOLIAGE,
                                                  MSTS_FOLIAGE, MSTS_FULL_BRIGHT, MSTS_SHINY,
                                                  MSTS_SHINY};
    msts_flags(r);
    const uint32_t node = msts_uint(r), lighting = msts_uint(r) + 12, wrap = msts_uint(r);
    return (state){node < t->shape->node_count ? node : 0,
                   {.lighting = lighting < 7 ? FROM_MINUS_12[lighting] : MSTS_LIT,
                    .wrap = wrap < t->wrap_count ? t->wraps[wrap] : MSTS_REPEAT}};
}

void msts_apply_shader(msts_surface *surface, const char *name) {
    static const struct {
        const char *name;
        msts_blend blend;
        bool lit;
    } SHADERS[] = {{"Tex", MSTS_SOLID, false},
                   {"BlendATex", MSTS_BLENDED, false},
                   {"BlendATexDiff", MSTS_BLENDED, true},
                   {"AddATex", MSTS_ADDED, false},
                   {"AddATexDiff", MSTS_ADDED, true}};
    for (size_t i = 0; i < sizeof SHADERS / sizeof *SHADERS; i++) {
        if (msts_same_name(name, SHADERS[i].name)) {
            surface->blend = SHADERS[i].blend;
            surface->lighting = SHADERS[i].lit ? surface->lighting : MSTS_FULL_BRIGHT;
        }
    }
}

static state read_state(msts_reader *r, const tables *t) {
    msts_flags(r);
    const uint32_t shader = msts_uint(r);
    uint32_t texture = MSTS_NONE;
    const int depth = r->depth;
    if (msts_enter(r, T_TEX_IDXS)) {
        msts_uint(r);
        texture = msts_has_number(r) ? msts_uint(r) : MSTS_NONE;
        msts_return_to(r, depth);
    }
    msts_number(r);
    const uint32_t index = msts_uint(r);
    state result = index < t->vertex_state_count ? t->vertex_states[index] : (state){0};
    result.surface.alpha_test = msts_int(r) == 1;
    const uint32_t image = texture < t->texture_count ? t->texture_images[texture] : MSTS_NONE;
    result.surface.image = image < t->shape->image_count ? image : MSTS_NONE;
    msts_apply_shader(&result.surface, shader < t->shader_count ? t->shaders[shader] : "");
    return result;
}

/* One whose point does not exist gets a NaN, by which its triangles are dropped. */
static msts_vertex read_vertex(msts_reader *r, const tables *t) {
    msts_vertex vertex = {.position = {NAN}, .normal = {0, 1, 0}};
    msts_flags(r);
    const uint32_t point = msts_uint(r), normal = msts_uint(r);
    msts_flags(r);
    msts_flags(r);
    const uint32_t uv = msts_enter(r, T_VERTEX_UVS) && msts_uint(r) > 0 ? msts_uint(r) : MSTS_NONE;
    if (point < t->point_count) {
        memcpy(vertex.position, &t->points[point], sizeof vertex.position);
    }
    if (normal < t->normal_count) {
        memcpy(vertex.normal, &t->normals[normal], sizeof vertex.normal);
    }
    if (uv < t->uv_count) {
        memcpy(vertex.uv, &t->uvs[uv], sizeof vertex.uv);
    }
    return vertex;
}

static void read_triangles(msts_reader *r, tables *t, size_t first_vertex) {
    msts_shape *shape = t->shape;
    msts_uint(r);
    while (msts_has_number(r) &&
           msts_has_room(r, shape->index_count / 3, MSTS_MAX_LIST, "triangles")) {
        size_t corners[3];
        bool whole = true;
        for (int i = 0; i < 3; i++) {
            whole &= msts_has_number(r);
            corners[i] = first_vertex + (msts_uint(r) & INT32_MAX);
            whole &=
                corners[i] < shape->vertex_count && !isnan(shape->vertices[corners[i]].position[0]);
        }
        t->dropped_triangles += !whole;
        for (int i = 0; whole && i < 3; i++) {
            SIM_APPEND(shape->indices, shape->index_count, (uint32_t)corners[(3 - i) % 3]);
        }
    }
}

static void read_primitives(msts_reader *r, tables *t, size_t first_vertex, uint32_t sub_object) {
    msts_shape *shape = t->shape;
    state current = {.surface.image = MSTS_NONE};
    for (msts_child child = msts_begin_list(r); msts_next(r, &child);) {
        const size_t first = shape->index_count;
        if (child.token == T_PRIM_STATE_IDX) {
            const uint32_t index = msts_uint(r);
            current = index < t->state_count ? t->states[index] : current;
        } else if (child.token == T_INDEXED_TRILIST && msts_enter(r, T_VERTEX_IDXS)) {
            read_triangles(r, t, first_vertex);
        }
        if (shape->index_count > first &&
            msts_has_room(r, shape->part_count, MSTS_MAX_PARTS, "parts")) {
            SIM_APPEND(shape->parts, shape->part_count,
                       (msts_part){(uint32_t)first, (uint32_t)(shape->index_count - first),
                                   (uint32_t)shape->level_count - 1, sub_object, current.node,
                                   current.surface});
        }
    }
}

static void read_sub_object(msts_reader *r, tables *t, uint32_t sub_object) {
    msts_shape *shape = t->shape;
    const size_t first_vertex = shape->vertex_count;
    MSTS_EACH(r, child) {
        if (child.token == T_VERTICES) {
            MSTS_EACH_LISTED(r, T_VERTEX) {
                if (msts_has_room(r, shape->vertex_count, MSTS_MAX_LIST, "vertices")) {
                    SIM_APPEND(shape->vertices, shape->vertex_count, read_vertex(r, t));
                }
            }
        } else if (child.token == T_PRIMITIVES) {
            read_primitives(r, t, first_vertex, sub_object);
        }
    }
}

bool msts_node_is_under(const msts_shape *shape, uint32_t node, uint32_t ancestor) {
    while (node != MSTS_NONE && node != ancestor) {
        node = shape->nodes[node].parent;
    }
    return node == ancestor;
}

static void read_hierarchy(msts_reader *r, msts_shape *shape) {
    msts_uint(r);
    for (uint32_t i = 0; i < shape->node_count && msts_has_number(r); i++) {
        const uint32_t parent = msts_uint(r);
        if (parent < shape->node_count && !msts_node_is_under(shape, parent, i)) {
            shape->nodes[i].parent = parent;
        }
    }
}

static void read_level(msts_reader *r, tables *t) {
    msts_shape *shape = t->shape;
    SIM_APPEND(shape->level_distances_m, shape->level_count, 0);
    uint32_t sub_object = 0;
    MSTS_EACH(r, child) {
        if (child.token == T_DISTANCE_LEVEL_HEADER) {
            MSTS_EACH(r, field) {
                if (field.token == T_DLEVEL_SELECTION) {
                    msts_floats(r, &shape->level_distances_m[shape->level_count - 1], 1);
                } else if (field.token == T_HIERARCHY && shape->level_count == 1 &&
                           child.count == 1 && field.count <= 2) {
                    read_hierarchy(r, shape);
                }
            }
        } else if (child.token == T_SUB_OBJECTS) {
            MSTS_EACH_LISTED(r, T_SUB_OBJECT) {
                read_sub_object(r, t, sub_object++);
            }
        }
    }
}

static void read_levels(msts_reader *r, tables *t) {
    msts_child control = msts_begin_list(r);
    if (msts_next_of(r, &control, T_LOD_CONTROL) && msts_enter(r, T_DISTANCE_LEVELS)) {
        MSTS_EACH_LISTED(r, T_DISTANCE_LEVEL) {
            if (msts_has_room(r, t->shape->level_count, MSTS_MAX_PARTS, "levels of detail")) {
                read_level(r, t);
            }
        }
    }
}

/* Reads an item of any of the tables. */
static void read_item(msts_reader *r, tables *t, msts_token table, msts_token item) {
    if (item == T_POINT) {
        read_triple(r, &t->points, &t->point_count);
    } else if (item == T_UV_POINT) {
        read_triple(r, &t->uvs, &t->uv_count);
    } else if (item == T_VECTOR && table == T_NORMALS) {
        read_triple(r, &t->normals, &t->normal_count);
    } else if (item == T_MATRIX) {
        read_node(r, t->shape);
    } else if (item == T_NAMED_SHADER) {
        SIM_APPEND(t->shaders, t->shader_count, msts_name(r));
    } else if (item == T_IMAGE &&
               msts_has_room(r, t->shape->image_count, MSTS_MAX_PARTS, "images")) {
        SIM_APPEND(t->shape->images, t->shape->image_count, msts_name(r));
    } else if (item == T_TEXTURE) {
        SIM_APPEND(t->texture_images, t->texture_count, msts_uint(r));
    } else if (item == T_LIGHT_MODEL_CFG) {
        SIM_APPEND(t->wraps, t->wrap_count, read_wrap(r));
    } else if (item == T_VTX_STATE) {
        SIM_APPEND(t->vertex_states, t->vertex_state_count, read_vertex_state(r, t));
    } else if (item == T_PRIM_STATE) {
        SIM_APPEND(t->states, t->state_count, read_state(r, t));
    }
}

static void read_tables(msts_reader *r, tables *t) {
    MSTS_EACH(r, table) {
        if (table.token == T_LOD_CONTROLS) {
            read_levels(r, t);
        } else if (table.token != T_UNKNOWN) {
            for (msts_child item = msts_begin_list(r); msts_next(r, &item);) {
                read_item(r, t, table.token, item.token);
            }
        }
    }
}

/* Modelling tools leave a translation in some roots, which the simulators never applied. */
static void place_nodes(msts_shape *shape) {
    if (shape->node_count == 0) {
        SIM_APPEND(shape->nodes, shape->node_count,
                   (msts_node){.name = "", .parent = MSTS_NONE, .local = MSTS_IDENTITY});
    }
    for (msts_node *node = shape->nodes; node != SIM_END(shape->nodes, shape->node_count); node++) {
        if (node->parent == MSTS_NONE) {
            node->local.origin = (sim_vec3){0};
        }
    }
    for (msts_node *node = shape->nodes; node != SIM_END(shape->nodes, shape->node_count); node++) {
        node->rest = node->local;
        for (uint32_t up = node->parent; up != MSTS_NONE; up = shape->nodes[up].parent) {
            node->rest = msts_compose(&shape->nodes[up].local, &node->rest);
        }
    }
}

static void find_bounds(msts_shape *shape) {
    sim_vec3 low = {INFINITY, INFINITY, INFINITY}, high = sim_scale(low, -1);
    for (const msts_part *part = shape->parts; part != SIM_END(shape->parts, shape->part_count);
         part++) {
        for (uint32_t i = 0; i < part->index_count; i++) {
            const float *v = shape->vertices[shape->indices[part->first_index + i]].position;
            const sim_vec3 p =
                msts_place(&shape->nodes[part->node].rest, (sim_vec3){v[0], v[1], v[2]});
            low = (sim_vec3){fmin(low.x, p.x), fmin(low.y, p.y), fmin(low.z, p.z)};
            high = (sim_vec3){fmax(high.x, p.x), fmax(high.y, p.y), fmax(high.z, p.z)};
        }
    }
    shape->low = low;
    shape->high = high;
}

bool msts_read_shape(const msts_file *file, msts_shape *shape, sim_error *error) {
    *shape = (msts_shape){0};
    msts_reader r;
    tables t = {.shape = shape};
    msts_open(&r, file, &shape->strings);
    if (msts_enter_main(&r, T_SHAPE, "shape")) {
        read_tables(&r, &t);
    }
    if (shape->level_count == 0) {
        msts_fail(&r, "it is damaged or cut short: it has no geometry");
    }
    void *const used[] = {t.points,         t.uvs,   t.normals,       t.shaders,
                          t.texture_images, t.wraps, t.vertex_states, t.states};
    for (size_t i = 0; i < sizeof used / sizeof *used; i++) {
        free(used[i]);
    }
    if (!msts_close(&r, error)) {
        return false;
    }
    if (t.dropped_triangles > 0) {
        msts_warn(file->warnings, MSTS_DAMAGED_FILE, file->label,
                  "%s: %zu of its triangles have corners that do not exist, and are left out",
                  file->label, t.dropped_triangles);
    }
    place_nodes(shape);
    if (shape->part_count > 0) {
        find_bounds(shape);
    }
    return true;
}

void msts_shape_drop_geometry(msts_shape *shape) {
    free(shape->vertices);
    free(shape->indices);
    free(shape->parts);
    shape->vertices = NULL;
    shape->indices = NULL;
    shape->parts = NULL;
    shape->vertex_count = shape->index_count = shape->part_count = 0;
}

void msts_shape_free(msts_shape *shape) {
    msts_shape_drop_geometry(shape);
    free(shape->nodes);
    free(shape->images);
    free(shape->level_distances_m);
    msts_strings_free(&shape->strings);
    *shape = (msts_shape){0};
}

msts_shape_notes msts_read_shape_notes(const msts_file *shape) {
    msts_shape_notes notes = {0};
    const msts_file *file =
        msts_find(shape->folder, "%.*s.sd", msts_stem_length(shape->name), shape->name);
    if (file == NULL) {
        return notes;
    }
    msts_strings strings = {0};
    msts_reader r;
    msts_open(&r, file, &strings);
    if (msts_enter_main(&r, T_SHAPE, "shape description")) {
        MSTS_EACH(&r, field) {
            if (field.token == T_ESD_ALTERNATIVE_TEXTURE) {
                notes.variants = msts_uint(&r);
            }
            notes.night_sub_object |= field.token == T_ESD_SUBOBJ;
        }
    }
    msts_close_or_warn(&r);
    msts_strings_free(&strings);
    return notes;
}

/* Shapes (.s) and their descriptions (.sd). Fronts of triangles are counter-clockwise. */
#pragma once

#include "sim/msts/formats/space.h"

#define MSTS_NONE UINT32_MAX

typedef enum msts_blend { MSTS_SOLID, MSTS_BLENDED, MSTS_ADDED } msts_blend;
typedef enum msts_wrap { MSTS_REPEAT, MSTS_MIRROR, MSTS_CLAMP } msts_wrap;

typedef enum msts_lighting {
    MSTS_LIT,
    MSTS_SHINY,
    MSTS_FOLIAGE, /* lit alike from every side */
    MSTS_DARK,
    MSTS_HALF_BRIGHT,
    MSTS_FULL_BRIGHT,
} msts_lighting;

typedef struct msts_surface {
    uint32_t image; /* MSTS_NONE for no texture */
    msts_blend blend;
    msts_lighting lighting;
    msts_wrap wrap;
    bool alpha_test;
} msts_surface;

typedef struct msts_vertex {
    float position[3], normal[3], uv[2]; /* v grows downward */
} msts_vertex;

/** Triangles with one surface, in the frame of one node. */
typedef struct msts_part {
    uint32_t first_index, index_count;
    uint32_t level, sub_object, node;
    msts_surface surface;
} msts_part;

typedef struct msts_node {
    const char *name;
    uint32_t parent;      /* MSTS_NONE for a root; there are no cycles */
    msts_transform local; /* in its parent's frame */
    msts_transform rest;  /* in the shape's frame */
} msts_node;

typedef struct msts_shape {
    msts_vertex *vertices;
    uint32_t *indices;
    msts_part *parts; /* by level, and then in the file's order */
    msts_node *nodes; /* at least one */
    const char **images;
    float *level_distances_m; /* how far each level is drawn, the finest first; at least one */
    size_t vertex_count, index_count, part_count, node_count, image_count, level_count;
    sim_vec3 low, high; /* the bounds of all levels, at rest */
    msts_strings strings;
} msts_shape;

/** Every index in the result is in range. Free the shape in any case. */
bool msts_read_shape(const msts_file *file, msts_shape *shape, sim_error *error);
void msts_shape_free(msts_shape *shape);

/** Frees its vertices, indices and parts, and keeps the rest. */
void msts_shape_drop_geometry(msts_shape *shape);

/** Whether `node` is `ancestor` or hangs from it. */
bool msts_node_is_under(const msts_shape *shape, uint32_t node, uint32_t ancestor);

/** Reads the name of a shader, such as BlendATexDiff, into a surface. */
void msts_apply_shader(msts_surface *surface, const char *name);

/** The subfolders in which a shape's textures have variants. */
typedef enum msts_variant {
    MSTS_VARIANT_SNOW = 0x3,
    MSTS_VARIANT_SEASONS = 0xfc, /* spring, autumn and winter; then the same while it snows */
    MSTS_VARIANT_NIGHT = 0x100,
} msts_variant;

typedef struct msts_shape_notes {
    uint32_t variants;     /* msts_variant bits */
    bool night_sub_object; /* sub-object 1 shows only at night */
} msts_shape_notes;

/** Reads the .sd beside a shape, if there is one. A damaged one costs a warning. */
msts_shape_notes msts_read_shape_notes(const msts_file *shape);

/* A world file (.w): the objects that are placed on one tile, and that can be seen. */
#pragma once

#include "sim/msts/formats/sections.h"

enum { MSTS_DYNAMIC_ARCS = 5 };

typedef enum msts_object_kind {
    MSTS_STATIC,
    MSTS_TRACK_PIECE, /* roads too */
    MSTS_SIGNAL,
    MSTS_DYNAMIC_TRACK,
    MSTS_FOREST,
    MSTS_TRANSFER,
} msts_object_kind;

typedef struct msts_object {
    msts_object_kind kind;
    uint32_t uid;
    const char *file; /* the first three kinds' shape; a forest's or a transfer's texture */
    bool global;      /* the shape is in GLOBAL/SHAPES */
    msts_transform place;
    union {
        uint32_t signal_parts; /* bit k switches on the shape's part k in sigcfg.dat */
        msts_arc arcs[MSTS_DYNAMIC_ARCS];
        struct {
            float area_m[2]; /* along its x and z; a transfer has only this */
            float tree_m[2]; /* width and height */
            float scales[2]; /* least and greatest */
            uint32_t population;
        };
    };
} msts_object;

typedef struct msts_objects {
    msts_object *items;
    size_t count;
    msts_strings strings;
} msts_objects;

/** An object that cannot be used costs a warning. Those before a failure stay, so free them in any
 *  case. */
bool msts_read_objects(const msts_file *file, msts_tile tile, msts_objects *objects,
                       sim_error *error);
void msts_objects_free(msts_objects *objects);

static inline bool msts_has_shape(const msts_object *object) {
    return object->kind <= MSTS_SIGNAL;
}

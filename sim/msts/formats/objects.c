#include "sim/msts/formats/objects.h"

#include "sim/common/memory.h"

enum { FLAG_GLOBAL = 0x200000 };

static bool kind_of(msts_token token, msts_object_kind *kind) {
    static const struct {
        msts_token token;
        msts_object_kind kind;
    } KINDS[] = {{T_STATIC, MSTS_STATIC},          {T_GANTRY, MSTS_STATIC},
                 {T_COLLIDEOBJECT, MSTS_STATIC},   {T_SPEEDPOST, MSTS_STATIC},
                 {T_LEVELCR, MSTS_STATIC},         {T_PICKUP, MSTS_STATIC},
                 {T_TRACKOBJ, MSTS_TRACK_PIECE},   {T_SIGNAL, MSTS_SIGNAL},
                 {T_DYNTRACK, MSTS_DYNAMIC_TRACK}, {T_FOREST, MSTS_FOREST},
                 {T_TRANSFER, MSTS_TRANSFER}};
    for (size_t i = 0; i < sizeof KINDS / sizeof *KINDS; i++) {
        if (KINDS[i].token == token) {
            *kind = KINDS[i].kind;
            return true;
        }
    }
    return false;
}

static void read_forest_field(msts_reader *r, msts_token field, msts_object *forest) {
    if (field == T_TREETEXTURE) {
        forest->file = msts_name(r);
    } else if (field == T_AREA) {
        msts_floats(r, forest->area_m, 2);
    } else if (field == T_TREESIZE) {
        msts_floats(r, forest->tree_m, 2);
    } else if (field == T_SCALERANGE) {
        msts_floats(r, forest->scales, 2);
    } else if (field == T_POPULATION) {
        forest->population = msts_uint(r);
    }
}

static void read_own_field(msts_reader *r, msts_token field, msts_object *object) {
    if (object->kind == MSTS_FOREST) {
        read_forest_field(r, field, object);
    } else if (field == T_FILENAME) {
        object->file = msts_name(r);
    } else if (object->kind == MSTS_SIGNAL && field == T_SIGNALSUBOBJ) {
        object->signal_parts = msts_flags(r);
    } else if (object->kind == MSTS_TRANSFER && (field == T_WIDTH || field == T_HEIGHT)) {
        msts_floats(r, &object->area_m[field == T_HEIGHT], 1);
    } else if (object->kind == MSTS_DYNAMIC_TRACK && field == T_TRACKSECTIONS) {
        size_t count = 0;
        MSTS_EACH_OF(r, T_TRACKSECTION) {
            if (count < MSTS_DYNAMIC_ARCS) {
                object->arcs[count++] = msts_read_dynamic_arc(r, &(uint32_t){0});
            }
        }
    }
}

/* Returns NULL, or else what the object lacks. */
static const char *read_object(msts_reader *r, msts_tile tile, msts_object *object) {
    bool placed = false, turned = false;
    MSTS_EACH(r, field) {
        if (field.token == T_UID) {
            object->uid = msts_uint(r);
        } else if (field.token == T_STATICFLAGS) {
            object->global |= (msts_flags(r) & FLAG_GLOBAL) != 0;
        } else if (field.token == T_POSITION) {
            placed = msts_has_number(r);
            object->place.origin = sim_add(msts_tile_centre(tile), msts_read_vector(r));
        } else if (field.token == T_QDIRECTION || field.token == T_MATRIX3X3) {
            turned = true;
            (field.token == T_QDIRECTION ? msts_read_quaternion : msts_read_axes)(r,
                                                                                  &object->place);
        } else {
            read_own_field(r, field.token, object);
        }
    }
    if (!placed || !turned) {
        return placed ? "orientation" : "position";
    }
    if (object->kind != MSTS_DYNAMIC_TRACK && object->file[0] == '\0') {
        return msts_has_shape(object) ? "shape" : "texture";
    }
    return NULL;
}

static void read_tile(msts_reader *r, msts_tile tile, msts_objects *objects) {
    size_t trees = 0;
    MSTS_EACH(r, child) {
        msts_object object = {.file = "", .arcs = {{0}}};
        if (!kind_of(child.token, &object.kind) ||
            !msts_has_room(r, child.count - 1, MSTS_MAX_OBJECTS, "objects")) {
            continue;
        }
        object.global = object.kind == MSTS_TRACK_PIECE;
        const char *lack = read_object(r, tile, &object);
        const size_t more_trees = object.kind == MSTS_FOREST ? object.population : 0;
        if (lack == NULL && trees + more_trees > MSTS_MAX_TREES) {
            lack = "room under the limit of 200000 trees a tile";
        }
        if (lack == NULL) {
            trees += more_trees;
            SIM_APPEND(objects->items, objects->count, object);
        } else if (r->state == MSTS_READING) {
            msts_warn(r->file->warnings, MSTS_BAD_OBJECT, NULL,
                      "%s: UiD %u has no %s, and is left out", r->file->label, object.uid, lack);
        }
    }
}

bool msts_read_objects(const msts_file *file, msts_tile tile, msts_objects *objects,
                       sim_error *error) {
    *objects = (msts_objects){0};
    msts_reader r;
    msts_open(&r, file, &objects->strings);
    if (msts_enter_main(&r, T_TR_WORLDFILE, "world")) {
        read_tile(&r, tile, objects);
    }
    return msts_close(&r, error);
}

void msts_objects_free(msts_objects *objects) {
    free(objects->items);
    msts_strings_free(&objects->strings);
    *objects = (msts_objects){0};
}

#include "sim/msts/assets.h"

const msts_file *msts_find_shape(const msts_route *route, const msts_file *world_file,
                                 const msts_object *object) {
    const msts_file *folders[] = {msts_find(route->folder, "SHAPES"),
                                  msts_find(route->root, "GLOBAL/SHAPES"),
                                  msts_find(route->folder, "GLOBAL/SHAPES")};
    const msts_file *file = msts_find(folders[object->global], "%s", object->file);
    /* A name that climbs into the route's folder breaks when that is renamed. */
    for (int i = 0; file == NULL && i < 3; i++) {
        file = msts_find(folders[i], "%s", msts_base_name(object->file));
    }
    if (file == NULL) {
        msts_warn(route->root->warnings, MSTS_MISSING_SHAPE, msts_base_name(object->file),
                  "%s: UiD %u: the shape %s is missing from %s", world_file->label, object->uid,
                  object->file, object->global ? "GLOBAL/SHAPES" : "SHAPES");
    }
    return file;
}

msts_texture_search msts_scenery_search(const msts_route *route, const msts_file *user,
                                        msts_climate climate) {
    return (msts_texture_search){.user = user,
                                 .folders = {msts_find(route->folder, "TEXTURES"),
                                             msts_find(route->root, "GLOBAL/TEXTURES"),
                                             user != NULL ? user->folder : NULL},
                                 .climate = climate};
}

msts_texture_search msts_shape_search(const msts_route *route, const msts_file *shape,
                                      msts_shape_notes notes, msts_climate climate) {
    msts_texture_search search = msts_scenery_search(route, shape, climate);
    const bool global = shape->folder == msts_find(route->root, "GLOBAL/SHAPES");
    search.variants = notes.variants | (global ? MSTS_VARIANT_SNOW : 0);
    return search;
}

msts_texture_search msts_vehicle_search(const msts_file *folder, const msts_file *shape,
                                        msts_shape_notes notes, msts_climate climate) {
    return (msts_texture_search){shape, {folder, shape->folder}, notes.variants, climate};
}

msts_texture_search msts_terrain_search(const msts_route *route, const msts_file *tile,
                                        msts_climate climate) {
    return (msts_texture_search){
        tile, {msts_find(route->folder, "TERRTEX")}, MSTS_VARIANT_SNOW, climate};
}

static const msts_file *find_in(const msts_file *folder, const char *subfolder, const char *name) {
    const int stem = msts_stem_length(name);
    const msts_file *file = msts_find(folder, "%s/%.*s.dds", subfolder, stem, name);
    return file != NULL ? file : msts_find(folder, "%s/%.*s.ace", subfolder, stem, name);
}

static const msts_file *find_variant(const msts_texture_search *search, const char *subfolder,
                                     const char *name) {
    const msts_file *file = NULL;
    for (int i = 0; file == NULL && i < 6; i++) {
        file = find_in(search->folders[i % 3], subfolder, i < 3 ? name : msts_base_name(name));
    }
    return file;
}

const msts_file *msts_find_texture(const msts_texture_search *search, const char *name) {
    static const char *const SEASONS[] = {"Spring",     "Autumn",     "Winter",
                                          "SpringSnow", "AutumnSnow", "WinterSnow"};
    const msts_climate climate = search->climate;
    const msts_file *file = NULL;
    if (climate.season != MSTS_SUMMER) {
        const uint32_t season =
            (climate.season == MSTS_SPRING ? 0 : climate.season - 1u) + (climate.snowing ? 3 : 0);
        if (search->variants & MSTS_VARIANT_SNOW &&
            (climate.snowing || climate.season == MSTS_WINTER)) {
            file = find_variant(search, "Snow", name);
        }
        if (file == NULL && search->variants & 4u << season) {
            file = find_variant(search, SEASONS[season], name);
        }
    }
    file = file != NULL ? file : find_variant(search, "", name);
    if (file == NULL && search->user != NULL && name[0] != '\0') {
        msts_warn(search->user->warnings, MSTS_MISSING_TEXTURE, name,
                  "%s: the texture %s is missing", search->user->label, name);
    }
    return file;
}

const msts_file *msts_find_night_texture(const msts_texture_search *search, const char *name) {
    return search->variants & MSTS_VARIANT_NIGHT ? find_variant(search, "Night", name) : NULL;
}

/* Where a route keeps the shapes and textures that its files name. Each search that fails is a
 * warning, which says where the name was used, and returns NULL. */
#pragma once

#include "sim/msts/route.h"

/** What decides between a texture's seasonal variants. */
typedef struct msts_climate {
    msts_season season;
    bool snowing;
} msts_climate;

/** A name in a file, and where to look for it. */
typedef struct msts_texture_search {
    const msts_file *user;       /* the file that names it; NULL if it may be absent */
    const msts_file *folders[3]; /* in turn; any may be NULL */
    uint32_t variants;           /* msts_variant bits */
    msts_climate climate;
} msts_texture_search;

const msts_file *msts_find_shape(const msts_route *route, const msts_file *world_file,
                                 const msts_object *object);

/** The search for the textures of a shape on the route, or of a forest or transfer in a world
 *  file, with no variants yet. */
msts_texture_search msts_scenery_search(const msts_route *route, const msts_file *user,
                                        msts_climate climate);

/** The same for a shape, with its variants. */
msts_texture_search msts_shape_search(const msts_route *route, const msts_file *shape,
                                      msts_shape_notes notes, msts_climate climate);

/** The same for a shape of the vehicle in `folder`. */
msts_texture_search msts_vehicle_search(const msts_file *folder, const msts_file *shape,
                                        msts_shape_notes notes, msts_climate climate);

msts_texture_search msts_terrain_search(const msts_route *route, const msts_file *tile,
                                        msts_climate climate);

/** A .dds and an .ace with one stem stand in for each other, and the .dds is preferred. */
const msts_file *msts_find_texture(const msts_texture_search *search, const char *name);

/** NULL, with no warning, if there is none. */
const msts_file *msts_find_night_texture(const msts_texture_search *search, const char *name);

/* The shapes and textures of Open Rails as content, and the few materials that draw them all. */
#pragma once

#include "sim/msts/assets.h"
#include "tools/viewer/draw/scene.h"

/** What chooses among a shape's textures. */
typedef struct vw_look {
    msts_climate climate;
    bool night;
} vw_look;

/** Fixed once the engine runs, so any thread may read it. */
typedef struct vw_library {
    const vw_scene *scene;
    const msts_route *route; /* NULL for a train on another kind of line */
    msts_season season;
    uint32_t anisotropy; /* none in software: llvmpipe has taken minutes over one frame with it */
    bool rich;           /* high quality */
    uint64_t pixel_formats; /* as in hw_gpu_info */
    hw_content_type images, shapes;
    hw_material solid, masked, blended, added;
    /* Sampled as the files are, since a software renderer compiles anew for each kind of texture.
     */
    hw_texture white;
    hw_material caster; /* zero without shadows */
} vw_library;

/** False, with the cause logged, on failure. */
bool library_start(vw_library *library, const vw_scene *scene, const msts_route *route,
                   msts_season season);

typedef enum vw_shading { SHADING_SOLID, SHADING_ALPHA, SHADING_GROUND } vw_shading;

hw_material library_material(const vw_library *self, vw_shading shading, hw_material_desc desc);

/** This frame's. Thread: updater. */
vw_look library_look(const vw_library *self);

/** From 1, as a version or for a key. */
static inline uint32_t look_number(vw_look look) {
    return 1u + look.climate.snowing + 2u * look.night;
}

/** Warnings that go to the standard error, with a summary in place of many that are alike. */
msts_warnings *library_warnings(void);

#define NO_NEED UINT32_MAX

/** In a second stage, the data of a need; NULL for NO_NEED, or if it could not be loaded. */
static inline const void *need_data(const hw_load_request *request, uint32_t need) {
    return need < request->need_count && request->needs[need].state == HW_CONTENT_READY
               ? request->needs[need].data
               : NULL;
}

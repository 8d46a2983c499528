/* What the drawers share, the world's own included: the frame's passes, and common materials. */
#pragma once

#include "tools/viewer/draw/atmosphere.h"
#include "tools/viewer/draw/labels.h"
#include "tools/viewer/game/game.h"
#include "tools/viewer/models/builder.h"

#include <headway/headway.h>

enum { SCENE_TUNNEL_MOUTHS = 4 };

enum { SCENE_CASTS_NO_SHADOW = 1 }; /* a tag for the parts of a batch */

/** Opaque things are drawn by rising order: what hides most of the rest first, the sky last. */
enum { ORDER_MODELS, ORDER_TERRAIN, ORDER_SKY };

/** The block that shaders/common.glsl declares and describes. */
typedef struct vw_scene_uniforms {
    vw_atmosphere air;
    float eye[3], drift;
    float headlight_position[3], wetness;
    float headlight_beam[3], snow_cover;
    float mouths[SCENE_TUNNEL_MOUTHS][2][4];
    float shadow_matrix[16];
} vw_scene_uniforms;

/** How a kind of model is drawn in the main pass, and in the shadow pass if there is one. */
typedef struct vw_surface {
    hw_material lit, caster;
} vw_surface;

/** What the camera drawer works out each frame for those that follow it. */
typedef struct vw_scene_frame {
    vw_shot shot;
    vw_atmosphere air;
    hw_pass main_pass, shadow_pass;
    const hw_view *view, *shadow_view; /* the second is NULL without a shadow pass */
    bool loading;                      /* content is wanted, but only a loading screen is drawn */
    bool underground;
    double visibility_m;
    sim_vec3 ahead;                       /* where the camera is likely to be in a few seconds */
    sim_vec3 mouths[SCENE_TUNNEL_MOUTHS]; /* the nearest tunnel mouths */
    size_t mouth_count;
} vw_scene_frame;

typedef struct vw_scene {
    const vw_game *game;
    const vw_world *world;
    hw_engine *engine;
    bool headless; /* nobody sees a held frame, so the world is left out of it */
    vw_scene_frame current;
    vw_labels labels;

    hw_texture noise, shadow_map;
    vw_surface model, prop;
    hw_material sky, translucent, wires, precipitation;
    hw_mesh cars[SIM_TRAIN_MAX_CARS], bogie, shade, cab, drops;
} vw_scene;

/** Creates the shared textures and materials. False, with the cause logged, on failure. */
bool scene_start(vw_scene *scene, hw_engine *engine, const vw_game *game, bool headless);

/** Adds a drawer after those that are there. */
bool scene_add_drawer(const vw_scene *self, const char *name,
                      void (*draw)(hw_frame *frame, void *user), void *user);

/** Creates a material from two shader stages, with common.glsl, the noise and the shadow map.
 *  `variant` is the shaders' VARIANT. */
hw_material scene_material(const vw_scene *self, hw_shader_desc shader, bool variant,
                           hw_material_desc material);

/** The same for drawing into the shadow map, which it must not also read. */
hw_material scene_caster(const vw_scene *self, hw_shader_desc shader, bool variant);

/** Queues a model in each pass that can see the sphere about `centre`. */
void scene_draw(const vw_scene *self, hw_frame *frame, vw_surface surface, hw_draw_desc draw,
                sim_vec3 centre, double radius_m);

/** Queues a batch in the main pass and, with the `caster` if there is one, in the shadow pass. */
void scene_draw_batch(const vw_scene *self, hw_frame *frame, hw_batch batch, sim_vec3 origin,
                      hw_material caster);

/** What to multiply distances by, in choosing detail: a telephoto lens brings things nearer. */
static inline double scene_zoom(const vw_scene *self) {
    return sim_clamp(self->current.shot.fov_rad / 0.9, 0.6, 1);
}

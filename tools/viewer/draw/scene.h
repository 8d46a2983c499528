/* The seven drawers, and what they share. Each has a file of its name. */
#pragma once

#include "tools/viewer/draw/atmosphere.h"
#include "tools/viewer/game/game.h"
#include "tools/viewer/models/props.h"

#include <headway/headway.h>

enum { SCENE_BORES = 4 };

/** Opaque things are drawn by rising order: what hides most of the rest first, the sky last. */
enum { ORDER_MODELS, ORDER_TERRAIN, ORDER_SKY };

/** The block that shaders/common.glsl declares and describes. */
typedef struct vw_scene_uniforms {
    vw_atmosphere air;
    float eye[3], drift;
    float headlight_position[3], wetness;
    float headlight_beam[3], snow_cover;
    float bores[SCENE_BORES][2][4];
    float shadow_matrix[16];
} vw_scene_uniforms;

/** How a kind of model is drawn in the main pass, and in the shadow pass if there is one. */
typedef struct vw_surface {
    hw_material lit, caster;
} vw_surface;

/** What the camera drawer works out each frame for those that follow it. */
typedef struct vw_stage {
    vw_shot shot;
    vw_atmosphere air;
    hw_pass main_pass, shadow_pass;
    const hw_view *view, *shadow_view; /* the second is NULL without a shadow pass */
    bool loading;                      /* content is wanted, but only a loading screen is drawn */
    bool underground;
    double visibility_m;
    sim_vec3 ahead;              /* where the camera is likely to be in a few seconds */
    sim_vec3 bores[SCENE_BORES]; /* the nearest tunnel mouths */
    size_t bore_count;
} vw_stage;

typedef struct vw_scene {
    const vw_game *game;
    const vw_land *land;
    hw_engine *engine;
    bool headless; /* nobody sees a held frame, so the world is left out of it */
    vw_stage stage;

    hw_texture noise, shadow_map;
    vw_surface model, prop;
    hw_material sky, terrain, bored_terrain, translucent, wires, precipitation;
    hw_mesh props[PROP_KIND_COUNT][PROP_DETAIL_COUNT];
    hw_mesh cars[SIM_TRAIN_MAX_CARS], bogie, shade, cab, drops;
} vw_scene;

/** Creates the resources and adds the drawers. False, with the cause logged, on failure. */
bool scene_start(vw_scene *scene, hw_engine *engine, const vw_game *game, bool headless);

/** Creates a material from two shader stages, with common.glsl, the noise and the shadow map.
 *  `variant` is the shaders' VARIANT. */
hw_material scene_material(const vw_scene *self, hw_shader_desc shader, bool variant,
                           hw_material_desc material);

/** Queues a model in each pass that can see the sphere about `centre`. */
void scene_draw(const vw_scene *self, hw_frame *frame, vw_surface surface, hw_draw_desc draw,
                sim_vec3 centre, double radius_m);

/* Each drawer has a function that creates its resources, and one for hw_drawer_desc. */
bool camera_prepare(vw_scene *scene);
void camera_draw(hw_frame *frame, void *user);
bool sky_prepare(vw_scene *scene);
void sky_draw(hw_frame *frame, void *user);
bool terrain_prepare(vw_scene *scene);
void terrain_draw(hw_frame *frame, void *user);
bool scenery_prepare(vw_scene *scene);
void scenery_draw(hw_frame *frame, void *user);
bool train_prepare(vw_scene *scene);
void train_draw(hw_frame *frame, void *user);
bool precipitation_prepare(vw_scene *scene);
void precipitation_draw(hw_frame *frame, void *user);
void info_draw(hw_frame *frame, void *user);

/* Rain and snow: one mesh of drops, which the shader moves and wraps about the camera. */
#include "tools/viewer/draw/drawers.h"

#include "embedded/precipitation_frag_glsl.h"
#include "embedded/precipitation_vert_glsl.h"
#include "sim/common/memory.h"
#include "tools/viewer/common/noise.h"

enum { CORNERS = 3 };
static const double box_m = 32; /* as in the shader */

typedef struct drop_vertex {
    float seed[3], corner[2];
} drop_vertex;

typedef struct vw_fall {
    sim_vec3 velocity_mps;
    double width_m;
    double shutter_s; /* the length of a streak, in time */
    float opacity;
} vw_fall;

static const vw_fall rain = {{1.2, -9, 0.6}, 0.007, 0.03, 0.5f};
static const vw_fall snow = {{0.7, -1.4, 0.4}, 0.035, 0.003, 1};

static bool create_resources(vw_scene *self) {
    /* A triangle about the unit circle, which the fragment shader fills. */
    static const float corners[CORNERS][2] = {{-1.74f, -1}, {1.74f, -1}, {0, 2}};
    static const hw_vertex_layout layout = {sizeof(drop_vertex),
                                            {{HW_ATTRIBUTE_FLOAT3, offsetof(drop_vertex, seed)},
                                             {HW_ATTRIBUTE_FLOAT2, offsetof(drop_vertex, corner)}}};
    const uint32_t count = CORNERS * self->world->quality->drops;
    drop_vertex *vertices = SIM_NEW(drop_vertex, count);
    for (uint32_t i = 0; i < count; i++) {
        vertices[i] = (drop_vertex){.corner = {corners[i % CORNERS][0], corners[i % CORNERS][1]}};
        for (int axis = 0; axis < 3; axis++) {
            vertices[i].seed[axis] = (float)noise_random(i / CORNERS, axis, 0);
        }
    }
    self->drops = hw_mesh_create(
        self->engine,
        &(hw_mesh_desc){.vertices = vertices, .vertex_count = count, .layout = &layout});
    free(vertices);
    self->precipitation =
        scene_material(self,
                       (hw_shader_desc){.name = "precipitation",
                                        .vertex = precipitation_vert_glsl,
                                        .fragment = precipitation_frag_glsl},
                       false, (hw_material_desc){.blend = HW_BLEND_ALPHA, .cull = HW_CULL_NONE});
    return self->drops.id && self->precipitation.id;
}

static sim_vec3 camera_velocity_mps(const vw_game *game) {
    const sim_train *train = &game->service.train;
    if (rig_shown(&game->rig) != CAMERA_CAB && rig_shown(&game->rig) != CAMERA_CHASE) {
        return VEC(0, 0, 0);
    }
    return sim_scale(sim_track_pose(game->service.track, train->distance_m).tangent,
                     train->speed_mps);
}

static void draw_fall(const vw_scene *self, hw_frame *frame, const vw_fall *fall, double amount) {
    const uint32_t drops = (uint32_t)(amount * self->world->quality->drops);
    if (drops == 0) {
        return;
    }
    const sim_vec3 boxes = sim_scale(fall->velocity_mps, hw_frame_time(frame)->sim_s / box_m);
    const sim_vec3 streak =
        sim_scale(sim_sub(fall->velocity_mps, camera_velocity_mps(self->game)), fall->shutter_s);
    const float transform[16] = {1, 0, 0, 0, 0, 1, 0, 0, XYZ_FLOAT(streak), 0, 0, 0, 0, 1};
    hw_draw(frame, &(hw_draw_desc){.mesh = self->drops,
                                   .material = self->precipitation,
                                   .position = {XYZ(self->current.shot.eye)},
                                   .transform = transform,
                                   .color = HW_RGBA(1, 1, 1, fall->opacity),
                                   .params = {(float)fmod(boxes.x, 1), (float)fmod(boxes.y, 1),
                                              (float)fmod(boxes.z, 1), (float)fall->width_m},
                                   .index_count = CORNERS * drops});
}

static void draw_precipitation(hw_frame *frame, void *user) {
    const vw_scene *self = user;
    if (!self->current.loading && !self->current.underground) {
        draw_fall(self, frame, &rain, self->game->weather.rain);
        draw_fall(self, frame, &snow, self->game->weather.snow);
    }
}

bool precipitation_add_drawer(vw_scene *scene) {
    return create_resources(scene) &&
           scene_add_drawer(scene, "precipitation", draw_precipitation, scene);
}

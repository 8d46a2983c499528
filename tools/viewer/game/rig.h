/* The cameras, and the transitions between them. */
#pragma once

#include "tools/viewer/common/basis.h"
#include "tools/viewer/game/service.h"
#include "tools/viewer/game/world.h"

#include <headway/camera.h>
#include <headway/event.h>

typedef enum vw_camera_kind {
    CAMERA_CAB,
    CAMERA_CHASE,
    CAMERA_TRACKSIDE,
    CAMERA_OVERVIEW,
    CAMERA_FREE,
    CAMERA_DIRECTOR, /* cuts between the first four */
    CAMERA_COUNT
} vw_camera_kind;

extern const char *const camera_names[CAMERA_COUNT];

/** What a camera sees at one moment. */
typedef struct vw_shot {
    sim_vec3 eye;
    double yaw_rad, pitch_rad, fov_rad;
    bool in_cab; /* the only place from which a tunnel is seen from within */
} vw_shot;

/** What the user has done to a camera with the mouse. */
typedef struct vw_aim {
    double yaw_rad, pitch_rad;
    double zoom; /* doublings */
} vw_aim;

/** How a camera is set up. */
typedef struct vw_take {
    vw_camera_kind kind;
    vw_aim aim;
    /* Of one that circles the train. They are eased, so that it never jerks. */
    double side;           /* from -1 (left) to 1 */
    double lift_m;         /* NAN for whatever it needs now */
    const sim_vec3 *stand; /* for the trackside camera. Default: the world's nearest viewpoint */
} vw_take;

typedef struct vw_rig {
    const vw_world *world;
    const vw_service *service;
    hw_event_type change;

    vw_camera_kind kind;
    vw_camera_kind leaving;      /* during a transition */
    double blend;                /* from `leaving` (0) to `kind` (1) */
    vw_take takes[CAMERA_COUNT]; /* the director's is of another kind */
    sim_vec3 free_eye;
    double facing; /* the end of the train that leads, eased from -1 to 1 */
} vw_rig;

/** Without a train, every camera is the free one. */
bool rig_start(vw_rig *rig, hw_engine *engine, const vw_world *world, const vw_service *service,
               vw_camera_kind kind);

/** Asks for a transition, which is ignored while another is under way. */
void rig_request(const vw_rig *self, hw_engine *engine, vw_camera_kind kind);

/** Changes to the free camera at once, without changing the picture. */
void rig_take_off(vw_rig *self, hw_frame *frame);

void rig_turn(vw_rig *self, double yaw_rad, double pitch_rad);

void rig_zoom(vw_rig *self, double doublings);

/** Once a frame, after the input. */
void rig_update(vw_rig *self, hw_frame *frame);

/** The shot for this frame, clear of the ground. It changes nothing, so drawers may call it. */
vw_shot rig_shot(const vw_rig *self, hw_frame *frame);

/** The shot that any take would give in this frame. */
vw_shot rig_try(const vw_rig *self, hw_frame *frame, const vw_take *take);

/** The point of the train, or of the track `ahead_m` in front of its middle, that cameras aim at.
 */
sim_vec3 rig_focus(const vw_rig *self, const hw_frame *frame, double ahead_m);

/** The kind of camera that the picture is taken with, which is never the director's. */
static inline vw_camera_kind rig_shown(const vw_rig *self) {
    return self->takes[self->kind].kind;
}

hw_camera rig_camera(const vw_rig *self, const vw_shot *view);

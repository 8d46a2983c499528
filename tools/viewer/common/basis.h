/* A place with axes of its own, and the conversions from sim's vectors to the runtime's arrays. */
#pragma once

#include "sim/common/vec.h"

#define LENGTH_OF(array) (sizeof(array) / sizeof((array)[0]))
#define VEC(x, y, z) ((sim_vec3){x, y, z})
/** The members of a vector, to initialise a double[3] or a float[3]. */
#define XYZ(v) (v).x, (v).y, (v).z
#define XYZ_FLOAT(v) (float)(v).x, (float)(v).y, (float)(v).z

/** Right-handed: x is to the right, y up, and -z ahead. */
typedef struct vw_basis {
    sim_vec3 origin, right, up, back;
} vw_basis;

/** Faces along the unit vector `forward`, which must not be vertical, with no roll. */
static inline vw_basis basis_facing(sim_vec3 origin, sim_vec3 forward) {
    const sim_vec3 right = sim_normalize(sim_cross(forward, VEC(0, 1, 0)));
    return (vw_basis){origin, right, sim_cross(right, forward), sim_scale(forward, -1)};
}

/** Faces along `forward` as seen on the map, and stands upright whatever the grade. */
static inline vw_basis basis_upright(sim_vec3 origin, sim_vec3 forward) {
    return basis_facing(origin, sim_normalize(VEC(forward.x, 0, forward.z)));
}

static inline sim_vec3 basis_direction(const vw_basis *axes, sim_vec3 local) {
    return sim_add(sim_scale(axes->right, local.x),
                   sim_add(sim_scale(axes->up, local.y), sim_scale(axes->back, local.z)));
}

static inline sim_vec3 basis_point(const vw_basis *axes, sim_vec3 local) {
    return sim_add(axes->origin, basis_direction(axes, local));
}

/** Yaw is anticlockwise from north, as seen from above; pitch is upwards. */
static inline sim_vec3 direction_of(double yaw_rad, double pitch_rad) {
    return VEC(-sin(yaw_rad) * cos(pitch_rad), sin(pitch_rad), -cos(yaw_rad) * cos(pitch_rad));
}

static inline double yaw_of(sim_vec3 direction) {
    return atan2(-direction.x, -direction.z);
}

static inline double pitch_of(sim_vec3 direction) {
    return atan2(direction.y, hypot(direction.x, direction.z));
}

/** Turns from one angle towards another by the shorter way. */
static inline double mix_angles(double from_rad, double to_rad, double t) {
    return from_rad + remainder(to_rad - from_rad, 2 * SIM_PI) * t;
}

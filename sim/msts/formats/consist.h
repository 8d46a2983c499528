/* Trains: a consist (.con) and its vehicles (.eng and .wag). */
#pragma once

#include "sim/msts/formats/space.h"

/** A shape that a vehicle shows: its body, a load, or a number. */
typedef struct msts_vehicle_shape {
    const msts_file *file;
    sim_vec3 offset;
    bool flipped;
} msts_vehicle_shape;

/** A figure that the file does not give is zero. */
typedef struct msts_vehicle {
    const msts_file *file;
    const msts_file *folder;    /* of its textures */
    msts_vehicle_shape *shapes; /* those that exist, the body first */
    size_t shape_count;
    bool has_body, powered;
    double width_m, height_m, length_m, wheel_radius_m;
    double mass_kg, max_brake_n, power_w, max_effort_n, max_speed_mps;
} msts_vehicle;

typedef struct msts_car {
    uint32_t vehicle;
    bool flipped;
} msts_car;

typedef struct msts_consist {
    const char *name;
    msts_car *cars;         /* from the front */
    msts_vehicle *vehicles; /* each once */
    size_t car_count, vehicle_count;
    msts_strings strings;
} msts_consist;

/** Finds vehicles in `trainset`, which may be NULL. One that is missing or damaged costs a warning
 *  and is left out, so there may be no cars. Free the consist in any case. */
bool msts_read_consist(const msts_file *file, const msts_file *trainset, msts_consist *consist,
                       sim_error *error);
void msts_consist_free(msts_consist *consist);

/** Finds shapes from `folder`. Free `shapes` in any case. */
bool msts_read_vehicle(const msts_file *file, const msts_file *folder, msts_vehicle *vehicle,
                       sim_error *error);

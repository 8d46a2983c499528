/* An activity (.act), with the service (.srv) that its player drives. */
#pragma once

#include "sim/msts/files/tree.h"

typedef enum msts_season { MSTS_SPRING, MSTS_SUMMER, MSTS_AUTUMN, MSTS_WINTER } msts_season;
typedef enum msts_weather { MSTS_CLEAR, MSTS_SNOW, MSTS_RAIN } msts_weather;

typedef struct msts_activity {
    const char *name;
    const char *service, *path, *consist; /* names without extensions; "" if absent */
    double start_s;                       /* after midnight */
    msts_season season;
    msts_weather weather;
    uint32_t *stops; /* an item at one end of each platform where the player calls */
    size_t stop_count;
    msts_strings strings;
} msts_activity;

/** Free the activity in any case. */
bool msts_read_activity(const msts_file *file, msts_activity *activity, sim_error *error);

/** Sets the path and the consist, and the stops if there are none yet. */
bool msts_read_service(const msts_file *file, msts_activity *activity, sim_error *error);

void msts_activity_free(msts_activity *activity);

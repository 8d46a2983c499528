#include "sim/msts/formats/activity.h"

#include "sim/common/memory.h"
#include "sim/msts/syntax/reader.h"

#include <math.h>

static void read_header(msts_reader *r, msts_activity *activity) {
    MSTS_EACH(r, field) {
        if (field.token == T_NAME) {
            activity->name = msts_text(r);
        } else if (field.token == T_PATHID) {
            activity->path = msts_name(r);
        } else if (field.token == T_SEASON) {
            activity->season = (msts_season)(msts_uint(r) % 4);
        } else if (field.token == T_WEATHER) {
            activity->weather = (msts_weather)(msts_uint(r) % 3);
        } else if (field.token == T_STARTTIME) {
            float time[3];
            msts_floats(r, time, 3);
            activity->start_s = fmod(fabs(3600.0 * time[0] + 60.0 * time[1] + time[2]), 86400);
        }
    }
}

static void read_stops(msts_reader *r, msts_activity *activity) {
    MSTS_EACH_OF(r, T_PLATFORMSTARTID) {
        if (msts_has_room(r, activity->stop_count, MSTS_MAX_PATH_POINTS, "stops")) {
            SIM_APPEND(activity->stops, activity->stop_count, msts_uint(r));
        }
    }
}

bool msts_read_activity(const msts_file *file, msts_activity *activity, sim_error *error) {
    *activity = (msts_activity){.name = "",
                                .service = "",
                                .path = "",
                                .consist = "",
                                .start_s = 36000,
                                .season = MSTS_SUMMER};
    msts_reader r;
    msts_open(&r, file, &activity->strings);
    msts_enter_main(&r, T_TR_ACTIVITY, "activity");
    MSTS_EACH(&r, block) {
        if (block.token == T_TR_ACTIVITY_HEADER) {
            read_header(&r, activity);
        } else if (block.token == T_TR_ACTIVITY_FILE &&
                   msts_enter(&r, T_PLAYER_SERVICE_DEFINITION)) {
            activity->service = msts_name(&r);
            if (msts_enter(&r, T_PLAYER_TRAFFIC_DEFINITION)) {
                read_stops(&r, activity);
            }
        }
    }
    return msts_close(&r, error);
}

bool msts_read_service(const msts_file *file, msts_activity *activity, sim_error *error) {
    msts_reader r;
    msts_open(&r, file, &activity->strings);
    msts_enter_main(&r, T_SERVICE_DEFINITION, "service");
    MSTS_EACH(&r, field) {
        if (field.token == T_TRAIN_CONFIG) {
            activity->consist = msts_name(&r);
        } else if (field.token == T_PATHID) {
            activity->path = msts_name(&r);
        } else if (field.token == T_TIMETABLE && activity->stop_count == 0) {
            MSTS_EACH_OF(&r, T_STATIONSTOP) {
                read_stops(&r, activity);
            }
        }
    }
    return msts_close(&r, error);
}

void msts_activity_free(msts_activity *activity) {
    free(activity->stops);
    msts_strings_free(&activity->strings);
    *activity = (msts_activity){0};
}

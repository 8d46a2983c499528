#include "sim/msts/formats/profile.h"

#include "sim/common/memory.h"

static msts_vertex read_point(msts_reader *r) {
    msts_vertex point = {.normal = {0, 1, 0}};
    MSTS_EACH(r, field) {
        if (field.token == T_POSITION || field.token == T_TEXCOORD) {
            msts_floats(r, field.token == T_POSITION ? point.position : point.uv, 2);
        } else if (field.token == T_NORMAL) {
            msts_floats(r, point.normal, 2);
        }
    }
    return point;
}

static void read_strip(msts_reader *r, msts_profile *profile) {
    msts_strip strip = {0};
    MSTS_EACH(r, field) {
        if (field.token == T_DELTATEXCOORD) {
            msts_floats(r, strip.uv_per_m, 2);
        } else if (field.token == T_VERTEX &&
                   msts_has_room(r, strip.point_count, MSTS_STRIP_POINTS, "points in a line")) {
            strip.points[strip.point_count++] = read_point(r);
        }
    }
    if (strip.point_count >= 2 &&
        msts_has_room(r, profile->strip_count, MSTS_PROFILE_STRIPS, "lines")) {
        SIM_APPEND(profile->strips, profile->strip_count, strip);
    }
}

static void read_item(msts_reader *r, msts_profile *profile) {
    const size_t first = profile->strip_count;
    const char *texture = "";
    msts_surface surface = {0};
    MSTS_EACH(r, field) {
        if (field.token == T_TEXNAME) {
            texture = msts_name(r);
        } else if (field.token == T_SHADERNAME) {
            msts_apply_shader(&surface, msts_name(r));
        } else if (field.token == T_ALPHATESTMODE) {
            surface.alpha_test = msts_int(r) == 1;
        } else if (field.token == T_POLYLINE) {
            read_strip(r, profile);
        }
    }
    for (size_t i = first; i < profile->strip_count; i++) {
        profile->strips[i].texture = texture;
        profile->strips[i].surface = surface;
    }
}

/* Returns the distance up to which the level is drawn. */
static float read_level(msts_reader *r, msts_profile *profile, float near_m) {
    const size_t first = profile->strip_count;
    float far_m = 2000;
    MSTS_EACH(r, field) {
        if (field.token == T_CUTOFFRADIUS) {
            msts_floats(r, &far_m, 1);
        } else if (field.token == T_LODITEM) {
            read_item(r, profile);
        }
    }
    for (size_t i = first; i < profile->strip_count; i++) {
        profile->strips[i].near_m = near_m;
        profile->strips[i].far_m = far_m;
    }
    return far_m;
}

bool msts_read_profile(const msts_file *file, msts_profile *profile, sim_error *error) {
    *profile = (msts_profile){0};
    msts_reader r;
    msts_open(&r, file, &profile->strings);
    msts_enter_main(&r, T_TRPROFILE, "track profile");
    bool replacing = false;
    float reached_m = 0;
    MSTS_EACH(&r, field) {
        if (field.token == T_LODMETHOD) {
            replacing = msts_same_name(msts_name(&r), "CompleteReplacement");
        } else if (field.token == T_LOD) {
            reached_m = read_level(&r, profile, replacing ? reached_m : 0);
        }
    }
    if (profile->strip_count == 0) {
        msts_fail(&r, "it has no lines to sweep");
    }
    return msts_close(&r, error);
}

void msts_profile_free(msts_profile *profile) {
    free(profile->strips);
    msts_strings_free(&profile->strings);
    *profile = (msts_profile){0};
}

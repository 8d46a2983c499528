#include "sim/rail/linework.h"

#include "sim/common/memory.h"

#define SAME_POINT_M 0.01

void sim_linework_add(sim_linework *linework, sim_piece like, const sim_vec3 *points,
                      size_t count) {
    like.first = (uint32_t)linework->point_count;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 ||
            sim_distance(points[i], linework->points[linework->point_count - 1]) > SAME_POINT_M) {
            SIM_APPEND(linework->points, linework->point_count, points[i]);
        }
    }
    like.count = (uint32_t)linework->point_count - like.first;
    if (like.count < 2) {
        linework->point_count = like.first;
    } else {
        SIM_APPEND(linework->pieces, linework->piece_count, like);
    }
}

void sim_linework_drop_sites(sim_linework *linework, size_t count) {
    for (; linework->site_count > count; linework->site_count--) {
        free(linework->sites[linework->site_count - 1].name);
        free(linework->sites[linework->site_count - 1].name_en);
    }
}

void sim_linework_free(sim_linework *linework) {
    sim_linework_drop_sites(linework, 0);
    free(linework->sites);
    free(linework->pieces);
    free(linework->points);
    free(linework->name_en);
    free(linework->name);
    free(linework->source);
}

#include "sim/msts/way_track.h"

#include "sim/common/memory.h"
#include "sim/msts/ground.h"
#include "sim/rail/path.h"
#include "sim/rail/track_data.h"

#include <string.h>

#define STEP_M 2.0
#define LONGEST_PLATFORM_M 1000.0

/* An end of a platform, as the journey passes it. */
typedef struct passing {
    const msts_platform_end *end;
    size_t leg;
    double along_m; /* from the start of the leg */
} passing;

typedef struct tracer {
    const msts_database *db;
    sim_path path;
    passing *passings;
    size_t passing_count, leg;
    double along_m;   /* of the last vertex, on the map, from the start of its leg */
    double limit_mps; /* of the last post */
    double cap_mps;
} tracer;

/* The items of one kind that a step passes, in the order in which it does. */
typedef struct item_cursor {
    const char *items;
    size_t size;
    ptrdiff_t index, count;
    int way;
} item_cursor;

/* Each item begins with its spot. */
static item_cursor first_item(const void *items, size_t count, size_t size, msts_step step) {
    const bool forward = step.to_m > step.from_m;
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = (low + high) / 2;
        const msts_spot *spot = (const void *)((const char *)items + middle * size);
        const bool before =
            forward ? spot->distance_m < step.from_m : spot->distance_m <= step.from_m;
        if (spot->run < step.run || (spot->run == step.run && before)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return (item_cursor){items, size, (ptrdiff_t)low - !forward, (ptrdiff_t)count,
                         forward ? 1 : -1};
}

/* The next one up to `here`, or NULL. */
static const void *next_item(item_cursor *c, msts_spot here) {
    if (c->index < 0 || c->index >= c->count) {
        return NULL;
    }
    const msts_spot *spot = (const void *)(c->items + (size_t)c->index * c->size);
    if (spot->run != here.run || (spot->distance_m - here.distance_m) * c->way > 0) {
        return NULL;
    }
    c->index += c->way;
    return spot;
}

static void add_vertex(tracer *t, msts_spot spot) {
    const msts_section *section = msts_section_at(t->db, spot);
    sim_vertex vertex = {.position = msts_frame_at(t->db, spot).origin};
    vertex.position.y += MSTS_RAIL_TOP_M;
    const double limit_mps = fmin(t->limit_mps, t->cap_mps);
    vertex.tags.flags = section->tunnel ? SIM_TAG_TUNNEL : 0;
    if (isfinite(limit_mps)) {
        vertex.tags.flags |= isfinite(t->limit_mps) ? SIM_TAG_AUTHORED : 0;
        vertex.tags.maxspeed_kmh = (uint16_t)sim_clamp(round(limit_mps * 3.6), 1, 1000);
    }
    if (t->path.count > 0) {
        const sim_vec3 gone =
            sim_sub(vertex.position, t->path.vertices[t->path.count - 1].position);
        t->along_m += hypot(gone.x, gone.z);
    }
    SIM_APPEND(t->path.vertices, t->path.count, vertex);
}

static void trace_step(tracer *t, msts_step step) {
    const msts_database *db = t->db;
    item_cursor posts =
        first_item(db->speed_posts, db->speed_post_count, sizeof *db->speed_posts, step);
    item_cursor ends =
        first_item(db->platform_ends, db->platform_end_count, sizeof *db->platform_ends, step);
    const size_t count = (size_t)ceil(msts_step_length_m(step) / STEP_M);
    for (size_t i = t->path.count > 0; i <= count; i++) {
        const double share = (double)i / (double)count;
        const msts_spot here = {step.run,
                                i == count ? step.to_m : sim_lerp(step.from_m, step.to_m, share)};
        for (const msts_speed_post *post; (post = next_item(&posts, here)) != NULL;) {
            t->limit_mps = post->forward == (posts.way > 0) ? post->limit_mps : t->limit_mps;
        }
        add_vertex(t, here);
        for (const msts_platform_end *end; (end = next_item(&ends, here)) != NULL;) {
            const double past_m = fabs(here.distance_m - end->spot.distance_m);
            SIM_APPEND(t->passings, t->passing_count, (passing){end, t->leg, t->along_m - past_m});
        }
    }
}

static bool calls_at(const msts_track_desc *desc, const msts_platform_end *end) {
    bool listed = desc->stop_count == 0;
    for (size_t i = 0; i < desc->stop_count; i++) {
        listed |= desc->stops[i] == end->item || desc->stops[i] == end->other_item;
    }
    return listed;
}

/* If the journey passes only one end of a platform, it most likely starts or ends beside it. */
static double other_end_m(const tracer *t, const passing *first, double leg_m) {
    for (const passing *p = first + 1; p < t->passings + t->passing_count && p->leg == first->leg &&
                                       p->along_m < first->along_m + LONGEST_PLATFORM_M;
         p++) {
        if (p->end->item == first->end->other_item) {
            return p->along_m;
        }
    }
    const double nearer_m = first->along_m < leg_m / 2 ? 0 : leg_m;
    return fabs(nearer_m - first->along_m) < LONGEST_PLATFORM_M / 2 ? nearer_m : first->along_m;
}

static void add_stations(const tracer *t, const msts_track_desc *desc, sim_track *track) {
    const passing *last = NULL;
    double last_m = 0;
    for (size_t i = 0; i < t->passing_count; i++) {
        const passing *p = &t->passings[i];
        const bool served = last != NULL && last->leg == p->leg &&
                            p->along_m < last->along_m + LONGEST_PLATFORM_M &&
                            (p->end->item == last->end->other_item ||
                             strcmp(p->end->station, last->end->station) == 0);
        if (!served && calls_at(desc, p->end) && p->leg < sim_track_leg_count(track)) {
            const sim_leg leg = sim_track_leg(track, p->leg);
            const double middle_m = (p->along_m + other_end_m(t, p, leg.end_m - leg.start_m)) / 2;
            last = p;
            last_m = fmax(last_m, fmin(leg.start_m + middle_m, leg.end_m));
            sim_track_add_station(track, (sim_station){p->end->station, last_m, NAN, NULL});
        }
    }
}

static void add_spans(sim_track *track) {
    for (size_t i = 0; i + 1 < track->count; i++) {
        const sim_structure kind =
            track->tags[i].flags & SIM_TAG_TUNNEL ? SIM_TUNNEL : SIM_ON_GROUND;
        if (i == 0 || kind != track->spans[track->span_count - 1].structure) {
            SIM_APPEND(track->spans, track->span_count,
                       (sim_span){(double)i * track->step_m, 0, kind});
        }
        track->spans[track->span_count - 1].end_m = (double)(i + 1) * track->step_m;
    }
}

sim_track *msts_track_along(const msts_route *route, const msts_track_desc *desc) {
    const msts_way *way = desc->way;
    tracer t = {.db = &route->database,
                .limit_mps = route->speed_limit_mps > 0 ? route->speed_limit_mps : INFINITY};
    t.cap_mps = fmin(t.limit_mps, desc->max_speed_mps > 0 ? desc->max_speed_mps : INFINITY);
    trace_step(&t, way->steps[0]);
    for (size_t i = 1; i < way->count; i++) {
        if (msts_reverses(t.db, way->steps[i - 1], way->steps[i])) {
            t.path.vertices[t.path.count - 1].reverses = true;
            t.leg++;
            t.along_m = 0;
        }
        trace_step(&t, way->steps[i]);
    }
    sim_track *track = sim_track_along(&t.path, STEP_M);
    for (size_t i = 0; i < track->count; i++) {
        track->ground_m[i] = (float)(track->y[i] - MSTS_RAIL_TOP_M);
    }
    sim_track_index(track);
    add_spans(track);
    add_stations(&t, desc, track);
    free(t.path.vertices);
    free(t.passings);
    return track;
}

/* It has no heights if the tile has no terrain. */
static msts_ground read_ground(const msts_route *route, msts_tile tile) {
    msts_ground_desc desc = {.tile = tile};
    msts_terrain read[4] = {{0}};
    for (int i = 0; i < 4; i++) {
        const int row = 1 + i / 2, column = 1 + i % 2;
        const msts_tile_file *file =
            msts_file_over(&route->terrain_files, msts_tile_beside(tile, row, column));
        sim_error error;
        if (file != NULL && msts_read_terrain(file->file, &read[i], &error)) {
            desc.around[row][column] = (msts_ground_source){file, &read[i]};
        } else if (file != NULL) {
            msts_warn_damaged(file->file, &error);
        }
    }
    const msts_ground ground =
        desc.around[1][1].terrain != NULL ? msts_build_ground(&desc) : (msts_ground){0};
    for (int i = 0; i < 4; i++) {
        msts_terrain_free(&read[i]);
    }
    return ground;
}

void msts_measure_ground(const msts_route *route, sim_track *track) {
    msts_ground ground = {0};
    msts_tile current = {0};
    for (size_t i = 0; i < track->count; i++) {
        const msts_tile tile = msts_tile_at(sim_track_map_point(track, i));
        if (i == 0 || msts_compare_tiles(tile, current) != 0) {
            msts_ground_free(&ground);
            ground = read_ground(route, current = tile);
        }
        if (ground.heights_m != NULL) {
            track->ground_m[i] = (float)msts_ground_height_m(&ground, track->x[i], track->z[i]);
        }
    }
    msts_ground_free(&ground);
}

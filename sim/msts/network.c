#include "sim/msts/network.h"

#include "sim/common/memory.h"

#define POINT_SPACING_M 25.0

/* A piece for each run, and a site for each end of a platform. */
typedef struct network {
    sim_linework linework;
    msts_spot *spots; /* for each point */
} network;

static sim_lon_lat locate(const void *user, sim_vec3 point) {
    (void)user;
    sim_lon_lat at;
    msts_locate(point, &at.longitude, &at.latitude);
    return at;
}

const sim_locator MSTS_LOCATOR = {locate, NULL};

/* With a point between its ends, so that each edge has one that is no other run's. */
static void add_run(const msts_database *db, uint32_t index, network *net) {
    const msts_run *run = &db->runs[index];
    sim_linework *lines = &net->linework;
    const uint32_t steps = 2 + (uint32_t)(run->length_m / POINT_SPACING_M);
    SIM_APPEND(lines->pieces, lines->piece_count,
               (sim_piece){(uint32_t)lines->point_count, steps + 1, .kind = SIM_PIECE_PINNED});
    for (uint32_t i = 0; i <= steps; i++) {
        const msts_spot spot = {index, i == steps ? run->length_m : run->length_m * i / steps};
        size_t count = lines->point_count;
        SIM_APPEND(net->spots, count, spot);
        SIM_APPEND(lines->points, lines->point_count,
                   i == 0 || i == steps ? db->nodes[run->nodes[i > 0]].position
                                        : msts_frame_at(db, spot).origin);
    }
}

/* A platform whose other end is on another run counts as this end alone. */
static void add_platform(const msts_database *db, const msts_platform_end *end, network *net) {
    msts_spot middle = end->spot;
    for (int way = -1; way <= 1; way += 2) {
        for (ptrdiff_t i = end - db->platform_ends; i >= 0 && (size_t)i < db->platform_end_count &&
                                                    db->platform_ends[i].spot.run == middle.run;
             i += way) {
            if (db->platform_ends[i].item == end->other_item) {
                middle.distance_m =
                    (end->spot.distance_m + db->platform_ends[i].spot.distance_m) / 2;
                break;
            }
        }
    }
    SIM_APPEND(net->linework.sites, net->linework.site_count,
               (sim_site){sim_copy_text(end->station), .point = msts_frame_at(db, middle).origin,
                          .height_m = NAN, .on_track = true});
}

static msts_step step_of(const network *net, const sim_graph *graph, sim_stride stride) {
    /* An end of a piece may have been merged with another's, so go by the inner point. */
    const uint32_t *nodes = graph->edges[stride.arc / 2].nodes;
    const uint32_t first = graph->joined[nodes[0]] ? nodes[1] - 1 : nodes[0];
    const double tail_m = net->spots[first + stride.arc % 2].distance_m;
    const double head_m = net->spots[first + 1 - stride.arc % 2].distance_m;
    return (msts_step){net->spots[first].run,
                       stride.from == 1 ? head_m : sim_lerp(tail_m, head_m, stride.from),
                       stride.to == 1 ? head_m : sim_lerp(tail_m, head_m, stride.to)};
}

bool msts_find_way(const msts_route *route, const sim_journey *journey, msts_way *way,
                   sim_error *error) {
    const msts_database *db = &route->database;
    network net = {{.source = sim_copy_text(route->header->label), .locator = MSTS_LOCATOR}, NULL};
    for (uint32_t i = 0; i < db->run_count; i++) {
        add_run(db, i, &net);
    }
    for (size_t i = 0; i < db->platform_end_count; i++) {
        add_platform(db, &db->platform_ends[i], &net);
    }
    sim_graph graph = sim_graph_build(&net.linework);
    sim_run run = {0};
    const bool found = sim_find_run(&graph, journey, &run, error);
    *way = (msts_way){0};
    for (size_t i = 0; found && net.spots != NULL && i < run.count; i++) {
        msts_add_step(way, step_of(&net, &graph, run.strides[i]));
    }
    free(run.strides);
    sim_graph_free(&graph);
    sim_linework_free(&net.linework);
    free(net.spots);
    return found &&
           (way->count > 0 || SIM_FAIL(error, "%s: it has no track to ride", route->header->label));
}

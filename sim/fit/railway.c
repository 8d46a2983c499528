#include "sim/fit/railway.h"

#include "sim/fit/plan.h"
#include "sim/rail/stations.h"

static geo_frame frame_around(const sim_path *path) {
    sim_vec3 *points = SIM_NEW(sim_vec3, path->count);
    for (size_t i = 0; i < path->count; i++) {
        points[i] = path->vertices[i].position;
    }
    const geo_frame frame = geo_frame_around(points, path->count);
    free(points);
    return frame;
}

static void place_stations(sim_track *track, const sim_graph *graph, const geo_frame *frame) {
    const sim_linework *linework = graph->linework;
    sim_vec3 *points = SIM_NEW(sim_vec3, linework->site_count);
    for (size_t i = 0; i < linework->site_count; i++) {
        points[i] = geo_frame_project(frame, linework->sites[i].point);
    }
    sim_place_stations(track, graph, points);
    free(points);
}

sim_track *sim_lay_out_railway(sim_landscape *landscape, const sim_graph *graph,
                               const sim_journey *journey, sim_notices *notices, sim_error *error) {
    sim_path path;
    if (!sim_find_route(graph, journey, &path, notices, error)) {
        return NULL;
    }
    landscape->frame = landscape->generated ? landscape->frame : frame_around(&path);
    for (size_t i = 0; i < path.count; i++) {
        path.vertices[i].position = geo_frame_project(&landscape->frame, path.vertices[i].position);
    }
    sim_track *track = sim_plan_track(&path, sim_journey_train_m(journey));
    free(path.vertices);
    if (track == NULL) {
        sim_error_set(error, "%s: the route goes nowhere; it needs at least 100 m in one direction",
                      graph->linework->source);
        return NULL;
    }
    place_stations(track, graph, &landscape->frame);
    return track;
}

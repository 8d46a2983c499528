#include "sim/msts/formats/path.h"

#include "sim/common/memory.h"

enum { NOT_FOR_PLAYER = 0x20, NODE_REVERSES = 0x1, POINT_AT_JUNCTION = 2, MAX_MATCHES = 16 };

#define MATCH_RADIUS_M 2.5
#define SAME_PLACE_M 0.05

typedef struct path_node {
    uint32_t flags, next, point;
    bool visited;
} path_node;

typedef struct tables {
    msts_waypoint *points;
    path_node *nodes;
    size_t point_count, node_count;
} tables;

static void read_description(msts_reader *r, msts_path *path, tables *t) {
    MSTS_EACH(r, field) {
        if (field.token == T_NAME) {
            path->name = msts_text(r);
        } else if (field.token == T_TRPATHSTART) {
            path->start = msts_text(r);
        } else if (field.token == T_TRPATHEND) {
            path->end = msts_text(r);
        } else if (field.token == T_TRPATHFLAGS) {
            path->for_player = !(msts_flags(r) & NOT_FOR_PLAYER);
        } else if (field.token == T_TRPATHNODES) {
            MSTS_EACH_LISTED(r, T_TRPATHNODE) {
                path_node node = {.flags = msts_flags(r)};
                node.next = msts_uint(r);
                msts_uint(r);
                node.point = msts_uint(r);
                if (msts_has_room(r, t->node_count, MSTS_MAX_PATH_POINTS, "points")) {
                    SIM_APPEND(t->nodes, t->node_count, node);
                }
            }
        }
    }
}

static void chain(msts_path *path, tables *t) {
    uint32_t i = 0;
    for (; i < t->node_count && !t->nodes[i].visited && t->nodes[i].point < t->point_count;
         i = t->nodes[i].next) {
        msts_waypoint point = t->points[t->nodes[i].point];
        point.reverses = t->nodes[i].flags & NODE_REVERSES;
        t->nodes[i].visited = true;
        SIM_APPEND(path->points, path->point_count, point);
    }
    if (i != UINT32_MAX && path->point_count >= 2) {
        msts_warn(path->file->warnings, MSTS_DAMAGED_FILE, path->file->label,
                  "%s: its list of points is broken after %zu, so it ends there", path->file->label,
                  path->point_count);
    }
}

bool msts_read_path(const msts_file *file, msts_path *path, sim_error *error) {
    *path = (msts_path){.file = file, .name = "", .start = "", .end = "", .for_player = true};
    tables t = {0};
    msts_reader r;
    msts_open(&r, file, &path->strings);
    MSTS_EACH(&r, block) {
        if (block.token == T_TRACKPATH) {
            read_description(&r, path, &t);
        } else if (block.token == T_TRACKPDPS) {
            MSTS_EACH_OF(&r, T_TRACKPDP) {
                msts_waypoint point = {.position = msts_read_point(&r)};
                point.at_junction = msts_uint(&r) == POINT_AT_JUNCTION;
                if (msts_has_room(&r, t.point_count, MSTS_MAX_PATH_POINTS, "points")) {
                    SIM_APPEND(t.points, t.point_count, point);
                }
            }
        }
    }
    chain(path, &t);
    if (path->point_count < 2) {
        msts_fail(&r, "it is damaged, or is no path: it has fewer than two points");
    }
    free(t.points);
    free(t.nodes);
    return msts_close(&r, error);
}

void msts_path_free(msts_path *path) {
    free(path->points);
    msts_strings_free(&path->strings);
    *path = (msts_path){0};
}

/* The spots that a waypoint may stand for. */
typedef struct matches {
    msts_spot spots[MAX_MATCHES];
    double misses_m[MAX_MATCHES];
    size_t count;
} matches;

static void add_match(matches *found, msts_spot spot, double miss_m) {
    if (found->count < MAX_MATCHES) {
        found->spots[found->count] = spot;
        found->misses_m[found->count++] = miss_m;
    }
}

static bool is_near(sim_vec3 a, sim_vec3 b, double reach_m) {
    return fabs(a.x - b.x) <= reach_m && fabs(a.z - b.z) <= reach_m;
}

static void match_junctions(const msts_database *db, sim_vec3 point, matches *found) {
    for (const msts_track_node *node = db->nodes; node < db->nodes + db->node_count; node++) {
        for (int pin = 0; pin < 3 && is_near(node->position, point, MATCH_RADIUS_M); pin++) {
            const uint32_t run = node->runs[pin];
            if (run != MSTS_NO_RUN) {
                add_match(found, (msts_spot){run, node->ends[pin] * db->runs[run].length_m},
                          sim_distance(node->position, point));
            }
        }
    }
}

static void match_track(const msts_database *db, sim_vec3 point, matches *found) {
    for (uint32_t run = 0; run < db->run_count; run++) {
        const msts_section *first = &db->sections[db->runs[run].first_section];
        double best_m = INFINITY, distance_m = 0;
        for (const msts_section *s = first; s < first + db->runs[run].section_count; s++) {
            if (is_near(s->start.origin, point, s->arc.length_m + MATCH_RADIUS_M)) {
                const double along_m = msts_nearest_on_section(s, point);
                const sim_vec3 miss = sim_sub(msts_section_frame(s, along_m).origin, point);
                if (hypot(miss.x, miss.z) <= MATCH_RADIUS_M && sim_length(miss) < best_m) {
                    best_m = sim_length(miss);
                    distance_m = s->distance_m + along_m;
                }
            }
        }
        if (best_m < INFINITY) {
            add_match(found, (msts_spot){run, distance_m}, best_m);
        }
    }
}

static matches match(const msts_database *db, const msts_waypoint *point) {
    matches found = {0};
    if (point->at_junction) {
        match_junctions(db, point->position, &found);
    }
    if (found.count == 0) {
        match_track(db, point->position, &found);
    }
    return found;
}

bool msts_reverses(const msts_database *db, msts_step step, msts_step next) {
    const bool forward = step.to_m > step.from_m, next_forward = next.to_m > next.from_m;
    if (step.run == next.run && fabs(step.to_m - next.from_m) < MATCH_RADIUS_M) {
        return forward != next_forward;
    }
    /* To pass through a switch is to go between its trunk and a branch. */
    return (db->runs[step.run].pins[forward] == 0) == (db->runs[next.run].pins[!next_forward] == 0);
}

static bool continues(const msts_database *db, msts_step step, msts_step next) {
    const msts_run *run = &db->runs[step.run], *next_run = &db->runs[next.run];
    if (step.run == next.run && fabs(step.to_m - next.from_m) < MATCH_RADIUS_M) {
        return true;
    }
    const bool forward = step.to_m > step.from_m, next_forward = next.to_m > next.from_m;
    return run->nodes[forward] == next_run->nodes[!next_forward] &&
           fabs(step.to_m - forward * run->length_m) < 2 * MATCH_RADIUS_M &&
           fabs(next.from_m - !next_forward * next_run->length_m) < 2 * MATCH_RADIUS_M;
}

/* Of the runs that hold both points, prefers the nearest, then one that needs no reversal unless
 * the path has one, and then the first. A step of no length stands for points that coincide. */
static bool choose_step(const msts_database *db, const msts_way *way, const msts_waypoint *start,
                        const matches *from, const matches *to, msts_step *chosen) {
    const msts_step *last = way->count > 0 ? &way->steps[way->count - 1] : NULL;
    double best = INFINITY;
    for (size_t i = 0; i < from->count; i++) {
        for (size_t j = 0; j < to->count; j++) {
            const msts_step step = {from->spots[i].run, from->spots[i].distance_m,
                                    to->spots[j].distance_m};
            double cost = from->misses_m[i] + to->misses_m[j] + 1e-9 * step.run;
            if (fabs(step.to_m - step.from_m) < SAME_PLACE_M) {
                cost += start[0].at_junction && start[1].at_junction ? 200 : 0;
            } else if (last != NULL && !continues(db, *last, step)) {
                continue;
            } else if (last != NULL && msts_reverses(db, *last, step) != start->reverses) {
                cost += 100;
            }
            if (to->spots[j].run == step.run && cost < best) {
                best = cost;
                *chosen = step;
            }
        }
    }
    return best < INFINITY;
}

bool msts_follow_path(const msts_database *db, const msts_path *path, msts_way *way,
                      sim_error *error) {
    *way = (msts_way){0};
    const char *label = path->file->label;
    matches from = match(db, &path->points[0]);
    size_t reached = 1;
    for (; reached < path->point_count; reached++) {
        const matches to = match(db, &path->points[reached]);
        msts_step step;
        if (!choose_step(db, way, &path->points[reached - 1], &from, &to, &step)) {
            break;
        }
        if (fabs(step.to_m - step.from_m) >= SAME_PLACE_M) {
            SIM_APPEND(way->steps, way->count, step);
        }
        from = to;
    }
    const double length_km = msts_way_length_m(way) / 1000;
    if (way->count == 0) {
        return SIM_FAIL(error,
                        "%s: its start is not on the route's track; it may have been made "
                        "for another route, or another version of this one",
                        label);
    }
    if (length_km > MSTS_MAX_PATH_KM) {
        free(way->steps);
        *way = (msts_way){0};
        return SIM_FAIL(error, "%s: it is longer than the limit of %d km", label, MSTS_MAX_PATH_KM);
    }
    if (reached < path->point_count) {
        msts_warn(path->file->warnings, MSTS_BAD_TRACK, label,
                  "%s: no track joins its points %zu and %zu of %zu, so it ends there, at km %.2f",
                  label, reached, reached + 1, path->point_count, length_km);
    }
    return true;
}

double msts_way_length_m(const msts_way *way) {
    double length_m = 0;
    for (size_t i = 0; i < way->count; i++) {
        length_m += fabs(way->steps[i].to_m - way->steps[i].from_m);
    }
    return length_m;
}

void msts_extend_way(const msts_database *db, msts_way *way, double length_m) {
    bool *used = SIM_NEW(bool, db->run_count);
    msts_step *last = &way->steps[way->count - 1];
    msts_step step = {last->run, last->to_m, last->to_m};
    for (bool forward = last->to_m > last->from_m; length_m > 0 && !used[step.run];) {
        const msts_run *run = &db->runs[step.run];
        used[step.run] = true;
        step.to_m = sim_clamp(step.from_m + (forward ? length_m : -length_m), 0, run->length_m);
        if (fabs(step.to_m - step.from_m) >= SAME_PLACE_M) {
            SIM_APPEND(way->steps, way->count, step);
        }
        length_m -= fabs(step.to_m - step.from_m) + 1e-6;
        const msts_track_node *node = &db->nodes[run->nodes[forward]];
        const int pin = run->pins[forward] == 0 ? node->main_pin : 0;
        if (node->runs[pin] != MSTS_NO_RUN) {
            forward = node->ends[pin] == 0;
            step.run = node->runs[pin];
            step.from_m = forward ? 0 : db->runs[step.run].length_m;
        }
    }
    free(used);
}

#include "sim/msts/formats/way.h"

#include "sim/common/memory.h"

enum { MAX_MATCHES = 16 };

#define MATCH_RADIUS_M 2.5
#define SAME_PLACE_M 0.05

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
    for (const msts_track_node *node = db->nodes; node != SIM_END(db->nodes, db->node_count);
         node++) {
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
            if (msts_step_length_m(step) < SAME_PLACE_M) {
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

void msts_add_step(msts_way *way, msts_step step) {
    msts_step *last = way->count > 0 ? &way->steps[way->count - 1] : NULL;
    if (last != NULL && last->run == step.run && last->to_m == step.from_m &&
        (last->to_m > last->from_m) == (step.to_m > step.from_m)) {
        last->to_m = step.to_m;
    } else if (msts_step_length_m(step) >= SAME_PLACE_M) {
        SIM_APPEND(way->steps, way->count, step);
    }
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
        msts_add_step(way, step);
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
        length_m += msts_step_length_m(way->steps[i]);
    }
    return length_m;
}

void msts_extend_way(const msts_database *db, msts_way *way, double length_m) {
    bool *used = SIM_NEW(bool, db->run_count);
    const msts_step *last = &way->steps[way->count - 1];
    msts_step step = {last->run, last->to_m, last->to_m};
    for (bool forward = last->to_m > last->from_m; length_m > 0 && !used[step.run];) {
        const msts_run *run = &db->runs[step.run];
        used[step.run] = true;
        step.to_m = sim_clamp(step.from_m + (forward ? length_m : -length_m), 0, run->length_m);
        msts_add_step(way, step);
        length_m -= msts_step_length_m(step) + 1e-6;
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

static msts_step turned(msts_step step) {
    return (msts_step){step.run, step.to_m, step.from_m};
}

void msts_turn_way(msts_way *way) {
    for (size_t i = 0; i < (way->count + 1) / 2; i++) {
        const msts_step first = way->steps[i];
        way->steps[i] = turned(way->steps[way->count - 1 - i]);
        way->steps[way->count - 1 - i] = turned(first);
    }
}

/* How far the rest of a way runs back over the steps that lead to it, before it parts from them. */
static double retraced_m(const msts_way *before, const msts_step *rest, const msts_step *end) {
    double length_m = 0;
    for (size_t i = before->count; i-- > 0 && rest < end && before->steps[i].run == rest->run;
         rest++) {
        const double both_m[] = {msts_step_length_m(before->steps[i]), msts_step_length_m(*rest)};
        length_m += fmin(both_m[0], both_m[1]);
        if (fabs(both_m[0] - both_m[1]) > MATCH_RADIUS_M) {
            break;
        }
    }
    return length_m;
}

/* Runs on from the end of a way, and comes back. */
static void add_headshunt(const msts_database *db, msts_way *way, double length_m) {
    const msts_step last = way->steps[way->count - 1];
    msts_way shunt = {0};
    SIM_APPEND(shunt.steps, shunt.count, last);
    msts_extend_way(db, &shunt, length_m);
    shunt.steps[0].from_m = last.to_m;
    for (int pass = 0; pass < 2; pass++, msts_turn_way(&shunt)) {
        for (size_t i = 0; i < shunt.count; i++) {
            msts_add_step(way, shunt.steps[i]);
        }
    }
    free(shunt.steps);
}

void msts_make_room_to_reverse(const msts_database *db, msts_way *way, double train_m) {
    msts_way roomy = {0};
    for (const msts_step *step = way->steps, *end = step + way->count; step < end; step++) {
        if (roomy.count > 0 && msts_reverses(db, step[-1], *step)) {
            const double lack_m = train_m - retraced_m(&roomy, step, end);
            if (lack_m > 0) {
                add_headshunt(db, &roomy, lack_m);
            }
        }
        msts_add_step(&roomy, *step);
    }
    free(way->steps);
    *way = roomy;
}

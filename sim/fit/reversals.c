#include "sim/fit/reversals.h"

#include "sim/common/memory.h"

/* A line turns back where it is this sharp, judged between points this far before and after. The
 * near test passes over the tightest of real curves, and the far one over a stumble. */
#define NEAR_M 40.0
#define NEAR_COSINE (-0.85)
#define FAR_M 100.0
#define FAR_COSINE (-0.5)
#define FAR_STRAIGHTNESS 0.7 /* the least distance to those points, as a share of FAR_M */

#define TRAIN_MARGIN_M 25.0
#define BESIDE_M 5.0 /* double track is nearer than this */
#define PARTED_M 25.0
#define PARTING_RADIUS_M 150.0
#define SHORTEST_PARTING_M 80.0
#define LONGEST_PARTING_M 400.0

/* The distance along the path to each vertex. */
static double *distances_along(const sim_path *path) {
    double *along_m = SIM_NEW(double, path->count);
    for (size_t i = 1; i < path->count; i++) {
        along_m[i] = along_m[i - 1] +
                     sim_distance(path->vertices[i - 1].position, path->vertices[i].position);
    }
    return along_m;
}

/* `*segment` is where to look from, and only moves forward. */
static sim_vec3 point_at(const sim_path *path, const double *along_m, double distance_m,
                         size_t *segment) {
    while (*segment + 2 < path->count && along_m[*segment + 1] < distance_m) {
        ++*segment;
    }
    const size_t i = *segment;
    const double t = (distance_m - along_m[i]) / fmax(along_m[i + 1] - along_m[i], 1e-9);
    return sim_mix(path->vertices[i].position, path->vertices[i + 1].position, sim_clamp(t, 0, 1));
}

static double cosine_between(sim_vec3 a, sim_vec3 b) {
    return sim_dot(sim_normalize(a), sim_normalize(b));
}

/* Of neighbouring vertices that all turn back, the one that sticks out farthest is the tip. */
static void mark_tips(sim_path *path) {
    sim_vertex *v = path->vertices;
    double *along_m = distances_along(path);
    size_t segments[4] = {0};
    size_t tip = 0;
    double tip_reach_m = 0;
    for (size_t i = 1; i + 1 < path->count; i++) {
        static const double OFFSETS_M[4] = {-NEAR_M, NEAR_M, -FAR_M, FAR_M};
        sim_vec3 to[4];
        for (int k = 0; k < 4; k++) {
            to[k] = sim_sub(point_at(path, along_m, along_m[i] + OFFSETS_M[k], &segments[k]),
                            v[i].position);
        }
        const double reach_m = fmin(sim_length(to[2]), sim_length(to[3]));
        const bool turns_back = -cosine_between(to[0], to[1]) < NEAR_COSINE &&
                                -cosine_between(to[2], to[3]) < FAR_COSINE &&
                                reach_m > FAR_STRAIGHTNESS * FAR_M;
        if (!turns_back && !v[i].reverses) {
            continue;
        }
        const bool same_turn = tip > 0 && along_m[i] - along_m[tip] < NEAR_M;
        v[i].reverses = !same_turn || reach_m > tip_reach_m;
        if (v[i].reverses) {
            v[tip].reverses &= !same_turn;
            tip = i;
            tip_reach_m = reach_m;
        }
    }
    free(along_m);
}

static bool gets_away(const sim_vertex *from, const sim_vertex *last, double distance_m) {
    for (const sim_vertex *v = from; v <= last; v++) {
        if (sim_distance(v->position, from->position) >= distance_m) {
            return true;
        }
    }
    return false;
}

void sim_mark_reversals(sim_path *path, double train_m) {
    sim_vertex *v = path->vertices;
    const size_t last = path->count - 1;
    v[0].reverses = v[last].reverses = false;
    mark_tips(path);
    size_t *tips = SIM_NEW(size_t, path->count);
    size_t count = 0;
    for (size_t i = 1; i <= last; i++) {
        if (!v[i].reverses && i < last) {
            continue;
        }
        if (gets_away(&v[count > 0 ? tips[count - 1] : 0], &v[i], train_m + 10)) {
            tips[count++] = i;
        } else {
            v[i].reverses = false;
            v[count > 0 ? tips[--count] : 0].reverses = false;
        }
    }
    free(tips);
}

/* The nearest point of the leg before, for a vertex of the next. */
typedef struct foot {
    sim_vec3 position;
    size_t vertex; /* of the journey: the foot lies between this one and the one before it */
    double offset_m;
} foot;

static foot foot_on(const sim_path *journey, size_t vertex, sim_vec3 point) {
    const sim_vec3 a = journey->vertices[vertex].position;
    const sim_vec3 b = journey->vertices[vertex - 1].position;
    const sim_vec3 position = sim_mix(a, b, sim_nearest_on_segment(a, b, point));
    return (foot){position, vertex, sim_distance(position, point)};
}

/* Each foot is sought from the one before, back along the journey as far as its last reversal. */
static foot *find_feet(const sim_path *journey, const sim_path *leg) {
    foot *feet = SIM_NEW(foot, leg->count);
    size_t vertex = journey->count - 1;
    for (size_t i = 0; i < leg->count; i++) {
        feet[i] = foot_on(journey, vertex, leg->vertices[i].position);
        for (; vertex > 1 && !journey->vertices[vertex - 1].reverses; vertex--) {
            const foot next = foot_on(journey, vertex - 1, leg->vertices[i].position);
            if (next.offset_m > feet[i].offset_m) {
                break;
            }
            feet[i] = next;
        }
    }
    return feet;
}

/* The vertices of a leg between which it eases from the rails of the one before onto its own. */
typedef struct parting {
    double first, count;
} parting;

static parting find_parting(const sim_path *leg, const foot *feet, double train_m) {
    const double last = (double)(leg->count - 1);
    const double step_m = sim_path_length_m(leg) / last;
    size_t beside = 0;
    for (size_t i = 0; i < leg->count && feet[i].offset_m < PARTED_M; i++) {
        beside = feet[i].offset_m < BESIDE_M ? i : beside;
    }
    if (beside == leg->count - 1) {
        return (parting){last, 1};
    }
    const double first = fmin(last, ceil(fmax((train_m + TRAIN_MARGIN_M) / step_m,
                                              (double)beside - SHORTEST_PARTING_M / step_m)));
    /* An S-curve that moves sideways by s over a length l has a radius of l * l / 6s. */
    const double sideways_m =
        feet[(size_t)fmin(last, first + SHORTEST_PARTING_M / step_m)].offset_m;
    const double length_m = sqrt(6 * sideways_m * PARTING_RADIUS_M);
    return (parting){first, sim_clamp(length_m, SHORTEST_PARTING_M, LONGEST_PARTING_M) / step_m};
}

void sim_append_leg(sim_path *journey, const sim_path *leg, double train_m) {
    size_t next = 0;
    foot *feet = NULL;
    parting part = {0};
    if (journey->count > 0) {
        const size_t tip = journey->count - 1;
        feet = find_feet(journey, leg);
        part = find_parting(leg, feet, train_m);
        next = (size_t)part.first;
        journey->vertices[tip].reverses = true;
        journey->vertices[tip].tags = journey->vertices[tip - 1].tags;
        for (size_t i = tip; i-- > feet[next].vertex;) {
            const sim_vertex again = {journey->vertices[i].position, journey->vertices[i - 1].tags,
                                      false};
            SIM_APPEND(journey->vertices, journey->count, again);
        }
    }
    for (size_t i = next; i < leg->count; i++) {
        sim_vertex vertex = leg->vertices[i];
        if (feet != NULL) {
            const double own = sim_smoothstep(part.first, part.first + part.count, (double)i);
            vertex.position = sim_mix(feet[i].position, vertex.position, own);
        }
        if (journey->count == 0 ||
            sim_distance(vertex.position, journey->vertices[journey->count - 1].position) > 0.01) {
            SIM_APPEND(journey->vertices, journey->count, vertex);
        }
    }
    free(feet);
}

#include "sim/rail/track_data.h"

#include "sim/common/memory.h"
#include "sim/common/series.h"

enum {
    LEAF_SEGMENTS = 16,
    MIN_LIMIT_KMH = 15,
    USUAL_LIMIT_KMH = 120,
    MAX_LIMIT_KMH = 350,
    LIMIT_STEP_KMH = 5
};

#define KMH_PER_MPS 3.6
#define LATERAL_MPS2 1.5        /* allowed in a curve, the cant included */
#define POSTED_LATERAL_MPS2 3.0 /* where a limit is given, and only a gross curve overrules it */
#define CURVE_CHORD_M 40.0
#define LIMIT_ZONE_M 100.0

sim_track *sim_track_create(size_t count, double step_m) {
    sim_track *track = SIM_NEW(sim_track, 1);
    *track = (sim_track){
        .count = count,
        .step_m = step_m,
        .x = SIM_NEW(double, count),
        .y = SIM_NEW(double, count),
        .z = SIM_NEW(double, count),
        .ground_m = SIM_NEW(float, count),
        .tags = SIM_NEW(sim_tags, count),
        .limit_kmh = SIM_NEW(uint16_t, count),
    };
    return track;
}

void sim_track_destroy(sim_track *track) {
    if (track == NULL) {
        return;
    }
    for (size_t i = 0; i < track->station_count; i++) {
        free((char *)track->stations[i].name);
        free((char *)track->stations[i].name_en);
    }
    free(track->stations);
    free(track->spans);
    free(track->reversals);
    free(track->boxes);
    free(track->limit_kmh);
    free(track->beside_m);
    free(track->tags);
    free(track->ground_m);
    free(track->z);
    free(track->y);
    free(track->x);
    free(track);
}

double sim_track_length_m(const sim_track *track) {
    return (double)(track->count - 1) * track->step_m;
}

size_t sim_track_sample_at(const sim_track *track, double distance_m) {
    return (size_t)sim_clamp(distance_m / track->step_m, 0, (double)(track->count - 2));
}

static double fraction_past(const sim_track *track, size_t sample, double distance_m) {
    return sim_clamp(distance_m / track->step_m - (double)sample, 0, 1);
}

typedef struct leg_samples {
    size_t first, last;
} leg_samples;

static leg_samples samples_of(const sim_track *track, size_t leg) {
    return (leg_samples){leg > 0 ? track->reversals[leg - 1].sample : 0,
                         leg < track->reversal_count ? track->reversals[leg].sample
                                                     : track->count - 1};
}

static size_t leg_index(const sim_track *track, size_t sample) {
    size_t low = 0;
    for (size_t high = track->reversal_count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (sample < track->reversals[middle].sample) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

size_t sim_track_leg_count(const sim_track *track) {
    return track->reversal_count + 1;
}

sim_leg sim_track_leg(const sim_track *track, size_t index) {
    const leg_samples leg = samples_of(track, index);
    const size_t shared = index > 0 ? track->reversals[index - 1].shared : 0;
    return (sim_leg){index, (double)leg.first * track->step_m, (double)leg.last * track->step_m,
                     (double)shared * track->step_m};
}

sim_leg sim_track_leg_at(const sim_track *track, double distance_m) {
    const double rounding_m = 1e-7;
    const size_t sample = sim_track_sample_at(track, distance_m + rounding_m);
    return sim_track_leg(track, leg_index(track, sample));
}

sim_tags sim_track_tags(const sim_track *track, double distance_m) {
    return track->tags[sim_track_sample_at(track, distance_m)];
}

/* Past the ends of a leg, its line goes straight on. */
static sim_vec3 control_point(const sim_track *track, leg_samples leg, ptrdiff_t sample) {
    const size_t count = leg.last - leg.first + 1;
    const ptrdiff_t reach = (ptrdiff_t)count - 1;
    ptrdiff_t i = sample - (ptrdiff_t)leg.first;
    i = i < -reach ? -reach : (i > 2 * reach ? 2 * reach : i);
    return (sim_vec3){sim_series_at(track->x + leg.first, count, i),
                      sim_series_at(track->y + leg.first, count, i),
                      sim_series_at(track->z + leg.first, count, i)};
}

sim_pose sim_track_pose(const sim_track *track, double distance_m) {
    const size_t sample = sim_track_sample_at(track, distance_m);
    const double t = fraction_past(track, sample, distance_m);
    const leg_samples leg = samples_of(track, leg_index(track, sample));
    sim_vec3 p[4];
    for (int i = 0; i < 4; i++) {
        p[i] = control_point(track, leg, (ptrdiff_t)sample + i - 1);
    }
    /* De Boor's algorithm, whose intermediate points give the derivatives too. */
    const sim_vec3 a = sim_mix(p[0], p[1], (t + 2) / 3);
    const sim_vec3 b = sim_mix(p[1], p[2], (t + 1) / 3);
    const sim_vec3 c = sim_mix(p[2], p[3], t / 3);
    const sim_vec3 behind = sim_mix(a, b, (t + 1) / 2);
    const sim_vec3 ahead = sim_mix(b, c, t / 2);
    const sim_vec3 velocity = sim_scale(sim_sub(ahead, behind), 3);
    const sim_vec3 bend = sim_scale(sim_sub(sim_sub(c, b), sim_sub(b, a)), 3);
    const double run = fmax(sqrt(velocity.x * velocity.x + velocity.z * velocity.z), 1e-6);
    return (sim_pose){
        .position = sim_mix(behind, ahead, t),
        .tangent = sim_normalize(velocity),
        .grade = velocity.y / fmax(run, track->step_m),
        .curvature_per_m = sim_cross(velocity, bend).y / (run * run * run),
    };
}

double sim_track_ground_m(const sim_track *track, double distance_m) {
    const size_t i = sim_track_sample_at(track, distance_m);
    return sim_lerp(track->ground_m[i], track->ground_m[i + 1],
                    fraction_past(track, i, distance_m));
}

double sim_track_beside_m(const sim_track *track, double distance_m, double side) {
    return track->beside_m ? track->beside_m[sim_track_sample_at(track, distance_m)][side > 0] : 0;
}

sim_structure sim_track_structure(const sim_track *track, double distance_m) {
    size_t low = 0;
    size_t high = track->span_count - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (distance_m < track->spans[middle].end_m) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return track->spans[low].structure;
}

const char *sim_structure_name(sim_structure structure) {
    static const char *const NAMES[] = {
        [SIM_ON_GROUND] = "ground", [SIM_TUNNEL] = "tunnel", [SIM_VIADUCT] = "viaduct"};
    return NAMES[structure];
}

double sim_track_limit_mps(const sim_track *track, double from_m, double to_m) {
    const size_t last = sim_track_sample_at(track, fmax(from_m, to_m));
    uint16_t lowest_kmh = MAX_LIMIT_KMH;
    for (size_t i = sim_track_sample_at(track, fmin(from_m, to_m)); i <= last; i++) {
        lowest_kmh = track->limit_kmh[i] < lowest_kmh ? track->limit_kmh[i] : lowest_kmh;
    }
    return lowest_kmh / KMH_PER_MPS;
}

const sim_span *sim_track_spans(const sim_track *track, size_t *count) {
    *count = track->span_count;
    return track->spans;
}

const sim_station *sim_track_stations(const sim_track *track, size_t *count) {
    *count = track->station_count;
    return track->stations;
}

void sim_track_add_station(sim_track *track, sim_station station) {
    station.name = sim_copy_text(station.name);
    station.name_en = station.name_en != NULL ? sim_copy_text(station.name_en) : NULL;
    SIM_APPEND(track->stations, track->station_count, station);
}

/* From the turn between two chords, which forgives a kink in the drawing of the line. */
static double curve_radius_m(const sim_track *track, size_t sample) {
    const leg_samples leg = samples_of(track, leg_index(track, sample));
    const ptrdiff_t half = lround(CURVE_CHORD_M / 2 / track->step_m);
    const sim_vec3 here = control_point(track, leg, (ptrdiff_t)sample);
    const sim_vec3 in = sim_sub(here, control_point(track, leg, (ptrdiff_t)sample - half));
    const sim_vec3 out = sim_sub(control_point(track, leg, (ptrdiff_t)sample + half), here);
    const double turn = fabs(atan2(sim_cross(in, out).y, in.x * out.x + in.z * out.z));
    return (double)half * track->step_m / fmax(turn, 1e-9);
}

static uint16_t limit_kmh(sim_tags tags, double radius_m) {
    const bool posted = tags.maxspeed_kmh > 0;
    const double line_kmh = posted ? fmin(tags.maxspeed_kmh, MAX_LIMIT_KMH) : USUAL_LIMIT_KMH;
    const double kmh = sqrt((posted ? POSTED_LATERAL_MPS2 : LATERAL_MPS2) * radius_m) * KMH_PER_MPS;
    const double curve_kmh = fmax(floor(kmh / LIMIT_STEP_KMH) * LIMIT_STEP_KMH, MIN_LIMIT_KMH);
    return (uint16_t)(tags.flags & SIM_TAG_AUTHORED ? line_kmh : fmin(line_kmh, curve_kmh));
}

/* The tightest curve of a zone counts for all of it. */
static void set_limits(sim_track *track) {
    const size_t zone = (size_t)lround(LIMIT_ZONE_M / track->step_m);
    for (size_t first = 0; first < track->count; first += zone) {
        const size_t end = first + zone < track->count ? first + zone : track->count;
        double radius_m = INFINITY;
        for (size_t i = first; i < end; i++) {
            radius_m = fmin(radius_m, curve_radius_m(track, i));
        }
        for (size_t i = first; i < end; i++) {
            track->limit_kmh[i] = limit_kmh(track->tags[i], radius_m);
        }
    }
}

static sim_box segment_box(const sim_track *track, size_t segment) {
    return sim_box_union(sim_box_around(sim_track_map_point(track, segment)),
                         sim_box_around(sim_track_map_point(track, segment + 1)));
}

void sim_track_index(sim_track *track) {
    set_limits(track);
    track->leaf_count = 1;
    while (track->leaf_count * LEAF_SEGMENTS < track->count) {
        track->leaf_count *= 2;
    }
    sim_box *boxes = track->boxes = SIM_NEW(sim_box, 2 * track->leaf_count);
    for (size_t node = track->leaf_count; node < 2 * track->leaf_count; node++) {
        boxes[node] = (sim_box){INFINITY, INFINITY, -INFINITY, -INFINITY};
    }
    for (size_t i = 0; i + 1 < track->count; i++) {
        sim_box *leaf = &boxes[track->leaf_count + i / LEAF_SEGMENTS];
        *leaf = sim_box_union(*leaf, segment_box(track, i));
    }
    for (size_t node = track->leaf_count - 1; node >= 1; node--) {
        boxes[node] = sim_box_union(boxes[2 * node], boxes[2 * node + 1]);
    }
}

sim_track *sim_track_turned_round(const sim_track *track) {
    const double length_m = sim_track_length_m(track);
    sim_track *turned = sim_track_create(track->count, track->step_m);
    for (size_t i = 0, from = track->count - 1; i < track->count; i++, from--) {
        turned->x[i] = track->x[from];
        turned->y[i] = track->y[from];
        turned->z[i] = track->z[from];
        turned->ground_m[i] = track->ground_m[from];
        turned->tags[i] = track->tags[from];
    }
    for (size_t i = track->span_count; i-- > 0;) {
        const sim_span *span = &track->spans[i];
        const sim_span mirror = {length_m - span->end_m, length_m - span->start_m, span->structure};
        SIM_APPEND(turned->spans, turned->span_count, mirror);
    }
    for (size_t i = track->station_count; i-- > 0;) {
        sim_station mirror = track->stations[i];
        mirror.distance_m = length_m - mirror.distance_m;
        sim_track_add_station(turned, mirror);
    }
    for (size_t i = track->reversal_count; i-- > 0;) {
        const sim_reversal mirror = {track->count - 1 - track->reversals[i].sample,
                                     track->reversals[i].shared};
        SIM_APPEND(turned->reversals, turned->reversal_count, mirror);
    }
    sim_track_index(turned);
    return turned;
}

sim_box sim_track_bounds(const sim_track *track) {
    return track->boxes[1];
}

/* A node of the tree of boxes, and the segments under it. */
typedef struct branch {
    size_t node, first, count;
} branch;

static branch root_of(const sim_track *track) {
    return (branch){1, 0, track->leaf_count * LEAF_SEGMENTS};
}

static branch child_of(branch parent, size_t side) {
    return (branch){2 * parent.node + side, parent.first + side * parent.count / 2,
                    parent.count / 2};
}

static bool overlap(sim_box a, sim_box b) {
    return a.min_x <= b.max_x && b.min_x <= a.max_x && a.min_z <= b.max_z && b.min_z <= a.max_z;
}

static bool segment_in_box(const sim_track *track, size_t segment, sim_box box) {
    return segment + 1 < track->count && overlap(segment_box(track, segment), box);
}

/* Advances `*segment` to the first one under `at` that touches the box, if there is one. */
static bool find_in_box(const sim_track *track, branch at, sim_box box, size_t *segment) {
    if (at.first + at.count <= *segment || !overlap(track->boxes[at.node], box)) {
        return false;
    }
    if (at.count > LEAF_SEGMENTS) {
        return find_in_box(track, child_of(at, 0), box, segment) ||
               find_in_box(track, child_of(at, 1), box, segment);
    }
    for (size_t i = at.first > *segment ? at.first : *segment; i < at.first + at.count; i++) {
        if (segment_in_box(track, i, box)) {
            *segment = i;
            return true;
        }
    }
    return false;
}

bool sim_track_next_in_box(const sim_track *track, sim_box box, double from_m,
                           sim_stretch *stretch) {
    size_t first = (size_t)lround(sim_clamp(from_m / track->step_m, 0, (double)track->count));
    if (!find_in_box(track, root_of(track), box, &first)) {
        return false;
    }
    size_t end = first + 1;
    while (segment_in_box(track, end, box)) {
        end++;
    }
    *stretch = (sim_stretch){(double)first * track->step_m, (double)end * track->step_m};
    return true;
}

static double distance_to_box(sim_box box, sim_vec3 point) {
    const double x = fmax(0, fmax(box.min_x - point.x, point.x - box.max_x));
    const double z = fmax(0, fmax(box.min_z - point.z, point.z - box.max_z));
    return sqrt(x * x + z * z);
}

static void find_nearest(const sim_track *track, branch at, sim_vec3 point, sim_nearest *best) {
    if (distance_to_box(track->boxes[at.node], point) > best->offset_m) {
        return;
    }
    if (at.count > LEAF_SEGMENTS) {
        const size_t nearer = distance_to_box(track->boxes[2 * at.node + 1], point) <
                              distance_to_box(track->boxes[2 * at.node], point);
        find_nearest(track, child_of(at, nearer), point, best);
        find_nearest(track, child_of(at, 1 - nearer), point, best);
        return;
    }
    for (size_t i = at.first; i < at.first + at.count && i + 1 < track->count; i++) {
        const sim_vec3 a = sim_track_map_point(track, i);
        const sim_vec3 b = sim_track_map_point(track, i + 1);
        const double t = sim_nearest_on_segment(a, b, point);
        const double offset_m = sim_distance(sim_mix(a, b, t), point);
        if (offset_m <= best->offset_m) {
            *best = (sim_nearest){((double)i + t) * track->step_m, offset_m};
        }
    }
}

bool sim_track_nearest(const sim_track *track, double x, double z, double radius_m,
                       sim_nearest *nearest) {
    *nearest = (sim_nearest){.distance_m = -1, .offset_m = radius_m};
    find_nearest(track, root_of(track), (sim_vec3){x, 0, z}, nearest);
    return nearest->distance_m >= 0;
}

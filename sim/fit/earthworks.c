#include "sim/fit/earthworks.h"

#include "sim/common/memory.h"
#include "sim/rail/track_data.h"

/* Rise over run. */
#define CUTTING_SLOPE 1.0
#define EMBANKMENT_SLOPE 0.67
#define END_WALL_SLOPE 10.0 /* at a portal or an abutment */

#define REACH_M SIM_GROUND_TRACK_REACH_M
/* Slopes steepen with distance, so that they meet even a mountainside within the reach. */
#define STEEPENING_M 40.0

/* The valley through invented ground. */
#define VALLEY_SIDE_M 2500.0
#define VALLEY_MOUTH_M 500.0

/* One sample's length of track outside a tunnel. Heights are those of the bed. */
typedef struct segment {
    sim_vec3 start, end;
    sim_vec3 start_heading, end_heading; /* level unit vectors */
    double beside_m[2];                  /* left and right */
    bool on_ground;
    bool open_start, open_end; /* the line itself ends here, so no wall does */
} segment;

/* What the track asks of one sample. */
typedef struct demand {
    double lowest_m, highest_m;
    double drop_m;
} demand;

typedef struct site {
    const sim_grid *grid;
    demand *demands;
} site;

static float still_water(double change_m) {
    return (float)sim_smoothstep(1, 0, fabs(change_m));
}

geo_ground sim_yield_to_track(const sim_track *track, sim_vec3 point, geo_ground ground) {
    sim_nearest nearest;
    if (ground.outside_m > 0 &&
        sim_track_nearest(track, point.x, point.z, VALLEY_SIDE_M, &nearest)) {
        const double share = sim_smoothstep(0, VALLEY_MOUTH_M, ground.outside_m) *
                             sim_smoothstep(VALLEY_SIDE_M, 0, nearest.offset_m);
        const double bed_m =
            sim_track_pose(track, nearest.distance_m).position.y - SIM_TRACK_BED_DEPTH_M;
        const double change_m = share * (bed_m - ground.height_m);
        ground.height_m += (float)change_m;
        ground.water *= still_water(change_m);
    }
    return ground;
}

static void locate(const sim_track *track, size_t sample, sim_vec3 *bed, sim_vec3 *heading) {
    const sim_pose pose = sim_track_pose(track, (double)sample * track->step_m);
    *bed = sim_sub(pose.position, (sim_vec3){0, SIM_TRACK_BED_DEPTH_M, 0});
    *heading = sim_normalize((sim_vec3){pose.tangent.x, 0, pose.tangent.z});
}

static void visit_segments(const sim_track *track, const site *s,
                           void (*visit)(const site *, const segment *)) {
    const sim_grid *grid = s->grid;
    const double side_m = (grid->size - 1) * grid->spacing_m;
    const sim_box area = {grid->origin_x, grid->origin_z, grid->origin_x + side_m,
                          grid->origin_z + side_m};
    const sim_box box = sim_box_grow(area, REACH_M + track->step_m);
    for (sim_stretch in = {0}; sim_track_next_in_box(track, box, in.end_m, &in);) {
        const size_t end = (size_t)lround(in.end_m / track->step_m);
        size_t i = (size_t)lround(in.start_m / track->step_m);
        segment part;
        locate(track, i, &part.end, &part.end_heading);
        for (; i < end; i++) {
            const double middle_m = ((double)i + 0.5) * track->step_m;
            const sim_structure structure = sim_track_structure(track, middle_m);
            part = (segment){.start = part.end,
                             .start_heading = part.end_heading,
                             .beside_m = {sim_track_beside_m(track, middle_m, -1),
                                          sim_track_beside_m(track, middle_m, 1)},
                             .on_ground = structure == SIM_ON_GROUND,
                             .open_start = i == 0,
                             .open_end = i + 2 == track->count};
            locate(track, i + 1, &part.end, &part.end_heading);
            if (structure != SIM_TUNNEL) {
                visit(s, &part);
            }
        }
    }
}

static void demand_at(const site *s, const segment *part, size_t index, sim_vec3 point) {
    const sim_vec3 start = {part->start.x, 0, part->start.z};
    const sim_vec3 end = {part->end.x, 0, part->end.z};
    const double t = sim_nearest_on_segment(start, end, point);
    const double distance_m = sim_distance(sim_mix(start, end, t), point);
    if (distance_m >= REACH_M) {
        return;
    }
    if (distance_m < s->grid->track_distance_m[index]) {
        s->grid->track_distance_m[index] = (float)distance_m;
    }
    /* Past a segment's end its work gives way to the next one's, or to a wall if there is none. */
    const double before_m = sim_dot(sim_sub(start, point), part->start_heading);
    const double beyond_m = sim_dot(sim_sub(point, end), part->end_heading);
    const double wall_m = END_WALL_SLOPE * ((before_m > 0 && !part->open_start ? before_m : 0) +
                                            (beyond_m > 0 && !part->open_end ? beyond_m : 0));
    const double level_m =
        SIM_TRACK_BED_HALF_WIDTH_M + part->beside_m[sim_turn(start, end, point) < 0];
    const double out_m = sim_clamp(distance_m - level_m, 0, REACH_M);
    const double run_m = out_m * (1 + out_m / STEEPENING_M);
    const double bed_m = sim_lerp(part->start.y, part->end.y, t);
    const double highest_m = bed_m + CUTTING_SLOPE * run_m + wall_m;
    const double lowest_m = bed_m - EMBANKMENT_SLOPE * run_m - wall_m;
    demand *d = &s->demands[index];
    d->highest_m = highest_m < d->highest_m ? highest_m : d->highest_m;
    d->lowest_m = part->on_ground && lowest_m > d->lowest_m ? lowest_m : d->lowest_m;
}

/* The first row or column at or beyond an offset from the origin, or else the grid's size. */
static uint32_t line_from(const sim_grid *grid, double offset_m) {
    return (uint32_t)sim_clamp(ceil(offset_m / grid->spacing_m), 0, grid->size);
}

static void demand_slopes(const site *s, const segment *part) {
    const sim_grid *grid = s->grid;
    const sim_box box = sim_box_grow(
        sim_box_union(sim_box_around(part->start), sim_box_around(part->end)), REACH_M);
    const uint32_t first_column = line_from(grid, box.min_x - grid->origin_x);
    const uint32_t end_column = line_from(grid, box.max_x - grid->origin_x);
    const uint32_t end_row = line_from(grid, box.max_z - grid->origin_z);
    for (uint32_t row = line_from(grid, box.min_z - grid->origin_z); row < end_row; row++) {
        for (uint32_t column = first_column; column < end_column; column++) {
            const sim_vec3 point = {grid->origin_x + column * grid->spacing_m, 0,
                                    grid->origin_z + row * grid->spacing_m};
            demand_at(s, part, (size_t)row * grid->size + column, point);
        }
    }
}

/* Asks the corners of a cell to drop until their weighted mean is no higher than the bed. Those
 * that count most and stand highest give most, so the hillside beyond keeps its shape. */
static void uncover(const site *s, const size_t corners[4], const double weights[4], double bed_m) {
    double cover_m = 0;
    double shares[4];
    double effect = 0;
    for (int i = 0; i < 4; i++) {
        const double excess_m = s->grid->height_m[corners[i]] - bed_m;
        cover_m += weights[i] * excess_m;
        shares[i] = excess_m > 0 ? weights[i] * excess_m : 0;
        effect += weights[i] * shares[i];
    }
    for (int i = 0; i < 4 && cover_m > 0; i++) {
        demand *d = &s->demands[corners[i]];
        d->drop_m = fmax(d->drop_m, cover_m * shares[i] / effect);
    }
}

static void uncover_point(const site *s, sim_vec3 bed) {
    const sim_grid *grid = s->grid;
    const double x = (bed.x - grid->origin_x) / grid->spacing_m;
    const double z = (bed.z - grid->origin_z) / grid->spacing_m;
    if (x < 0 || z < 0 || x >= grid->size - 1 || z >= grid->size - 1) {
        return;
    }
    const size_t first = (size_t)z * grid->size + (size_t)x;
    const size_t corners[4] = {first, first + 1, first + grid->size, first + grid->size + 1};
    const double u = x - floor(x);
    const double v = z - floor(z);
    /* The last corner's barycentric weight fixes the others, and tells the two diagonals apart. */
    const double last[2] = {u < v ? u : v, u + v > 1 ? u + v - 1 : 0};
    for (int i = 0; i < 2; i++) {
        const double weights[4] = {1 - u - v + last[i], u - last[i], v - last[i], last[i]};
        uncover(s, corners, weights, bed.y);
    }
}

/* A grid too coarse to show the cutting would close over the track. */
static void demand_daylight(const site *s, const segment *part) {
    const int steps = s->grid->spacing_m < REACH_M ? 4 : 1;
    for (int i = 0; i <= steps; i++) {
        uncover_point(s, sim_mix(part->start, part->end, (double)i / steps));
    }
}

static void reshape(const sim_grid *grid, size_t index, double height_m) {
    grid->water[index] *= still_water(height_m - grid->height_m[index]);
    grid->height_m[index] = (float)height_m;
}

void sim_apply_earthworks(const sim_track *track, const sim_grid *grid) {
    const size_t count = (size_t)grid->size * grid->size;
    const site s = {grid, SIM_NEW(demand, count)};
    for (size_t i = 0; i < count; i++) {
        s.demands[i] = (demand){.lowest_m = -INFINITY, .highest_m = INFINITY};
    }
    visit_segments(track, &s, demand_slopes);
    for (size_t i = 0; i < count; i++) {
        const double natural_m = grid->height_m[i];
        /* Where a cutting meets an embankment, the cutting wins: no rail may be buried. */
        const double made_m = fmin(fmax(natural_m, s.demands[i].lowest_m), s.demands[i].highest_m);
        const double share = sim_smoothstep(REACH_M, 0.7 * REACH_M, grid->track_distance_m[i]);
        reshape(grid, i, sim_lerp(natural_m, made_m, share));
    }
    visit_segments(track, &s, demand_daylight);
    for (size_t i = 0; i < count; i++) {
        reshape(grid, i, grid->height_m[i] - s.demands[i].drop_m);
    }
    free(s.demands);
}

#include "tools/viewer/landscape/ways.h"

#include "tools/viewer/landscape/land_use.h"

static const double piece_m = 9;
static const double crossing_piece_m = 2;
static const double beside_line_m = 14;
static const double same_track_m =
    1.3;                             /* the line is smoothed, and strays this far from the map's */
static const double surface_m = 0.1; /* of a road, above the ground */
static const double pier_spacing_m = 27;
static const double dash_period_m = 12;
static const double sleeper_spacing_m = 0.667;

static const vw_paint concrete = {0xa4a29a, .grain = 70};
static const vw_paint turf = {0x566e38, .grain = 120};
static const vw_paint ballast = {0x7c746a, .grain = 255};
static const vw_paint timber = {0x5c4c40, .grain = 90};
static const vw_paint rust = {.rgb = 0x5a4032};
static const vw_paint steel = {0xb4b4b8, .gloss = 100};

/* A short length of a way. Until it is built, its ends' heights are those of map_point. */
typedef struct piece {
    const vw_way_site *site;
    const map_feature *way;
    sim_vec3 ends[2], rights[2];
    double along_m[2];
} piece;

/* Where a point lies from the line. */
typedef struct bearing {
    bool is_near;
    sim_structure structure;
    double out_m;   /* to the right */
    double clear_m; /* from the outermost track of the line's bed */
    double rail_m;
    sim_vec3 right;
} bearing;

static bearing bearing_of(const vw_way_site *site, sim_vec3 point) {
    const sim_track *track = site->land->track;
    sim_nearest near;
    if (!track || !sim_track_nearest(track, point.x, point.z, SIM_GROUND_TRACK_REACH_M, &near)) {
        return (bearing){.out_m = INFINITY, .clear_m = INFINITY};
    }
    const sim_pose pose = sim_track_pose(track, near.distance_m);
    const sim_vec3 right = sim_right_of(pose.tangent);
    const double out_m = copysign(near.offset_m, sim_dot(sim_sub(point, pose.position), right));
    const double clear_m = near.offset_m - sim_track_beside_m(track, near.distance_m, out_m);
    return (bearing){clear_m < beside_line_m,
                     sim_track_structure(track, near.distance_m),
                     out_m,
                     clear_m,
                     pose.position.y,
                     right};
}

double way_ground_m(const vw_way_site *site, sim_vec3 point) {
    return site_at_point(site->ground, point.x, point.z).position.y;
}

double way_rail_m(const vw_way_site *site, sim_vec3 point) {
    const bearing b = bearing_of(site, point);
    const double own_m = way_ground_m(site, point) + SIM_TRACK_BED_DEPTH_M;
    return b.structure == SIM_TUNNEL ? own_m
                                     : sim_lerp(own_m, b.rail_m, sim_smoothstep(8, 2, b.clear_m));
}

bool way_is_in_tunnel(const vw_way_site *site, sim_vec3 point) {
    const bearing b = bearing_of(site, point);
    return b.is_near && b.structure == SIM_TUNNEL;
}

static sim_vec3 direction(const piece *p) {
    return sim_normalize(VEC(p->ends[1].x - p->ends[0].x, 0, p->ends[1].z - p->ends[0].z));
}

/* In the mesh, with its `right` stretched at a bend so that widths hold. */
static vw_basis end_at(const piece *p, int end, double height_m) {
    const sim_vec3 at = sim_sub(p->ends[end], p->site->origin);
    return (vw_basis){
        {at.x, height_m, at.z}, p->rights[end], {0, 1, 0}, sim_scale(direction(p), -1)};
}

#define SWEEP(mesh, ends, paint, ...)                                                              \
    builder_sweep(mesh, &(ends)[0], &(ends)[1], (const vw_profile_point[]){__VA_ARGS__},           \
                  LENGTH_OF(((const vw_profile_point[]){__VA_ARGS__})), paint)

static void add_deck(const piece *p, const vw_basis ends[2], double half_m, vw_paint top) {
    vw_builder *mesh = p->site->works;
    const double out_m = half_m + 0.3;
    SWEEP(mesh, ends, top, {-half_m, 0}, {half_m, 0});
    SWEEP(mesh, ends, concrete, {half_m, 0}, {out_m, 0.9}, {out_m, -0.9}, {-out_m, -0.9},
          {-out_m, 0.9}, {-half_m, 0});
    const double foot_m = way_ground_m(p->site, p->ends[1]) - ends[1].origin.y;
    if (floor(p->along_m[0] / pier_spacing_m) != floor(p->along_m[1] / pier_spacing_m) &&
        foot_m < -2 && bearing_of(p->site, p->ends[1]).clear_m > half_m + 3) {
        mesh->place = ends[1];
        builder_box(mesh, VEC(-0.6 * half_m, foot_m - 5, -0.6), VEC(0.6 * half_m, -0.8, 0.6),
                    concrete);
        builder_reset_place(mesh);
    }
}

/* ---- Roads ---- */

/* Its `gloss` ranks it among the roads that it meets, and its `glow` is set if it has markings. */
static void add_surface(const piece *p, const vw_basis ends[2], bool follows_ground) {
    const map_kind kind = p->way->kind;
    sim_vec3 corners[2][2];
    for (int end = 0; end < 2; end++) {
        sim_vec3 *pair = corners[end];
        for (int side = 0; side < 2; side++) {
            pair[side] = basis_point(&ends[end], VEC((side - 0.5) * p->way->width_m, 0, 0));
            if (follows_ground) {
                pair[side].y =
                    way_ground_m(p->site, sim_add(pair[side], p->site->origin)) + surface_m;
            }
        }
        const double bulge_m = fmax(ends[end].origin.y - (pair[0].y + pair[1].y) / 2, 0);
        pair[0].y += bulge_m;
        pair[1].y += bulge_m;
    }
    const vw_paint paint = {land_use_color(kind), (uint8_t)(20 * (kind - MAP_FOOTPATH)),
                            kind >= MAP_MAIN_ROAD ? UINT8_MAX : 0, 0};
    builder_quad(p->site->surfaces, corners[0][0], corners[0][1], corners[1][1], corners[1][0],
                 paint);
    const double first = fmod(p->along_m[0] / dash_period_m, 1);
    builder_set_pattern(
        p->site->surfaces, (const double[]){0, 1},
        (const double[]){first, first + (p->along_m[1] - p->along_m[0]) / dash_period_m});
}

static void add_barriers(const piece *p, vw_basis middle, double squareness) {
    vw_builder *mesh = p->site->works;
    for (int side = -1; side <= 1; side += 2) {
        sim_vec3 at = p->ends[0];
        for (int step = 0; step < 80 && bearing_of(p->site, at).clear_m < 4.5; step++) {
            at = sim_add(at, sim_scale(middle.back, 0.5 * side / squareness));
        }
        mesh->place = middle;
        mesh->place.origin =
            VEC(at.x - p->site->origin.x, middle.origin.y, at.z - p->site->origin.z);
        const double x = side * (p->way->width_m / 2 + 0.4);
        builder_box(mesh, VEC(x - 0.2, -2, -0.2), VEC(x + 0.2, 1.1, 0.2), concrete);
        for (int band = 0; band < 6; band++) {
            builder_rod(mesh, VEC(x - side * 0.08 * band, 1 + 0.7 * band, 0),
                        VEC(x - side * 0.08 * (band + 1), 1.7 + 0.7 * band, 0), 0.08, 4,
                        (vw_paint){.rgb = band % 2 ? 0xc42820 : 0xf0f0ec});
        }
    }
    builder_reset_place(mesh);
}

static void add_road(const piece *p) {
    const double half_m = p->way->width_m / 2;
    const bearing sides[2] = {bearing_of(p->site, p->ends[0]), bearing_of(p->site, p->ends[1])};
    const double squareness = fabs(sim_dot(direction(p), sides[0].right));
    const bool meets_line =
        sides[0].is_near && sides[0].structure == SIM_ON_GROUND && !p->way->is_bridge;
    if (meets_line && squareness < 0.3 && fabs(sides[0].out_m) < half_m + 2) {
        return;
    }
    vw_basis ends[2];
    double lift_m = 0;
    for (int end = 0; end < 2; end++) {
        const double ground_m = way_ground_m(p->site, p->ends[end]) + surface_m;
        double y = p->way->is_bridge ? fmax(p->ends[end].y + surface_m, ground_m)
                                     : ground_m + p->ends[end].y;
        if (meets_line && squareness >= 0.3) { /* a level crossing, and the ramps up to it */
            const double beyond_m = fmax(sides[end].clear_m - 2.5, 0);
            y = fmax(beyond_m > 0 ? y : ground_m,
                     fmin(sides[end].rail_m - 0.04 - 0.1 * beyond_m,
                          ground_m + 0.2 * (beside_line_m - beyond_m - 4)));
        }
        ends[end] = end_at(p, end, y);
        lift_m = fmax(lift_m, y - ground_m);
    }
    const vw_paint paving = {land_use_color(p->way->kind), .grain = 40};
    if (p->way->is_bridge) {
        add_deck(p, ends, half_m, paving);
    } else if (lift_m > 0.05) {
        const double foot_m = half_m + 1.2 * (lift_m + 0.5);
        SWEEP(p->site->works, ends, paving, {-half_m, 0}, {half_m, 0});
        SWEEP(p->site->works, ends, meets_line ? ballast : turf, {-foot_m, -lift_m - 0.5},
              {-half_m, 0});
        SWEEP(p->site->works, ends, meets_line ? ballast : turf, {half_m, 0},
              {foot_m, -lift_m - 0.5});
    }
    if (!p->site->from_afar &&
        !(meets_line && lift_m > 0.05 && fmin(sides[0].clear_m, sides[1].clear_m) < 2.5)) {
        add_surface(p, ends, !p->way->is_bridge && lift_m <= 0.05);
    }
    if (meets_line && !p->site->from_afar && sides[0].out_m * sides[1].out_m < 0 &&
        squareness >= 0.3 && p->way->kind >= MAP_FARM_ROAD) {
        add_barriers(p, ends[0], squareness);
    }
}

/* ---- Tracks ---- */

static void add_sleepers(const piece *p, const vw_basis ends[2], double half_m) {
    const double length_m = p->along_m[1] - p->along_m[0];
    for (int64_t i = (int64_t)ceil(p->along_m[0] / sleeper_spacing_m);
         (double)i * sleeper_spacing_m < p->along_m[1]; i++) {
        vw_basis sides[2] = {ends[0], ends[0]};
        for (int k = 0; k < 2; k++) {
            const double t = ((double)i * sleeper_spacing_m + 0.26 * k - p->along_m[0]) / length_m;
            sides[k].origin = sim_mix(ends[0].origin, ends[1].origin, t);
        }
        SWEEP(p->site->details, sides, timber, {-half_m, -0.17}, {half_m, -0.17});
    }
}

static void add_track(const piece *p) {
    const bearing side = bearing_of(p->site, p->ends[0]);
    const bool is_beside = side.clear_m < 8 && fabs(sim_dot(direction(p), side.right)) < 0.4;
    if (is_beside && side.structure == SIM_TUNNEL) {
        return;
    }
    const bool in_street = p->way->kind == MAP_TRAMWAY;
    vw_basis ends[2];
    double depth_m = 0;
    for (int end = 0; end < 2; end++) {
        const double ground_m = way_ground_m(p->site, p->ends[end]);
        const double bed_m =
            p->way->is_bridge ? fmax(p->ends[end].y, ground_m) : ground_m + p->ends[end].y;
        const double y = is_beside ? way_rail_m(p->site, p->ends[end])
                                   : bed_m + (in_street ? 0.3 : SIM_TRACK_BED_DEPTH_M);
        ends[end] = end_at(p, end, y - 0.01);
        depth_m = fmax(depth_m, y - ground_m + 1);
    }
    if (is_beside ? side.structure == SIM_VIADUCT : p->way->is_bridge) {
        const vw_basis deck[2] = {end_at(p, 0, ends[0].origin.y - 0.9),
                                  end_at(p, 1, ends[1].origin.y - 0.9)};
        add_deck(p, deck, 2.1, concrete);
        depth_m = 0.9;
    }
    if (p->site->from_afar) {
        return;
    }
    const double half_gauge_m = p->way->width_m / 2 + 0.03;
    if (!in_street) {
        const double foot_m = 1.2 + 1.1 * depth_m;
        SWEEP(p->site->works, ends, ballast, {-foot_m, -depth_m}, {-1.6, -0.25}, {1.6, -0.25},
              {foot_m, -depth_m});
        add_sleepers(p, ends, half_gauge_m + 0.47);
    }
    for (int rail = -1; rail <= 1; rail += 2) {
        const double x = rail * half_gauge_m;
        SWEEP(p->site->details, ends, rust, {x - 0.06, -0.17}, {x - 0.04, 0}, {x + 0.04, -0.01},
              {x + 0.06, -0.17});
        SWEEP(p->site->works, ends, steel, {x - 0.04, 0.005}, {x + 0.04, 0.005});
    }
}

/* ---- Cutting a way into pieces ---- */

/* Halfway between the sides of the segments that meet at a point. */
static sim_vec3 right_at(map_line line, uint32_t index) {
    const uint32_t before = index - (index > 0), after = index - (index + 1 == line.count);
    const sim_vec3 a =
        sim_right_of(sim_sub(map_place(line.points[before + 1]), map_place(line.points[before])));
    const sim_vec3 b =
        sim_right_of(sim_sub(map_place(line.points[after + 1]), map_place(line.points[after])));
    return sim_scale(sim_add(a, b), 1 / fmax(1 + sim_dot(a, b), 0.7));
}

static void cut(const piece *whole, double length_m) {
    const int64_t count = (int64_t)ceil((whole->along_m[1] - whole->along_m[0]) / length_m);
    const bool is_road = map_layer_of(whole->way->kind) == MAP_ROADS;
    for (int64_t i = 0; i < count; i++) {
        piece part = *whole;
        for (int end = 0; end < 2; end++) {
            const double t = (double)(i + end) / (double)count;
            part.ends[end] = sim_mix(whole->ends[0], whole->ends[1], t);
            part.rights[end] =
                t > 0 && t < 1 ? sim_right_of(direction(whole)) : whole->rights[t > 0];
            part.along_m[end] = sim_lerp(whole->along_m[0], whole->along_m[1], t);
        }
        const sim_vec3 middle = sim_mix(part.ends[0], part.ends[1], 0.5);
        if (length_m == piece_m && !sim_boxes_meet(whole->site->box, sim_box_around(middle))) {
            continue;
        }
        const bearing side = bearing_of(whole->site, middle);
        if (!is_road) {
            add_track(&part);
        } else if (length_m == piece_m && side.is_near && !whole->way->is_bridge &&
                   fabs(sim_dot(direction(&part), side.right)) >= 0.3) {
            cut(&part, crossing_piece_m);
        } else {
            add_road(&part);
        }
    }
}

static bool is_the_line(const piece *p) {
    return map_layer_of(p->way->kind) == MAP_TRACKS &&
           fabs(bearing_of(p->site, p->ends[0]).out_m) < same_track_m &&
           fabs(bearing_of(p->site, p->ends[1]).out_m) < same_track_m;
}

void way_add(const vw_way_site *site, const map_feature *way) {
    const map_line line = map_part_of(site->land->map, way, 0);
    piece segment = {.site = site, .way = way};
    for (uint32_t i = 1; i < line.count && (way->is_bridge || !site->from_afar); i++) {
        const sim_vec3 from = map_place(line.points[i - 1]), to = map_place(line.points[i]);
        segment.along_m[0] = segment.along_m[1];
        segment.along_m[1] += sim_distance(from, to);
        segment.ends[0] = VEC(from.x, line.points[i - 1].height_m, from.z);
        segment.ends[1] = VEC(to.x, line.points[i].height_m, to.z);
        if (sim_boxes_meet(site->box, sim_box_union(sim_box_around(from), sim_box_around(to))) &&
            !is_the_line(&segment)) {
            segment.rights[0] = right_at(line, i - 1);
            segment.rights[1] = right_at(line, i);
            cut(&segment, piece_m);
        }
    }
}

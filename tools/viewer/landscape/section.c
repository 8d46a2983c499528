#include "tools/viewer/landscape/section.h"

#include "tools/viewer/landscape/ground_sampler.h"
#include "tools/viewer/models/station.h"
#include "tools/viewer/models/trackwork.h"

enum { SLEEPERS = 180, MASTS = 4, WIRE_STEPS = 6 /* between two masts */ };
static const double sleeper_depth_m = 0.15;
static const double mast_spacing_m = SECTION_LENGTH_M / MASTS;

/* Builds on a side with no other track, where the ground is nearer the level of the rails. */
static void add_station(vw_trackwork *works, const vw_land *land, vw_ground_sampler *sampler,
                        const vw_platform *platform) {
    const sim_pose pose = sim_track_pose(works->track, platform->distance_m);
    const vw_basis track = basis_upright(pose.position, pose.tangent);
    double misfit_m[2];
    for (int i = 0; i < 2; i++) {
        const sim_vec3 plot = basis_point(&track, VEC(i ? 12 : -12, 0, 0));
        misfit_m[i] =
            fabs(ground_sampler_read(sampler, plot.x, plot.z, 1, 1)->height_m[0] - plot.y);
        sim_nearest other;
        misfit_m[i] += sim_track_nearest(works->track, plot.x, plot.z, 10, &other) ? 100 : 0;
        misfit_m[i] +=
            sim_track_beside_m(works->track, platform->distance_m, i ? 1 : -1) > 0 ? INFINITY : 0;
    }
    if (!platform->is_mapped && fmin(misfit_m[0], misfit_m[1]) < INFINITY) {
        station_build(works, platform->distance_m, misfit_m[1] <= misfit_m[0] ? 1 : -1,
                      platform->has_buildings ? NULL : &land->climate);
    }
}

static bool is_wired(const sim_track *track, double distance_m) {
    return !(sim_track_tags(track, distance_m).flags & SIM_TAG_NO_WIRES);
}

static bool holds(sim_stretch stretch, double distance_m) {
    return distance_m >= stretch.start_m && distance_m < stretch.end_m;
}

/* The rails of a leg's own that lie around a distance; none if they are another leg's. */
static sim_stretch rails_at(const sim_track *track, double distance_m) {
    const sim_stretch own = trackwork_own_rails(track, sim_track_leg_at(track, distance_m).index);
    return holds(own, distance_m) ? own : (sim_stretch){0};
}

/* Masts stand half a spacing in from the section's ends; the wire hangs from each to the next. */
static void add_wires(vw_trackwork *works) {
    for (int i = 0; i < MASTS; i++) {
        const double mast_m = works->start_m + (i + 0.5) * mast_spacing_m;
        if (!holds(rails_at(works->track, mast_m), mast_m + mast_spacing_m) ||
            !is_wired(works->track, mast_m) || !is_wired(works->track, mast_m + mast_spacing_m)) {
            continue;
        }
        const sim_vec3 to = trackwork_move_to(works, mast_m + mast_spacing_m).origin;
        const sim_vec3 from = trackwork_move_to(works, mast_m).origin;
        sim_vec3 before = from;
        for (int step = 0; step <= WIRE_STEPS; step++) {
            const double t = (double)step / WIRE_STEPS;
            const sim_vec3 contact = sim_add(sim_mix(from, to, t), VEC(0, PROP_WIRE_HEIGHT_M, 0));
            const sim_vec3 carrier = sim_add(contact, VEC(0, 0.9 - 2.6 * t * (1 - t), 0));
            if (step > 0) {
                builder_line(works->builder, before, carrier);
                builder_line(works->builder, contact, carrier);
            }
            before = carrier;
        }
        const sim_vec3 up = {0, PROP_WIRE_HEIGHT_M, 0};
        builder_line(works->builder, sim_add(from, up), sim_add(to, up));
    }
}

static hw_mesh load_row(hw_load *load, vw_trackwork *works, vw_prop_kind kind, uint32_t count) {
    vw_prop_instance row[SLEEPERS];
    uint32_t placed = 0;
    for (uint32_t i = 0; i < count; i++) {
        const double distance_m = works->start_m + (i + 0.5) * SECTION_LENGTH_M / count;
        if (!holds(rails_at(works->track, distance_m), distance_m) ||
            (kind == PROP_MAST && (sim_track_structure(works->track, distance_m) == SIM_TUNNEL ||
                                   !is_wired(works->track, distance_m)))) {
            continue;
        }
        vw_basis at = trackwork_move_to(works, distance_m);
        if (sim_track_beside_m(works->track, distance_m, 1) >
            sim_track_beside_m(works->track, distance_m, -1)) {
            at = basis_facing(at.origin, at.back); /* a mast stands on the side with more room */
        }
        const sim_vec3 foot = sim_add(basis_point(&at, VEC(2.5, 0, 0)), works->origin);
        sim_nearest crossed;
        if (kind == PROP_MAST && sim_track_nearest(works->track, foot.x, foot.z, 2, &crossed)) {
            continue;
        }
        /* A sleeper's length follows the gauge, and its top stays under the rails. */
        const double scale =
            kind == PROP_SLEEPER ? 0.4 + 0.6 * trackwork_gauge_scale(works->track, distance_m) : 1;
        at.origin.y -= sleeper_depth_m * (1 - scale);
        row[placed++] = (vw_prop_instance){.position = {XYZ_FLOAT(at.origin)},
                                           .yaw_rad = (float)yaw_of(sim_scale(at.back, -1)),
                                           .scale = (float)scale,
                                           .tint = {UINT8_MAX, UINT8_MAX, UINT8_MAX},
                                           .light = works->builder->light};
    }
    return props_load_instances(load, row, placed);
}

/* Builds on each stretch of the section that has rails of its own. */
static void build_by_leg(const vw_trackwork *section, void (*build)(vw_trackwork *)) {
    const size_t last = sim_track_leg_at(section->track, section->end_m).index;
    for (size_t leg = sim_track_leg_at(section->track, section->start_m).index; leg <= last;
         leg++) {
        const sim_stretch own = trackwork_own_rails(section->track, leg);
        vw_trackwork part = *section;
        part.start_m = fmax(own.start_m, section->start_m);
        part.end_m = fmin(own.end_m, section->end_m);
        if (part.start_m < part.end_m) {
            build(&part);
        }
    }
}

hw_result section_load(hw_load *load, const hw_load_request *request, void *user) {
    const vw_land *land = user;
    vw_section *made = request->data;
    vw_ground_sampler *sampler = ground_sampler_begin(land, request);
    const double start_m = (double)request->key.x * SECTION_LENGTH_M;
    made->origin = sim_track_pose(land->track, start_m + SECTION_LENGTH_M / 2).position;

    vw_builder mesh = builder_begin();
    vw_trackwork works = {.builder = &mesh,
                          .track = land->track,
                          .origin = made->origin,
                          .start_m = start_m,
                          .end_m =
                              fmin(start_m + SECTION_LENGTH_M, sim_track_length_m(land->track))};
    for (int i = 0; i < 2; i++) {
        const sim_pose end = sim_track_pose(land->track, i ? works.end_m : works.start_m);
        works.daylight[i] =
            ground_sampler_daylight(sampler, sim_add(end.position, VEC(0, 2, 0)), 0);
    }
    build_by_leg(&works, trackwork_build_bed);
    for (size_t i = 0; i < land->platform_count; i++) {
        if (land->platforms[i].distance_m >= start_m &&
            land->platforms[i].distance_m < works.end_m) {
            add_station(&works, land, sampler, &land->platforms[i]);
        }
    }
    made->bed_indices = mesh.index_count;
    build_by_leg(&works, trackwork_build_rails);
    made->solid_indices = mesh.index_count;
    add_wires(&works);
    made->wire_indices = mesh.index_count - made->solid_indices;
    made->sleepers = load_row(load, &works, PROP_SLEEPER, SLEEPERS);
    made->masts = load_row(load, &works, PROP_MAST, MASTS);
    made->mesh = builder_load(&mesh, load);
    return ground_sampler_end(sampler, load);
}

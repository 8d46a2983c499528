#include "tools/viewer/route/sweep.h"

#include "sim/common/memory.h"
#include "tools/viewer/common/noise.h"

enum { BALLAST_SIDE = 128, SLEEPERS = 8, LANES = 8 };
static const double step_rad = SIM_RADIANS_PER_DEGREE;
static const double lane_m = 0.004; /* between the heights of beds that would otherwise flicker */
static const double standard_gauge_m = 1.435;

#define TOP ((float)MSTS_RAIL_TOP_M)
/* Its texture is 5 m square. */
#define BED(x, y, tilt)                                                                            \
    {                                                                                              \
        {x, y}, {tilt, 1}, {                                                                       \
            0.5f + (x) / 5                                                                         \
        }                                                                                          \
    }
#define RAIL_SIDE(x, way)                                                                          \
    {                                                                                              \
        .texture = "", .far_m = 300, .point_count = 2, .points = {                                 \
            {{x, (way) > 0 ? TOP : 0.15f}, .normal = {way}},                                       \
            {{x, (way) > 0 ? 0.15f : TOP}, .normal = {way}}                                        \
        }                                                                                          \
    }
#define RAIL_HEAD(x)                                                                               \
    {                                                                                              \
        .texture = "", .surface.lighting = MSTS_SHINY, .far_m = 700, .point_count = 2, .points = { \
            {{(x)-0.04f, TOP}, .normal = {0, 1}},                                                  \
            {{(x) + 0.04f, TOP}, .normal = {0, 1}}                                                 \
        }                                                                                          \
    }

static const msts_strip our_strips[] = {{.texture = "",
                                         .far_m = 2000,
                                         .uv_per_m = {0, 0.2f},
                                         .point_count = 4,
                                         .points = {BED(-2.7f, -0.3f, -0.5f), BED(-1.8f, 0.15f, 0),
                                                    BED(1.8f, 0.15f, 0), BED(2.7f, -0.3f, 0.5f)}},
                                        RAIL_HEAD(-0.757f),
                                        RAIL_HEAD(0.757f),
                                        RAIL_SIDE(-0.797f, -1),
                                        RAIL_SIDE(-0.717f, 1),
                                        RAIL_SIDE(0.717f, -1),
                                        RAIL_SIDE(0.797f, 1)};
static const msts_profile our_profile = {(msts_strip *)our_strips, LENGTH_OF(our_strips), {0}};

const msts_profile *sweep_profile(const msts_route *route) {
    return route->profile.strip_count > 0 ? &route->profile : &our_profile;
}

static uint32_t steps_of(const vw_sweep *sweep) {
    const double turn_rad =
        fabs(sweep->arc.turn_rad) * (sweep->to_m - sweep->from_m) / sweep->arc.length_m;
    return (uint32_t)sim_clamp(fmax(ceil(turn_rad / step_rad), (sweep->to_m - sweep->from_m) / 50),
                               1, 360);
}

static msts_transform frame_at(const vw_sweep *sweep, double along_m) {
    const msts_transform along = msts_arc_frame(sweep->arc, along_m);
    return msts_compose(&sweep->start, &along);
}

static void sweep_strip(vw_cell_builder *cell, const vw_sweep *sweep, const msts_strip *strip,
                        double scale) {
    const uint32_t steps = steps_of(sweep), count = (uint32_t)strip->point_count;
    for (uint32_t step = 0; step <= steps; step++) {
        const double along_m = sim_lerp(sweep->from_m, sweep->to_m, (double)step / steps);
        const msts_transform frame = frame_at(sweep, along_m);
        for (uint32_t i = 0; i < count; i++) {
            const msts_vertex *p = &strip->points[i];
            const sim_vec3 local =
                VEC(p->position[0] * scale, p->position[1] - sweep->lane % LANES * lane_m, 0);
            const uint32_t here = cell_add_vertex(
                cell, msts_place(&frame, local),
                msts_turn(&frame, VEC(p->normal[0], p->normal[1], 0)),
                p->uv[0] + along_m * strip->uv_per_m[0], p->uv[1] + along_m * strip->uv_per_m[1]);
            if (step > 0 && i > 0) {
                cell_add_triangle(cell, here - count - 1, here - count, here);
                cell_add_triangle(cell, here - count - 1, here, here - 1);
            }
        }
    }
}

static vw_coats strip_coats(const vw_stream *stream, const msts_strip *strip,
                            const vw_image *image) {
    static const float rust[3] = {0.3f, 0.22f, 0.17f};
    vw_coats coats = image_coats(&stream->library, strip == our_strips ? &stream->ballast : image,
                                 strip->surface);
    const bool side =
        sweep_profile(stream->route) == &our_profile && strip->points[0].normal[1] == 0;
    for (int c = 0; side && c < 3; c++) {
        coats.items[0].color[c] = rust[c];
    }
    coats.items[0].casts_shadow = false;
    return coats;
}

void sweep_track(vw_site_builder *site, const vw_sweep *sweeps, size_t count,
                 const vw_image *const *images) {
    const msts_profile *profile = sweep_profile(site->stream->route);
    for (size_t k = 0; k < profile->strip_count && count > 0; k++) {
        const msts_strip *strip = &profile->strips[k];
        const vw_site_marks marks = site_mark(site);
        for (const vw_sweep *sweep = sweeps; sweep != SIM_END(sweeps, count); sweep++) {
            /* The catalogue rounds the standard gauge up. */
            const bool scaled = profile == &our_profile && sweep->gauge_m > 0.2f &&
                                sweep->gauge_m < 3 && fabs(sweep->gauge_m - 1.47) > 0.04;
            sweep_strip(site_cell_at(site, frame_at(sweep, sweep->from_m).origin), sweep, strip,
                        scaled ? sweep->gauge_m / standard_gauge_m : 1);
        }
        const vw_coats coats = strip_coats(site->stream, strip, images[k]);
        site_paint(site, &marks, &coats,
                   (vw_range){strip->near_m, fminf(strip->far_m, (float)site->stream->range_m)});
    }
}

void sweep_wire(vw_site_builder *site) {
    const vw_stream *stream = site->stream;
    const sim_vec3 above = VEC(0, stream->route->wire_height_m, 0);
    const msts_pieces pieces =
        above.y > 0 ? msts_pieces_of(stream->track, site->tile) : (msts_pieces){0};
    const vw_site_marks marks = site_mark(site);
    for (size_t i = 0; i < pieces.count; i++) {
        const msts_piece *piece = &pieces.items[i];
        const vw_sweep sweep = {
            piece->section->start, piece->section->arc, piece->from_m, piece->to_m, 0, 0};
        vw_cell_builder *cell = site_cell_at(site, frame_at(&sweep, sweep.from_m).origin);
        for (uint32_t step = 0, steps = steps_of(&sweep); step <= steps; step++) {
            const msts_transform frame =
                frame_at(&sweep, sim_lerp(sweep.from_m, sweep.to_m, (double)step / steps));
            const uint32_t here = cell_add_vertex(cell, msts_place(&frame, above), frame.y, 0, 0);
            if (step > 0) {
                cell_add_line(cell, here - 1, here);
            }
        }
    }
    vw_coats coats = image_coats(&stream->library, NULL, (msts_surface){.lighting = MSTS_DARK});
    coats.items[0].material = stream->wire;
    coats.items[0].casts_shadow = false;
    site_paint(site, &marks, &coats, (vw_range){0, site_range_m(site, 0.7)});
}

vw_image sweep_create_ballast(const vw_library *library) {
    uint8_t(*pixels)[4] = sim_allocate(BALLAST_SIDE * BALLAST_SIDE, sizeof *pixels);
    for (int i = 0; i < BALLAST_SIDE * BALLAST_SIDE; i++) {
        const int x = i % BALLAST_SIDE, y = i / BALLAST_SIDE;
        const bool sleeper =
            abs(2 * x + 1 - BALLAST_SIDE) < BALLAST_SIDE / 2 && y % (BALLAST_SIDE / SLEEPERS) < 6;
        const double grain = noise_random(x, y, 0);
        const sim_vec3 color = sleeper ? sim_scale(VEC(78, 62, 50), 0.9 + 0.2 * grain)
                                       : sim_scale(VEC(118, 112, 106), 0.7 + 0.6 * grain);
        pixels[i][0] = (uint8_t)color.x;
        pixels[i][1] = (uint8_t)color.y;
        pixels[i][2] = (uint8_t)color.z;
        pixels[i][3] = UINT8_MAX;
    }
    const vw_image image = image_create(library, BALLAST_SIDE, pixels);
    free(pixels);
    return image;
}

#include "tools/viewer/models/station.h"

static const double platform_half_m = 55;
static const double eaves_m = 6;

static const vw_paint plaster = {0xe2dccc, .grain = 30};
static const vw_paint timber = {0x6e4c32, .grain = 70};
static const vw_paint tiles = {0x6a5650, .grain = 110};
static const vw_paint terracotta = {0xa86848, .grain = 110};
static const vw_paint masonry = {0x8e887e, .grain = 150};
static const vw_paint paving = {0xa8a49c, .grain = 70};
static const vw_paint iron = {0x30403a, .gloss = 30};

/* Two rows of windows on the wall that the builder's place faces out of, along +z. */
static void add_windows(vw_builder *mesh, double half_width_m, double out_m, bool shutters) {
    const int columns = (int)(half_width_m / 1.4);
    for (int i = 0; i < 2 * columns; i++) {
        const double x = (i % columns - (columns - 1) / 2.0) * 2.7;
        const double y = i < columns ? 1.3 : 3.9;
        const vw_paint glass = {0x28323c, .gloss = 110, .glow = i % 3 == 1 ? 0 : 150};
        for (int layer = !shutters; layer < 2; layer++) {
            const double half_m = layer ? 0.48 : 0.95;
            const double z = out_m + (shutters ? 0.05 : 0.12) * (layer + 1);
            builder_quad(mesh, VEC(x - half_m, y, z), VEC(x + half_m, y, z),
                         VEC(x + half_m, y + 1.35, z), VEC(x - half_m, y + 1.35, z),
                         layer ? glass : timber);
        }
    }
}

void station_build_house(vw_builder *mesh, double half_width_m, double half_length_m, bool detailed,
                         const vw_climate *climate) {
    const bool is_chalet = climate->warm < 0.5;
    const vw_basis place = mesh->place;
    const double w = half_width_m;
    const double ridge_m = eaves_m + (is_chalet ? 0.6 : 0.3 - 0.12 * climate->tropical) * w;
    for (int turn = 0; turn < 4; turn++) {
        const double half_m = turn % 2 ? half_length_m : w;
        const double out_m = turn % 2 ? w : half_length_m;
        mesh->place =
            basis_facing(place.origin, basis_direction(&place, direction_of(turn * SIM_PI / 2, 0)));
        const double levels_m[] = {-7, 0.6, eaves_m};
        for (int i = 0; i < 2; i++) {
            builder_quad(mesh, VEC(-half_m, levels_m[i], out_m), VEC(half_m, levels_m[i], out_m),
                         VEC(half_m, levels_m[i + 1], out_m), VEC(-half_m, levels_m[i + 1], out_m),
                         i ? plaster : masonry);
        }
        if (turn % 2 == 0) {
            const sim_vec3 gable[] = {
                {-w, eaves_m, out_m}, {w, eaves_m, out_m}, {0, ridge_m, out_m}};
            builder_face(mesh, gable, LENGTH_OF(gable), is_chalet ? timber : plaster);
        }
        add_windows(mesh, half_m, out_m, detailed && climate->tropical < 0.5);
    }
    mesh->place = place;
    const double hem_m = eaves_m - (is_chalet ? 0.5 : 0.1);
    const vw_profile_point roof[] = {
        {-w - 1, hem_m}, {0, ridge_m + 0.25}, {w + 1, hem_m}, {0, ridge_m}, {-w - 1, hem_m}};
    const vw_basis near = basis_facing(VEC(0, 0, half_length_m + 0.9), VEC(0, 0, -1));
    const vw_basis far = basis_facing(VEC(0, 0, -half_length_m - 0.9), VEC(0, 0, -1));
    builder_sweep(mesh, &near, &far, roof, LENGTH_OF(roof), is_chalet ? tiles : terracotta);
    if (detailed && is_chalet) {
        builder_box(mesh, VEC(1, eaves_m, 1), VEC(1.8, ridge_m + 0.7, 1.8), plaster);
    }
}

static void add_lamp(vw_builder *mesh, double side) {
    builder_rod(mesh, VEC(side * 4.4, 0, 0), VEC(side * 4.4, 4.2, 0), 0.07, 4, iron);
    builder_rod(mesh, VEC(side * 4.4, 4.2, 0), VEC(side * 4.4, 4.6, 0), 0.24, 6,
                (vw_paint){0xf0ead8, .glow = 255});
}

void station_build(vw_trackwork *works, double distance_m, double side, const vw_climate *climate) {
    vw_builder *mesh = works->builder;
    const double left = fmin(side * 1.75, side * 5);
    const double right = fmax(side * 1.75, side * 5);
    const vw_profile_point platform[] = {{left, -3}, {left, 0.35}, {right, 0.35}, {right, -3}};
    const sim_leg leg = sim_track_leg_at(works->track, distance_m);
    const double from_m = fmax(distance_m - platform_half_m, leg.start_m);
    const double to_m = fmin(distance_m + platform_half_m, leg.end_m - 1e-3);
    trackwork_sweep(works, from_m, to_m, platform, LENGTH_OF(platform), paving);
    for (int i = 0; i <= 5; i++) {
        mesh->place = trackwork_move_to(works, sim_lerp(from_m, to_m, i / 5.0));
        add_lamp(mesh, side);
        if (i % 5 == 0) {
            builder_box(mesh, VEC(left, -3, -0.3), VEC(right, 0.36, 0.3), masonry);
        }
    }
    builder_reset_place(mesh);
    if (!climate) {
        return;
    }
    mesh->place = trackwork_move_to(works, distance_m);
    builder_box(mesh, VEC(side * 4.8, -9, -12), VEC(side * 16, 0.33, 12), masonry);
    builder_box(mesh, VEC(side * 2.9, 3.45, -9), VEC(side * 7, 3.65, 9), tiles);
    for (int i = -1; i <= 1; i++) {
        builder_rod(mesh, VEC(side * 3.8, 0, i * 8), VEC(side * 3.8, 3.5, i * 8), 0.1, 4, timber);
    }
    mesh->place.origin = basis_point(&mesh->place, VEC(side * 11, 0.3, 0));
    station_build_house(mesh, 4, 9, true, climate);
    builder_reset_place(mesh);
}

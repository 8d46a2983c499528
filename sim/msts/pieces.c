#include "sim/msts/pieces.h"

#include "sim/common/memory.h"

static int by_tile(const void *a, const void *b) {
    const msts_piece *first = a, *second = b;
    const int order = msts_compare_tiles(first->tile, second->tile);
    if (order != 0 || first->section == second->section) {
        return order != 0 ? order
                          : (first->from_m > second->from_m) - (first->from_m < second->from_m);
    }
    return first->section < second->section ? -1 : 1;
}

static void cut_section(const msts_route *route, uint32_t run, const msts_section *section,
                        msts_pieces *all) {
    const size_t count = (size_t)ceil(section->arc.length_m / MSTS_PIECE_M);
    const bool has_objects = msts_file_over(&route->world_files, section->tile) != NULL;
    for (size_t i = 0; i < count; i++) {
        const double length_m = section->arc.length_m / (double)count,
                     from_m = (double)i * length_m;
        const sim_vec3 start = msts_section_frame(section, from_m).origin;
        const sim_vec3 offset = sim_sub(start, msts_tile_centre(section->tile));
        const bool owned = has_objects && fmax(fabs(offset.x), fabs(offset.z)) < MSTS_TILE_M;
        SIM_APPEND(all->items, all->count,
                   (msts_piece){owned ? section->tile : msts_tile_at(start), run, section, from_m,
                                from_m + length_m});
    }
}

msts_pieces msts_cut_track(const msts_route *route) {
    const msts_database *db = &route->database;
    msts_pieces all = {0};
    for (uint32_t run = 0; run < db->run_count; run++) {
        for (uint32_t i = 0; i < db->runs[run].section_count; i++) {
            cut_section(route, run, &db->sections[db->runs[run].first_section + i], &all);
        }
    }
    if (all.count > 0) {
        qsort(all.items, all.count, sizeof *all.items, by_tile);
    }
    return all;
}

/* How many pieces come before a tile's; with a `bias` of one, its own too. */
static size_t count_before(msts_pieces all, msts_tile tile, int bias) {
    size_t low = 0;
    for (size_t high = all.count; low < high;) {
        const size_t middle = (low + high) / 2;
        if (msts_compare_tiles(all.items[middle].tile, tile) < bias) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

msts_pieces msts_pieces_of(msts_pieces all, msts_tile tile) {
    const size_t first = count_before(all, tile, 0), end = count_before(all, tile, 1);
    return end > first ? (msts_pieces){all.items + first, end - first} : (msts_pieces){0};
}

sim_vec3 *msts_track_points(msts_pieces all, msts_tile tile, double margin_m, double spacing_m,
                            size_t *count) {
    sim_vec3 *points = NULL;
    *count = 0;
    for (int i = 0; i < 9; i++) {
        const msts_pieces own =
            msts_pieces_of(all, (msts_tile){tile.x + i % 3 - 1, tile.z + i / 3 - 1});
        for (size_t k = 0; k < own.count; k++) {
            const msts_piece *piece = &own.items[k];
            const int steps = (int)ceil((piece->to_m - piece->from_m) / spacing_m);
            for (int step = 0; step < steps; step++) {
                const double along_m = sim_lerp(piece->from_m, piece->to_m, (step + 0.5) / steps);
                const sim_vec3 point = msts_section_frame(piece->section, along_m).origin;
                const sim_vec3 offset = sim_sub(point, msts_tile_centre(tile));
                if (fmax(fabs(offset.x), fabs(offset.z)) < MSTS_TILE_M / 2 + margin_m) {
                    SIM_APPEND(points, *count, point);
                }
            }
        }
    }
    return points;
}

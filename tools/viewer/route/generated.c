#include "tools/viewer/route/generated.h"

#include "sim/common/memory.h"
#include "tools/viewer/common/noise.h"

enum { MAP_SIDE = 1024, LAMP_CORNERS = 10, MAX_TRANSFER_CELLS = 128 };
static const double map_cell_m = 2 * MSTS_TILE_M / MAP_SIDE;
static const double tunnel_cover_m = 12; /* trees stay on ground this far above the track */
static const double transfer_lift_m = 0.02;

uint32_t generated_reach(msts_tile tile, const msts_object *object) {
    const double reach_m = MSTS_TILE_M / 2 + hypotf(object->area_m[0], object->area_m[1]) / 2 + 16;
    uint32_t bits = 0;
    for (int i = 0; i < 9; i++) {
        const sim_vec3 offset =
            sim_sub(object->place.origin, msts_tile_centre(msts_tile_beside(tile, i / 3, i % 3)));
        bits |= (uint32_t)(fabs(offset.x) < reach_m && fabs(offset.z) < reach_m) << i;
    }
    return bits;
}

/* NULL beyond the tile's neighbours. */
static const msts_ground *ground_under(const vw_site_builder *site, sim_vec3 point) {
    const msts_tile tile = msts_tile_at(point);
    const int64_t row = (int64_t)site->tile.z - tile.z + 1,
                  column = (int64_t)tile.x - site->tile.x + 1;
    return row >= 0 && row < 3 && column >= 0 && column < 3 ? site->grounds[row][column] : NULL;
}

static float *map_at(const vw_site_builder *site, sim_vec3 point) {
    const sim_vec3 at = sim_scale(sim_sub(point, msts_tile_centre(site->tile)), 1 / map_cell_m);
    const size_t column = (size_t)sim_clamp(at.x + MAP_SIDE / 2.0, 0, MAP_SIDE - 1);
    return &site->track_heights_m[(size_t)sim_clamp(at.z + MAP_SIDE / 2.0, 0, MAP_SIDE - 1) *
                                      MAP_SIDE +
                                  column];
}

/* Each cell within about 6 m of the track has the height up to which no tree may stand; others, 0.
 */
static void map_track(vw_site_builder *site) {
    site->track_heights_m = SIM_NEW(float, MAP_SIDE *MAP_SIDE);
    size_t count;
    sim_vec3 *points = msts_track_points(site->stream->track, site->tile,
                                         MSTS_TILE_M / 2 - 3 * map_cell_m, map_cell_m, &count);
    for (size_t i = 0; i < count; i++) {
        for (int k = 0; k < 9; k++) {
            const int east = k % 3 - 1, south = k / 3 - 1;
            *map_at(site, sim_add(points[i], VEC(east * map_cell_m, 0, south * map_cell_m))) =
                (float)(points[i].y + tunnel_cover_m);
        }
    }
    free(points);
}

/* Two upright sheets that cross, each with a front on both sides. */
static void add_tree(vw_cell_builder *cell, sim_vec3 foot, double yaw_rad, double width_m,
                     double height_m) {
    for (int sheet = 0; sheet < 2; sheet++) {
        const sim_vec3 across = sim_scale(direction_of(yaw_rad + sheet * SIM_PI / 2, 0), width_m);
        const uint32_t base = (uint32_t)cell->vertex_count;
        for (int i = 0; i < 4; i++) {
            const int u = i % 2, v = i / 2;
            const sim_vec3 corner =
                sim_add(sim_scale(across, u - 0.5), VEC(0, (1 - v) * height_m, 0));
            cell_add_vertex(cell, sim_add(foot, corner), VEC(0, 1, 0), 0.01 + 0.98 * u,
                            0.02 + 0.97 * v);
        }
        for (uint32_t side = 0; side < 2; side++) {
            cell_add_triangle(cell, base, base + 2 + side, base + 3 - side);
            cell_add_triangle(cell, base, base + 3 - 2 * side, base + 1 + 2 * side);
        }
    }
}

void generate_forest(vw_site_builder *site, const msts_object *forest, const vw_image *image) {
    if (!site->track_heights_m) {
        map_track(site);
    }
    const vw_site_marks marks = site_mark(site);
    const uint32_t seed = noise_hash(site->tile.x, site->tile.z, forest->uid);
    for (uint32_t i = 0; i < forest->population; i++) {
        sim_vec3 foot =
            msts_place(&forest->place, VEC((noise_random(i, 0, seed) - 0.5) * forest->area_m[0], 0,
                                           (noise_random(i, 1, seed) - 0.5) * forest->area_m[1]));
        const msts_ground *ground = ground_under(site, foot);
        foot.y = ground ? msts_ground_height_m(ground, foot.x, foot.z) : 0;
        const float barred_m = *map_at(site, foot);
        const double scale =
            sim_lerp(forest->scales[0], forest->scales[1], noise_random(i, 2, seed));
        if (ground && (barred_m == 0 || foot.y > barred_m)) {
            add_tree(site_cell_at(site, foot), foot, SIM_PI * noise_random(i, 3, seed),
                     scale * forest->tree_m[0], scale * forest->tree_m[1]);
        }
    }
    const vw_coats coats = image_coats(
        &site->stream->library, image,
        (msts_surface){.blend = MSTS_BLENDED, .lighting = MSTS_FOLIAGE, .alpha_test = true});
    const vw_range range = {0, site_range_m(site, fmaxf(forest->tree_m[0], forest->tree_m[1]))};
    site_paint(site, &marks, &coats, range);
}

typedef struct polygon {
    sim_vec3 corners[8];
    int count;
} polygon;

/* Keeps the part where a point's offset from `origin`, along `axis`, is at most a half. */
static polygon clip(const polygon *whole, sim_vec3 origin, sim_vec3 axis) {
    polygon kept = {0};
    for (int i = 0; i < whole->count; i++) {
        const sim_vec3 from = whole->corners[i], to = whole->corners[(i + 1) % whole->count];
        const double before = sim_dot(sim_sub(from, origin), axis) - 0.5,
                     after = sim_dot(sim_sub(to, origin), axis) - 0.5;
        if (before <= 0 && kept.count < 8) {
            kept.corners[kept.count++] = from;
        }
        if ((before <= 0) != (after <= 0) && kept.count < 8) {
            kept.corners[kept.count++] = sim_mix(from, to, before / (before - after));
        }
    }
    return kept;
}

/* `axes` take an offset on the map to u and v. */
static void drape(vw_cell_builder *cell, polygon part, sim_vec3 origin, const sim_vec3 axes[2]) {
    const sim_vec3 *p = part.corners, normal = sim_cross(sim_sub(p[1], p[0]), sim_sub(p[2], p[0]));
    for (int i = 0; i < 4; i++) {
        part = clip(&part, origin, sim_scale(axes[i / 2], i % 2 ? -1 : 1));
    }
    const uint32_t base = (uint32_t)cell->vertex_count;
    for (int i = 0; i < part.count; i++) {
        const sim_vec3 offset = sim_sub(part.corners[i], origin);
        const uint32_t vertex =
            cell_add_vertex(cell, part.corners[i], normal, 0.5 + sim_dot(offset, axes[0]),
                            0.5 + sim_dot(offset, axes[1]));
        if (i >= 2) {
            cell_add_triangle(cell, base, vertex - 1, vertex);
        }
    }
}

void generate_transfer(vw_site_builder *site, const msts_object *transfer, const vw_image *image) {
    const sim_vec3 origin = transfer->place.origin;
    const msts_ground *home = ground_under(site, origin);
    if (!home || transfer->area_m[0] < 0.01f || transfer->area_m[1] < 0.01f) {
        return;
    }
    const sim_vec3 right = sim_normalize(VEC(transfer->place.x.x, 0, transfer->place.x.z));
    const sim_vec3 axes[2] = {sim_scale(right, 1 / transfer->area_m[0]),
                              sim_scale(VEC(-right.z, 0, right.x), 1 / transfer->area_m[1])};
    const double cell_m = MSTS_TILE_M / home->cells;
    const int reach = (int)fmin(hypotf(transfer->area_m[0], transfer->area_m[1]) / 2 / cell_m + 1,
                                MAX_TRANSFER_CELLS);
    const sim_vec3 at = sim_scale(sim_sub(origin, home->corner), 1 / cell_m);
    vw_cell_builder *cell = site_cell_at(site, origin);
    const size_t first = cell->index_count;
    for (int row = (int)at.z - reach; row <= (int)at.z + reach; row++) {
        for (int column = (int)at.x - reach; column <= (int)at.x + reach; column++) {
            sim_vec3 c[4]; /* anticlockwise from the north-west */
            const msts_ground *ground = ground_under(
                site, sim_add(home->corner, VEC((column + 0.5) * cell_m, 0, (row + 0.5) * cell_m)));
            for (int i = 0; ground && i < 4; i++) {
                c[i] = sim_add(home->corner, VEC((column + (i >= 2)) * cell_m, 0,
                                                 (row + (i == 1 || i == 2)) * cell_m));
                c[i].y = msts_ground_height_m(ground, c[i].x, c[i].z) + transfer_lift_m;
            }
            const int split = !msts_splits_from_north_west((uint32_t)column, (uint32_t)row);
            for (int i = split; ground && i < 4; i += 2) {
                drape(cell, (polygon){{c[i], c[(i + 1) % 4], c[(i + 2) % 4]}, 3}, origin, axes);
            }
        }
    }
    vw_coats coats = image_coats(&site->stream->library, image, (msts_surface){0});
    coats.items[0].material = site->stream->decal;
    coats.items[0].casts_shadow = false;
    cell_paint(cell, first, &coats, (vw_range){0, site_range_m(site, reach * cell_m)});
}

void generate_lamps(vw_site_builder *site, const msts_transform *place,
                    const msts_signal_head *head) {
    vw_cell_builder *cell = site_cell_at(site, place->origin);
    for (int i = 0; i < MSTS_SIGNAL_LAMPS; i++) {
        const msts_lamp *lamp = &head->lamps[i];
        if (!(head->lit_at_clear >> i & 1) || lamp->radius_m <= 0) {
            continue;
        }
        const size_t first = cell->index_count;
        const uint32_t base = (uint32_t)cell->vertex_count;
        for (uint32_t k = 0; k < LAMP_CORNERS; k++) {
            const double angle = 2 * SIM_PI * k / LAMP_CORNERS;
            const sim_vec3 rim =
                VEC(0.7 * lamp->radius_m * cos(angle), 0.7 * lamp->radius_m * sin(angle), 0.02);
            cell_add_vertex(cell, msts_place(place, sim_add(lamp->position, rim)), place->z, 0, 0);
            if (k >= 2) {
                cell_add_triangle(cell, base, base + k - 1, base + k);
            }
        }
        vw_coats coats =
            image_coats(&site->stream->library, NULL, (msts_surface){.lighting = MSTS_FULL_BRIGHT});
        coats.items[0].casts_shadow = false;
        for (int c = 0; c < 3; c++) {
            coats.items[0].color[c] = 1.3f * (float)lamp->colour[c] / UINT8_MAX;
        }
        cell_paint(cell, first, &coats, (vw_range){0, site_range_m(site, 3)});
    }
}

#include "tools/viewer/models/building.h"

#include "sim/common/memory.h"
#include "sim/geo/triangles.h"
#include "sim/map/storeys.h"
#include "tools/viewer/common/noise.h"

enum { SEED_WALL = 200, SEED_ROOF, SEED_SHAPE, SEED_WINDOWS, SEED_STYLE };
enum { MOST_DIRECTIONS = 24 /* that are tried for the enclosing rectangle */ };

static const double bay_m = 3.1;   /* from one window to the next */
static const double footing_m = 6; /* for the ground of coarser tiles, which may lie lower */
static const double overhang_m = 0.45;

/* The smallest one about a footprint. Its `axes` run along its length, from its middle. */
typedef struct rectangle {
    vw_basis axes;
    double half_width_m, half_length_m;
} rectangle;

/* A building being modelled. */
typedef struct design {
    vw_builder *mesh;
    const vw_building *site;
    double foot_m, eaves_m, storey_m;
    double pitch; /* rise over run */
    map_roof roof;
    vw_paint wall, tiles;
} design;

static double luck(const map_feature *footprint, uint32_t seed) {
    return noise_random((int64_t)(10 * footprint->box.min_x), (int64_t)(10 * footprint->box.min_z),
                        seed);
}

static uint32_t pick(const uint32_t *list, size_t count, double chance) {
    return list[(size_t)(chance * (double)count)];
}

#define PICK(list, footprint, seed) pick(list, LENGTH_OF(list), luck(footprint, seed))

static bool is_southern(const map_feature *footprint, const vw_climate *climate) {
    return luck(footprint, SEED_STYLE) < climate->warm;
}

static map_roof roof_of(const map_feature *f, const vw_climate *climate) {
    const double chance = luck(f, SEED_SHAPE);
    const bool southern = is_southern(f, climate);
    if (f->roof != MAP_ROOF_UNKNOWN) {
        return (map_roof)f->roof;
    }
    if (f->kind == MAP_CHURCH || f->kind == MAP_BARN) {
        return MAP_ROOF_GABLED;
    }
    if (f->kind == MAP_HALL || f->kind == MAP_CANOPY || f->area_m2 > 900 ||
        f->height_m > 10 + 14 * chance || chance < 0.08 + 0.55 * climate->tropical) {
        return MAP_ROOF_FLAT;
    }
    return southern || chance > 0.85 ? MAP_ROOF_HIPPED : MAP_ROOF_GABLED;
}

uint32_t building_roof_color(const map_feature *f, const vw_climate *climate) {
    static const uint32_t flat[] = {0x8c8c88, 0x9c9a94, 0x74767a, 0xaaa69c, 0x827e76};
    static const uint32_t northern[] = {0x64504a, 0x56565a, 0x84503e, 0x70483c, 0x4a4644, 0x6c6866};
    static const uint32_t southern[] = {0xb06c48, 0xa86040, 0xbc7c54, 0x9c6044, 0xb47450};
    if (f->roof_rgb != 0) {
        return f->roof_rgb;
    }
    if (roof_of(f, climate) == MAP_ROOF_FLAT) {
        return PICK(flat, f, SEED_ROOF);
    }
    return is_southern(f, climate) ? PICK(southern, f, SEED_ROOF) : PICK(northern, f, SEED_ROOF);
}

/* Its `glow` is how much of each bay is window. */
static vw_paint wall_paint(const map_feature *f, const vw_climate *climate) {
    static const uint32_t northern[] = {0xe4e0d6, 0xe8e6e0, 0xdcd4bc, 0xd0d0cc,
                                        0xe0d4ac, 0xe4e0d6, 0x8c6c4c};
    static const uint32_t southern[] = {0xe8dcc0, 0xe4cc9c, 0xe0b898, 0xece6d8,
                                        0xdcc4a8, 0xe8e2d4, 0xd8a888};
    static const uint32_t industrial[] = {0xb8bcc0, 0xd0d0cc, 0x989ca0, 0xc4c0b4};
    const bool is_plain =
        f->kind == MAP_SHED || f->kind == MAP_BARN || f->kind == MAP_CANOPY || f->area_m2 < 25;
    uint32_t rgb =
        is_southern(f, climate) ? PICK(southern, f, SEED_WALL) : PICK(northern, f, SEED_WALL);
    if (f->kind == MAP_HALL || (f->area_m2 > 900 && !is_southern(f, climate))) {
        rgb = PICK(industrial, f, SEED_WALL);
    } else if (f->kind == MAP_BARN || f->kind == MAP_CHURCH) {
        rgb = f->kind == MAP_BARN ? 0x7c6048 : 0xdcd6c6;
    }
    const double modern = f->kind == MAP_CHURCH ? -0.2 : sim_smoothstep(250, 900, f->area_m2);
    return (vw_paint){
        f->wall_rgb != 0 ? f->wall_rgb : rgb,
        .glow = is_plain ? 0 : unorm8(0.34 + modern * (0.15 + 0.4 * luck(f, SEED_WINDOWS)))};
}

static sim_vec3 at_height(sim_vec3 point, double y) {
    return VEC(point.x, y, point.z);
}

/* Storeys count down from the eaves, so a house on a slope has more of them on its low side. */
static void add_wall(const design *d, sim_vec3 from, sim_vec3 to) {
    const double bays = round(hypot(to.x - from.x, to.z - from.z) / bay_m);
    vw_paint paint = d->wall;
    paint.glow = bays > 0 ? paint.glow : 0;
    builder_quad(d->mesh, at_height(from, d->foot_m), at_height(to, d->foot_m), to, from, paint);
    const double first = noise_hash((int64_t)from.x, (int64_t)from.z, SEED_WINDOWS) % 256;
    builder_set_pattern(d->mesh, (const double[]){first, first + bays},
                        (const double[]){(d->eaves_m - d->foot_m) / d->storey_m, 0});
}

/* ---- From the footprint itself. `corners` has an element for each point of each ring. ---- */

static uint32_t first_point(const vw_building *b) {
    return b->map->parts[b->footprint->first_part].first;
}

static sim_vec3 *list_corners(const vw_building *b, double y, uint32_t *count) {
    const map_part last = b->map->parts[b->footprint->first_part + b->footprint->part_count - 1];
    *count = last.first + last.count - first_point(b);
    sim_vec3 *corners = SIM_NEW(sim_vec3, *count);
    for (uint32_t i = 0; i < *count; i++) {
        corners[i] =
            at_height(sim_sub(map_place(b->map->points[first_point(b) + i]), b->origin), y);
    }
    return corners;
}

static map_part ring_of(const vw_building *b, uint32_t index) {
    const map_part part = b->map->parts[b->footprint->first_part + index];
    return (map_part){part.first - first_point(b), part.count};
}

static void add_walls(const design *d, const sim_vec3 *corners) {
    for (uint32_t k = 0; k < d->site->footprint->part_count; k++) {
        const map_part ring = ring_of(d->site, k);
        for (uint32_t i = ring.first + 1; i < ring.first + ring.count; i++) {
            add_wall(d, corners[i - 1], corners[i]);
        }
    }
}

/* Seen from above, or with a negative `facing` from below. */
static void add_cap(const design *d, const sim_vec3 *corners, uint32_t count, double facing) {
    size_t index_count;
    uint32_t *indices = geo_triangulate(d->site->map, d->site->footprint, &index_count);
    const uint32_t shift = d->mesh->vertex_count - first_point(d->site);
    for (uint32_t i = 0; i < count; i++) {
        builder_vertex(d->mesh, corners[i], VEC(0, facing, 0), d->tiles);
    }
    for (size_t i = 0; i < index_count; i += 3) {
        builder_triangle(d->mesh, indices[i] + shift, indices[i + 1 + (facing < 0)] + shift,
                         indices[i + 2 - (facing < 0)] + shift);
    }
    free(indices);
}

/* Slopes up from every wall, and moves the corners to the top of those slopes. */
static void add_slopes(const design *d, sim_vec3 *corners, uint32_t count) {
    double perimeter_m = 0;
    for (uint32_t i = 1; i < ring_of(d->site, 0).count; i++) {
        perimeter_m += sim_distance(corners[i - 1], corners[i]);
    }
    const double run_m = fmin(1.05 * d->site->footprint->area_m2 / perimeter_m, 4.5);
    sim_vec3 *tops = SIM_NEW(sim_vec3, count);
    for (uint32_t k = 0; k < d->site->footprint->part_count; k++) {
        const map_part ring = ring_of(d->site, k);
        const sim_vec3 *hem = &corners[ring.first];
        sim_vec3 *top = &tops[ring.first];
        const uint32_t sides = ring.count - 1;
        for (uint32_t i = 0; i <= sides; i++) {
            const sim_vec3 before = sim_right_of(sim_sub(hem[i], hem[(i + sides - 1) % sides]));
            const sim_vec3 after = sim_right_of(sim_sub(hem[(i + 1) % sides], hem[i]));
            const double mitre = 1 / fmax(1 + sim_dot(before, after), 0.6);
            top[i] = at_height(sim_sub(hem[i], sim_scale(sim_add(before, after), mitre * run_m)),
                               d->eaves_m + d->pitch * run_m);
            if (i > 0) {
                builder_quad(d->mesh, hem[i - 1], hem[i], top[i], top[i - 1], d->tiles);
            }
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = tops[i];
    }
    free(tops);
}

/* ---- From the rectangle about it ---- */

static rectangle enclose(const sim_vec3 *corners, uint32_t count) {
    rectangle best = {.half_width_m = INFINITY, .half_length_m = INFINITY};
    for (uint32_t i = 1; i < count; i += count / MOST_DIRECTIONS + 1) {
        const sim_vec3 along = sim_normalize(sim_sub(corners[i], corners[i - 1]));
        const sim_vec3 across = sim_right_of(along);
        sim_box box = {INFINITY, INFINITY, -INFINITY, -INFINITY};
        for (uint32_t k = 0; k < count; k++) {
            box = sim_box_union(box, sim_box_around(VEC(sim_dot(corners[k], across), 0,
                                                        sim_dot(corners[k], along))));
        }
        const double x_m = (box.max_x - box.min_x) / 2, z_m = (box.max_z - box.min_z) / 2;
        if (x_m * z_m < best.half_width_m * best.half_length_m) {
            const sim_vec3 middle = sim_box_middle(box);
            best = (rectangle){
                basis_facing(sim_add(sim_scale(across, middle.x), sim_scale(along, middle.z)),
                             z_m > x_m ? along : across),
                fmin(x_m, z_m), fmax(x_m, z_m)};
        }
    }
    return best;
}

/* Anticlockwise, starting along a long side. */
static sim_vec3 corner_of(const rectangle *r, int index, double out_m, double y) {
    return basis_point(&r->axes, VEC((r->half_width_m + out_m) * (index % 4 < 2 ? 1 : -1), y,
                                     (r->half_length_m + out_m) * (index % 4 % 3 ? -1 : 1)));
}

static void add_box_walls(const design *d, const rectangle *r) {
    for (int i = 0; i < 4; i++) {
        add_wall(d, corner_of(r, i, 0, d->eaves_m), corner_of(r, i + 1, 0, d->eaves_m));
    }
}

static void add_box_roof(const design *d, const rectangle *r, double out_m) {
    const double rise_m = d->roof == MAP_ROOF_FLAT ? 0 : d->pitch * fmin(r->half_width_m, 8);
    sim_vec3 hem[4];
    for (int i = 0; i < 4; i++) {
        hem[i] = corner_of(r, i, out_m, d->eaves_m - rise_m * out_m / r->half_width_m);
    }
    if (d->roof == MAP_ROOF_FLAT) {
        builder_face(d->mesh, hem, 4, d->tiles);
        return;
    }
    const bool is_gabled = d->roof == MAP_ROOF_GABLED;
    const double half_ridge_m = r->half_length_m + (is_gabled ? out_m : -r->half_width_m);
    for (int i = 0; i < 4; i += 2) {
        const double way = i - 1;
        const sim_vec3 far = basis_point(&r->axes, VEC(0, d->eaves_m + rise_m, way * half_ridge_m));
        const sim_vec3 near =
            basis_point(&r->axes, VEC(0, d->eaves_m + rise_m, -way * half_ridge_m));
        builder_quad(d->mesh, hem[i], hem[i + 1], far, near, d->tiles);
        if (out_m > 0) {
            builder_quad(d->mesh, near, far, hem[i + 1], hem[i], d->tiles);
        }
        const sim_vec3 hip[] = {hem[i + 1], hem[(i + 2) % 4], far};
        const sim_vec3 gable[] = {corner_of(r, i + 1, 0, d->eaves_m),
                                  corner_of(r, i + 2, 0, d->eaves_m),
                                  basis_point(&r->axes, VEC(0, far.y, way * r->half_length_m))};
        builder_face(d->mesh, is_gabled ? gable : hip, 3,
                     is_gabled ? (vw_paint){.rgb = d->wall.rgb} : d->tiles);
    }
}

static void add_steeple(design d, const rectangle *nave) {
    const double half_m = sim_clamp(0.35 * nave->half_width_m, 1, 3.5);
    rectangle tower = {nave->axes, half_m, half_m};
    tower.axes.origin = basis_point(&nave->axes, VEC(0, 0, 0.85 * nave->half_length_m - half_m));
    d.eaves_m += 6 * half_m;
    d.roof = MAP_ROOF_HIPPED;
    d.pitch = d.site->climate->warm > 0.5 ? 1.2 : 4.5;
    add_box_walls(&d, &tower);
    add_box_roof(&d, &tower, 0);
}

static void add_posts(const design *d, const sim_vec3 *corners, uint32_t count) {
    for (uint32_t i = 0; i + 1 < count; i += count / 8 + 1) {
        builder_rod(d->mesh, at_height(corners[i], d->site->low_m - 1), corners[i], 0.12, 4,
                    d->tiles);
    }
}

static design begin_design(vw_builder *mesh, const vw_building *b) {
    const map_feature *f = b->footprint;
    const double storey_m =
        f->kind == MAP_HALL || f->kind == MAP_CHURCH ? f->height_m : MAP_STOREY_M;
    /* Heights are measured from the lowest ground, but the uphill side keeps a storey. */
    const double eaves_m =
        fmax(b->low_m + f->height_m, b->high_m + fmin(f->height_m, MAP_STOREY_M));
    const double clearance_m = f->kind == MAP_CANOPY ? eaves_m - b->low_m - 0.3 : f->clearance_m;
    return (design){mesh,
                    b,
                    b->low_m + (clearance_m > 0 ? clearance_m : -footing_m),
                    eaves_m,
                    storey_m,
                    is_southern(f, b->climate) ? 0.38 : 0.5 + 0.3 * luck(f, SEED_SHAPE),
                    roof_of(f, b->climate),
                    wall_paint(f, b->climate),
                    {.rgb = building_roof_color(f, b->climate)}};
}

void building_add(vw_builder *mesh, const vw_building *b, bool from_afar) {
    const map_feature *f = b->footprint;
    const design d = begin_design(mesh, b);
    uint32_t count;
    sim_vec3 *corners = list_corners(b, d.eaves_m, &count);
    rectangle box = enclose(corners, ring_of(b, 0).count);
    const double filled = f->area_m2 / (4 * box.half_width_m * box.half_length_m);
    if (from_afar && (filled > 0.72 || f->area_m2 < 500)) {
        box.half_width_m *= sqrt(filled);
        box.half_length_m *= sqrt(filled);
        add_box_walls(&d, &box);
        add_box_roof(&d, &box, 0);
    } else {
        add_walls(&d, corners);
        if (d.foot_m > b->low_m) {
            add_cap(&d, corners, count, -1);
        }
        if (f->kind == MAP_CANOPY) {
            add_posts(&d, corners, ring_of(b, 0).count);
        }
        if (d.roof != MAP_ROOF_FLAT && filled > 0.86 && f->part_count == 1) {
            add_box_roof(&d, &box, overhang_m);
        } else {
            if (d.roof != MAP_ROOF_FLAT) {
                add_slopes(&d, corners, count);
            }
            add_cap(&d, corners, count, 1);
        }
    }
    if (f->kind == MAP_CHURCH) {
        add_steeple(d, &box);
    }
    free(corners);
}

void building_add_slab(vw_builder *mesh, const vw_building *slab, vw_top_fn *top,
                       const void *user) {
    const design d = {mesh,
                      slab,
                      slab->low_m - 2,
                      slab->high_m,
                      MAP_STOREY_M,
                      .wall = {0x8e887e, .grain = 150},
                      .tiles = {0xa8a49c, .grain = 70}};
    uint32_t count;
    sim_vec3 *corners = list_corners(slab, 0, &count);
    for (uint32_t i = 0; i < count; i++) {
        corners[i].y = top(user, sim_add(corners[i], slab->origin));
    }
    add_walls(&d, corners);
    add_cap(&d, corners, count, 1);
    free(corners);
}

#include "tools/viewer/landscape/scenery_cell.h"

#include "sim/common/memory.h"
#include "tools/viewer/common/noise.h"
#include "tools/viewer/landscape/cover.h"
#include "tools/viewer/landscape/viewpoint.h"

enum {
    GRID_CELLS = 32,
    MAX_PLOTS = 1024,
    MAX_INSTANCES = 2048 /* of a kind */,
    HOUSE_PLOTS = 6 /* along a side */
};
enum { SEED_X = 100, SEED_Z, SEED_CHANCE, SEED_KIND, SEED_SIZE, SEED_TINT, SEED_YAW, SEED_RANK };

/* A cell being filled. */
typedef struct cell_builder {
    const sim_grid *grid;
    vw_region area;
    hw_key key;
    vw_daylight corners[4];
    vw_prop_instance instances[SCENERY_CELL_KINDS][MAX_INSTANCES];
    vw_scenery_cell *cell;
} cell_builder;

/* One place where something may stand, numbered across the whole map. */
typedef struct vw_plot {
    int64_t column, row;
    vw_site site;
    const vw_use *use;
} vw_plot;

static double chance(const vw_plot *plot, uint32_t seed) {
    return noise_random(plot->column, plot->row, seed);
}

/* Plot `index` of `side` by `side`, moved from its middle by up to half of `scatter`. */
static vw_plot find_plot(const cell_builder *self, uint32_t side, uint32_t index, double scatter) {
    vw_plot found = {.column = self->key.x * side + index % side,
                     .row = self->key.y * side + index / side};
    const double x = (double)found.column + 0.5 + (chance(&found, SEED_X) - 0.5) * scatter;
    const double z = (double)found.row + 0.5 + (chance(&found, SEED_Z) - 0.5) * scatter;
    found.site =
        site_at_point(self->grid, x * SCENERY_CELL_SIZE_M / side, z * SCENERY_CELL_SIZE_M / side);
    found.use = land_use_at(&self->area.uses, found.site.position);
    return found;
}

static bool is_taken(const vw_plot *plot) {
    return plot->use->top_m > 0 || plot->use->stroke > 0.25 || plot->use->water > 0.1;
}

static void place(cell_builder *self, vw_prop_kind kind, const vw_plot *plot,
                  vw_prop_instance instance) {
    if (self->cell->counts[kind] == MAX_INSTANCES) {
        return;
    }
    const sim_vec3 at = plot->site.position;
    const double u = at.x / SCENERY_CELL_SIZE_M - (double)self->key.x;
    const double v = at.z / SCENERY_CELL_SIZE_M - (double)self->key.y;
    instance.position[0] = (float)(u * SCENERY_CELL_SIZE_M);
    instance.position[1] = (float)at.y;
    instance.position[2] = (float)(v * SCENERY_CELL_SIZE_M);
    instance.rank = (float)chance(plot, SEED_RANK);
    instance.light =
        (vw_exposure){daylight_mix(daylight_mix(self->corners[0], self->corners[1], u),
                                   daylight_mix(self->corners[2], self->corners[3], u), v),
                      .openness = UINT8_MAX};
    self->instances[kind][self->cell->counts[kind]++] = instance;
    self->cell->low_m = fmin(self->cell->low_m, at.y);
    self->cell->high_m = fmax(self->cell->high_m, at.y + 1.5 * COVER_TREE_HEIGHT_M);
}

static void drop_boulder(cell_builder *self, const vw_plot *plot) {
    const vw_site *at = &plot->site;
    const double alpine =
        sim_smoothstep(-500, 100, at->position.y - self->area.land->climate.tree_line_m);
    const double scree = noise_smooth(at->position.x / 70, at->position.z / 70, 0, SEED_KIND);
    if (chance(plot, SEED_KIND) < alpine * (0.04 + 0.7 * scree * fabs(scree)) && at->water < 0.3 &&
        at->track_distance_m > 8 && plot->use->opacity * (1 - plot->use->rock) < 0.7 &&
        at->position.y < self->area.land->climate.snow_line_m) {
        const uint8_t shade = unorm8(0.75 + 0.25 * chance(plot, SEED_TINT));
        place(self, PROP_BOULDER, plot,
              (vw_prop_instance){.yaw_rad = (float)(2 * SIM_PI * chance(plot, SEED_YAW)),
                                 .scale = (float)(0.5 + 2 * pow(chance(plot, SEED_SIZE), 4)),
                                 .tint = {shade, shade, shade}});
    }
}

static void plant_tree(cell_builder *self, const vw_plot *plot, map_leaves leaves, double size) {
    const vw_climate *climate = &self->area.land->climate;
    const double below_m = climate->tree_line_m - plot->site.position.y;
    const double kind = chance(plot, SEED_KIND);
    const double lowland = sim_smoothstep(1000, 1900, below_m);
    const bool broadleaf = leaves == MAP_LEAVES_UNKNOWN
                               ? kind < (0.8 + 0.2 * climate->warm) * lowland
                               : leaves == MAP_BROAD_LEAVES;
    const double palms = (0.4 * climate->tropical + (size < 1 ? 0.15 : 0) * climate->warm) *
                         sim_smoothstep(300 + 900 * climate->tropical, 0, plot->site.position.y);
    const double stunting = sim_lerp(0.62, 1, sim_smoothstep(-100, 400, below_m));
    const double pale = chance(plot, SEED_TINT);
    const bool palm = broadleaf && kind < palms;
    place(self, palm ? PROP_PALM : (broadleaf ? PROP_BROADLEAF : PROP_CONIFER), plot,
          (vw_prop_instance){.yaw_rad = (float)(2 * SIM_PI * chance(plot, SEED_YAW)),
                             .scale = (float)((palm ? sqrt(size) : size) * stunting *
                                              (0.6 + 0.55 * chance(plot, SEED_SIZE))),
                             .tint = {unorm8(0.62 + 0.38 * pale * pale), unorm8(0.76 + 0.24 * pale),
                                      unorm8(0.85 - 0.1 * pale)}});
}

static void fill_plot(cell_builder *self, const vw_plot *plot) {
    /* Outside forests: how many plots have a tree, and of what size. */
    static const struct {
        float share, size;
    } plantings[MAP_TREE] = {
        [MAP_SCRUB] = {0.5f, 0.32f},    [MAP_ORCHARD] = {0.9f, 0.38f}, [MAP_PARK] = {0.3f, 0.7f},
        [MAP_GARDENS] = {0.32f, 0.55f}, [MAP_PAVING] = {0.03f, 0.5f},  [MAP_MARSH] = {0.06f, 0.4f}};
    const vw_site *at = &plot->site;
    if (is_taken(plot)) {
        return;
    }
    /* A viewpoint allows for forests, but not for lone trees. */
    const bool may_stand_alone = at->position.y < self->area.land->climate.tree_line_m &&
                                 at->water < 0.1 &&
                                 at->track_distance_m > VIEWPOINT_FARTHEST_M + 10;
    const double draw = chance(plot, SEED_CHANCE);
    if (draw < fmax(0.9 * cover_forest(&self->area, at),
                    may_stand_alone ? 0.012 * (1 - plot->use->known) : 0)) {
        plant_tree(self, plot, (map_leaves)plot->use->leaves, 1);
    } else if (draw < plantings[plot->use->kind].share && at->water < 0.1 &&
               at->track_distance_m > 12) {
        plant_tree(self, plot, MAP_LEAVES_UNKNOWN,
                   plantings[plot->use->kind].size * (may_stand_alone ? 1 : 0.7));
    } else {
        drop_boulder(self, plot);
    }
}

/* Rows run north and south. */
static void plant_vines(cell_builder *self, const vw_plot *plot) {
    for (int row = 0; row < 2 && plot->use->kind == MAP_VINEYARD && !is_taken(plot); row++) {
        vw_plot moved = *plot;
        moved.site =
            site_at_point(self->grid, plot->site.position.x + (row - 0.5) * PROP_VINES_M / 2,
                          plot->site.position.z);
        if (moved.site.track_distance_m > 9) {
            place(self, PROP_VINES, &moved,
                  (vw_prop_instance){.scale = 1, .tint = {240, UINT8_MAX, 200}});
        }
    }
}

static void plant_mapped_trees(cell_builder *self, const sim_map *map) {
    const double x = (double)self->key.x * SCENERY_CELL_SIZE_M,
                 z = (double)self->key.y * SCENERY_CELL_SIZE_M;
    const sim_box box = {x, z, x + SCENERY_CELL_SIZE_M - 0.005, z + SCENERY_CELL_SIZE_M - 0.005};
    const map_found found = map_find(map, MAP_LAND, box, 0);
    for (size_t i = 0; i < found.count; i++) {
        const map_feature *f = found.items[i];
        const vw_plot plot = {(int64_t)f->box.min_x, (int64_t)f->box.min_z,
                              site_at_point(self->grid, f->box.min_x, f->box.min_z), NULL};
        if (f->kind == MAP_TREE && plot.site.track_distance_m > 8) {
            plant_tree(self, &plot, f->leaves == MAP_NEEDLES ? MAP_NEEDLES : MAP_BROAD_LEAVES, 0.7);
        }
    }
    free(found.items);
    const uint32_t side = (uint32_t)(SCENERY_CELL_SIZE_M / PROP_VINES_M);
    for (uint32_t i = 0; i < side * side; i++) {
        const vw_plot plot = find_plot(self, side, i, 0);
        plant_vines(self, &plot);
    }
}

static void build_house(cell_builder *self, const vw_plot *plot) {
    const vw_site *at = &plot->site;
    const double below_m = self->area.land->climate.tree_line_m - at->position.y;
    const sim_map *map = self->area.land->map;
    const bool all_mapped = map && map->counts[MAP_BUILDINGS] > 0 &&
                            sim_boxes_meet(map->built, sim_box_around(at->position));
    const double farms = (all_mapped ? 0 : 0.008) * sim_smoothstep(300, 1200, below_m) *
                         (1 - cover_forest(&self->area, at));
    if (chance(plot, SEED_CHANCE) >= fmax(0.9 * cover_village(&self->area, at->position), farms) ||
        at->water > 0.05 || at->track_distance_m < 26 || hypot(at->slope_x, at->slope_z) > 0.4 ||
        below_m < 0 || is_taken(plot) ||
        (plot->use->known > 0.5 && plot->use->kind != MAP_GARDENS)) {
        return;
    }
    const double warm = chance(plot, SEED_TINT);
    const double downhill_rad = yaw_of(VEC(-at->slope_x, 0, -at->slope_z));
    place(
        self, PROP_HOUSE, plot,
        (vw_prop_instance){.yaw_rad = (float)(downhill_rad + 0.4 * chance(plot, SEED_YAW)),
                           .scale = (float)(0.8 + 0.45 * chance(plot, SEED_SIZE)),
                           .tint = {UINT8_MAX, unorm8(1 - 0.16 * warm), unorm8(1 - 0.32 * warm)}});
}

static int by_rank(const void *left, const void *right) {
    const float a = ((const vw_prop_instance *)left)->rank;
    const float b = ((const vw_prop_instance *)right)->rank;
    return (a > b) - (a < b);
}

static void read_ground(cell_builder *self, const vw_land *land, vw_ground_sampler *sampler) {
    const double x = (double)self->key.x * SCENERY_CELL_SIZE_M;
    const double z = (double)self->key.y * SCENERY_CELL_SIZE_M;
    const double cell_m = SCENERY_CELL_SIZE_M / GRID_CELLS;
    self->grid = ground_sampler_read(sampler, x - cell_m, z - cell_m, cell_m, GRID_CELLS + 3);
    self->area = cover_region(land, self->grid, land_use_find(land, sampler, self->grid));
    for (int i = 0; i < 4; i++) {
        const vw_site corner = site_at_point(self->grid, x + (i & 1) * SCENERY_CELL_SIZE_M,
                                             z + (i >> 1) * SCENERY_CELL_SIZE_M);
        self->corners[i] = ground_sampler_daylight(sampler, corner.position, cell_m);
    }
}

hw_result scenery_cell_load(hw_load *load, const hw_load_request *request, void *user) {
    const vw_land *land = user;
    cell_builder *self = SIM_NEW(cell_builder, 1);
    self->key = request->key;
    self->cell = request->data;
    *self->cell = (vw_scenery_cell){.low_m = INFINITY, .high_m = -INFINITY};
    vw_ground_sampler *sampler = ground_sampler_begin(land, request);
    read_ground(self, land, sampler);

    const uint32_t side =
        (uint32_t)fmin(SCENERY_CELL_SIZE_M / land->quality->tree_spacing_m, sqrt(MAX_PLOTS));
    for (uint32_t i = 0; i < side * side; i++) {
        const vw_plot tree = find_plot(self, side, i, 1);
        fill_plot(self, &tree);
    }
    if (land->map) {
        plant_mapped_trees(self, land->map);
    }
    for (uint32_t i = 0; i < HOUSE_PLOTS * HOUSE_PLOTS; i++) {
        const vw_plot house = find_plot(self, HOUSE_PLOTS, i, 0.5);
        build_house(self, &house);
    }
    for (size_t kind = 0; kind < SCENERY_CELL_KINDS; kind++) {
        const uint32_t count = self->cell->counts[kind];
        qsort(self->instances[kind], count, sizeof(vw_prop_instance), by_rank);
        for (uint32_t i = 0; i < count; i++) {
            self->instances[kind][i].rank = (float)i / (float)count;
        }
        self->cell->instances[kind] = props_load_instances(load, self->instances[kind], count);
    }
    free(self->area.uses.samples);
    free(self);
    return ground_sampler_end(sampler, load);
}

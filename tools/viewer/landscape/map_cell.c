#include "tools/viewer/landscape/map_cell.h"

#include "sim/common/memory.h"
#include "tools/viewer/landscape/ways.h"
#include "tools/viewer/models/building.h"

static const double margin_m = 48;     /* of ground, for what stands out of its cell */
static const double platform_m = 0.45; /* above the rails */
static const double pier_m = 1.6;

/* Small buildings are left out sooner than large ones. */
typedef enum layer { SMALL, MEDIUM, LARGE, WORKS, DETAILS, ROADS, LAYER_COUNT } layer;

typedef struct cell_builder {
    const vw_map_drawer *drawer;
    vw_way_site site;
    vw_builder meshes[LAYER_COUNT];
} cell_builder;

static vw_building find_ground(const cell_builder *self, const map_feature *footprint) {
    const vw_land *land = self->site.land;
    vw_building b = {land->map, footprint, &land->climate, self->site.origin, INFINITY, -INFINITY};
    const map_line outline = map_part_of(land->map, footprint, 0);
    for (uint32_t i = 1; i < outline.count; i++) {
        const double ground_m = way_ground_m(&self->site, map_place(outline.points[i]));
        b.low_m = fmin(b.low_m, ground_m);
        b.high_m = fmax(b.high_m, ground_m);
    }
    return b;
}

static double platform_top_m(const void *site, sim_vec3 point) {
    return way_rail_m(site, point) + platform_m;
}

static double pier_top_m(const void *pier, sim_vec3 point) {
    (void)point;
    return ((const vw_building *)pier)->low_m + pier_m;
}

static void add_solid(cell_builder *self, const map_feature *f) {
    const vw_building b = find_ground(self, f);
    const double size_m = sqrt((double)f->area_m2) + f->height_m / 2;
    if (f->kind == MAP_PIER) {
        building_add_slab(&self->meshes[WORKS], &b, pier_top_m, &b);
    } else if (f->kind == MAP_PLATFORM) {
        if (!self->site.from_afar && !way_is_in_tunnel(&self->site, sim_box_middle(f->box))) {
            building_add_slab(&self->meshes[WORKS], &b, platform_top_m, &self->site);
        }
    } else if (!self->site.from_afar) {
        building_add(&self->meshes[LARGE], &b, false);
    } else if (size_m > 7) {
        building_add(&self->meshes[size_m < 17 ? SMALL : (size_m < 28 ? MEDIUM : LARGE)], &b, true);
    }
}

static hw_batch make_batch(cell_builder *self, hw_load *load) {
    const vw_map_drawer *drawer = self->drawer;
    const vw_quality *quality = drawer->land->quality;
    const hw_material model = drawer->scene->model.lit;
    const struct {
        hw_material material;
        double range_m;
    } uses[LAYER_COUNT] = {{drawer->buildings, 0.33 * quality->map_range_m},
                           {drawer->buildings, 0.6 * quality->map_range_m},
                           {drawer->buildings, 0},
                           {model, 0},
                           {model, quality->detail_range_m},
                           {drawer->roads, 0}};
    hw_draw_desc draws[LAYER_COUNT];
    hw_batch_part parts[LAYER_COUNT];
    uint32_t count = 0;
    for (layer i = 0; i < LAYER_COUNT; i++) {
        draws[count] = (hw_draw_desc){.mesh = builder_load(&self->meshes[i], load),
                                      .material = uses[i].material,
                                      .params = {1, 1}};
        parts[count] = (hw_batch_part){&draws[count], 1, 0, (float)uses[i].range_m,
                                       i >= DETAILS ? SCENE_CASTS_NO_SHADOW : 0};
        count += draws[count].mesh.id != 0;
    }
    return count > 0 ? hw_load_batch(load, &(hw_batch_desc){parts, .part_count = count})
                     : (hw_batch){0};
}

static void read_ground(cell_builder *self, vw_ground_sampler *sampler, vw_map_cell *cell) {
    const double spacing_m = self->site.from_afar ? 16 : 4;
    self->site.ground = ground_sampler_read(
        sampler, self->site.origin.x - margin_m, self->site.origin.z - margin_m, spacing_m,
        (uint32_t)((MAP_CELL_SIZE_M + 2 * margin_m) / spacing_m) + 1);
    sim_vec3 middle = sim_box_middle(self->site.box);
    middle.y = cell->ground_m = way_ground_m(&self->site, middle);
    const vw_daylight daylight = ground_sampler_daylight(sampler, sim_add(middle, VEC(0, 8, 0)), 0);
    for (layer i = 0; i < LAYER_COUNT; i++) {
        self->meshes[i] = builder_begin();
        self->meshes[i].light.daylight = daylight;
    }
}

/* Coordinates are whole centimetres, so that this box shares none of them with the next. */
static sim_box box_of_cell(int64_t column, int64_t row) {
    const double x = (double)column * MAP_CELL_SIZE_M, z = (double)row * MAP_CELL_SIZE_M;
    return (sim_box){x, z, x + MAP_CELL_SIZE_M - 1e-4, z + MAP_CELL_SIZE_M - 1e-4};
}

hw_result map_district_load(hw_load *load, const hw_load_request *request, void *user) {
    (void)load;
    const vw_map_drawer *drawer = user;
    vw_map_district *district = request->data;
    for (int64_t row = 0; row < MAP_DISTRICT_CELLS; row++) {
        for (int64_t column = 0; column < MAP_DISTRICT_CELLS; column++) {
            const sim_box box = box_of_cell(request->key.x * MAP_DISTRICT_CELLS + column,
                                            request->key.y * MAP_DISTRICT_CELLS + row);
            for (map_layer kind = MAP_ROADS; kind < MAP_LAYER_COUNT; kind++) {
                const map_found found = map_find(drawer->land->map, kind, box, 0);
                district->is_filled[row][column] |= found.count > 0;
                free(found.items);
            }
        }
    }
    return HW_OK;
}

hw_result map_cell_load(hw_load *load, const hw_load_request *request, void *user) {
    const vw_map_drawer *drawer = user;
    const sim_box box = box_of_cell(request->key.x, request->key.y);
    const sim_vec3 origin = {box.min_x, 0, box.min_z};
    cell_builder self = {.drawer = drawer};
    self.site = (vw_way_site){drawer->land,
                              NULL,
                              box,
                              origin,
                              request->key.z == CELL_FAR,
                              &self.meshes[WORKS],
                              &self.meshes[DETAILS],
                              &self.meshes[ROADS]};
    vw_ground_sampler *sampler = ground_sampler_begin(drawer->land, request);
    vw_map_cell *cell = request->data;
    read_ground(&self, sampler, cell);
    for (map_layer kind = MAP_ROADS; kind < MAP_LAYER_COUNT; kind++) {
        const map_found found = map_find(drawer->land->map, kind, box, 0);
        for (size_t i = 0; i < found.count; i++) {
            if (map_is_line(found.items[i]->kind)) {
                way_add(&self.site, found.items[i]);
            } else if (sim_boxes_meet(box, sim_box_around(sim_box_middle(found.items[i]->box)))) {
                add_solid(&self, found.items[i]);
            }
        }
        free(found.items);
    }
    cell->batch = make_batch(&self, load);
    return ground_sampler_end(sampler, load);
}

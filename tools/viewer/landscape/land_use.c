#include "tools/viewer/landscape/land_use.h"

#include "sim/common/memory.h"
#include "tools/viewer/common/noise.h"
#include "tools/viewer/models/building.h"

enum { SEED_SHADE = 300 };
static const double town_reach_m = 60; /* around a building, within which the ground is in use */
static const double room_m = 1.5;      /* between a wall or a kerb, and a trunk */
static const double ballast_m = 4.6;
static const double lone_tree_m = 13;

/* Each area takes a colour between its two. The invented ground shows through the rest. */
static const struct {
    uint32_t rgb, other_rgb;
    float opacity;
} looks[MAP_KIND_COUNT] = {
    [MAP_SCRUB] = {0x44562e, 0x4e5c34, 0.7f},
    [MAP_GRASS] = {0x527234, 0x6c8040, 0.6f},
    [MAP_HEATH] = {0x5c6038, 0x686440, 0.5f},
    [MAP_FIELD] = {0x56742e, 0xa08c58, 0.92f},
    [MAP_VINEYARD] = {0x62703a, 0x747444, 0.9f},
    [MAP_ORCHARD] = {0x527034, 0x5c7838, 0.8f},
    [MAP_PARK] = {0x4c7034, 0x54763a, 0.9f},
    [MAP_PITCH] = {0x4a7638, 0x567e40, 1},
    [MAP_GARDENS] = {0x5e7042, 0x62704a, 0.55f},
    [MAP_PAVING] = {0x84827c, 0x908c84, 0.88f},
    [MAP_GRAVEL] = {0x847e70, 0x948c7c, 0.8f},
    [MAP_SAND] = {0xc8b890, 0xbcb090, 1},
    [MAP_ICE] = {0xe4ecf4, 0xe4ecf4, 0.95f},
    [MAP_MARSH] = {0x647040, 0x707448, 0.8f},
    [MAP_POOL] = {0x48a8c8, 0x58b8d0, 1},
    [MAP_STREAM] = {.rgb = 0x344c54},
    [MAP_RIVER] = {.rgb = 0x3c5c68},
    [MAP_FOOTPATH] = {.rgb = 0x9c9484},
    [MAP_FARM_ROAD] = {.rgb = 0x8c846e},
    [MAP_SERVICE_ROAD] = {.rgb = 0x7a7874},
    [MAP_STREET] = {.rgb = 0x6c6c6c},
    [MAP_MAIN_ROAD] = {.rgb = 0x626366},
    [MAP_MOTORWAY] = {.rgb = 0x5c5e62},
    [MAP_RAILWAY] = {.rgb = 0x7c746a},
};

typedef struct painter {
    const vw_land *land;
    vw_uses uses;
    double margin_m; /* around roads and buildings; zero for a texture */

    /* Of the feature being painted. */
    const map_feature *feature;
    float rgb[3];
    double width_m;
} painter;

uint32_t land_use_color(map_kind kind) {
    return looks[kind].rgb;
}

static void load_brush(painter *self, uint32_t rgb, uint32_t other_rgb, double share) {
    for (int i = 0; i < 3; i++) {
        const int shift = 16 - 8 * i;
        self->rgb[i] =
            (float)(sim_lerp(rgb >> shift & 0xff, other_rgb >> shift & 0xff, share) / 255);
    }
}

static void blend(float *value, float to, float share) {
    *value += (to - *value) * share;
}

/* Replaces a share of the colour with one that has this opacity. */
static void coat(vw_use *use, const float rgb[3], float opacity, float share) {
    for (int i = 0; i < 3; i++) {
        blend(&use->rgb[i], rgb[i] * opacity, share);
    }
    blend(&use->opacity, opacity, share);
}

static void cover_over(vw_use *use, float forest, float rock, float share) {
    blend(&use->known, 1, share);
    blend(&use->forest, forest, share);
    blend(&use->rock, rock, share);
}

static void paint_land(void *user, size_t sample, double share) {
    const painter *self = user;
    const map_kind kind = self->feature->kind;
    vw_use *use = &self->uses.samples[sample];
    /* The paving of a dense town shows through its gardens. */
    const float open = kind == MAP_GARDENS && use->kind == MAP_PAVING ? 0.3f : 1;
    coat(use, self->rgb, looks[kind].opacity, (float)share * open);
    cover_over(use, kind == MAP_FOREST, kind == MAP_ROCK || kind == MAP_GRAVEL, (float)share);
    if (share > 0.5) {
        use->kind = (uint8_t)kind;
        use->leaves = self->feature->leaves;
    }
}

static void paint_water(void *user, size_t sample, double share) {
    const painter *self = user;
    vw_use *use = &self->uses.samples[sample];
    coat(use, self->rgb, 1, (float)share);
    cover_over(use, 0, 0, (float)share);
    use->water = fminf(use->water + (float)share, 1);
}

static void paint_roof(void *user, size_t sample, double share) {
    const painter *self = user;
    vw_use *use = &self->uses.samples[sample];
    coat(use, self->rgb, 1, (float)share);
    cover_over(use, 0, 0, (float)share);
}

/* Segments overlap at their ends, where they must not count twice. */
static void paint_stroke(void *user, size_t sample, double distance_m, double height_m) {
    (void)height_m;
    const painter *self = user;
    vw_use *use = &self->uses.samples[sample];
    const float share = (float)map_band_share(&self->uses.canvas, self->width_m, distance_m);
    if (share > use->stroke) {
        const float more = (share - use->stroke) / (1 - use->stroke);
        coat(use, self->rgb, 1, more);
        cover_over(use, 0, 0, more);
        use->stroke = share;
        use->water = self->feature->kind == MAP_RIVER ? fmaxf(use->water, share) : use->water;
    }
}

static void stand_in(void *user, size_t sample, double share) {
    (void)share;
    const painter *self = user;
    const double top_m =
        self->feature->kind == MAP_TREE ? lone_tree_m : self->feature->height_m + 2;
    self->uses.samples[sample].top_m = fmaxf(self->uses.samples[sample].top_m, (float)top_m);
}

static void stand_near(void *user, size_t sample, double distance_m, double height_m) {
    (void)height_m;
    stand_in(user, sample, distance_m);
}

static void paint_feature(painter *self, const map_feature *f) {
    const map_canvas *canvas = &self->uses.canvas;
    self->feature = f;
    if (map_is_solid(f->kind) || f->kind == MAP_TREE) {
        if (self->margin_m > 0) {
            map_fill(canvas, f, stand_in, self);
            map_trace(canvas, f, self->margin_m, stand_near, self);
        } else if (f->kind >= MAP_BUILDING) {
            /* Darkened, since from afar it stands for the walls' shadows too. */
            load_brush(self, building_roof_color(f, &self->land->climate), 0x585450, 0.35);
            map_fill(canvas, f, paint_roof, self);
        }
    } else if (map_is_line(f->kind)) {
        if (looks[f->kind].rgb != 0 && !f->is_bridge) {
            load_brush(self, looks[f->kind].rgb, 0, 0);
            self->width_m = (f->kind == MAP_RAILWAY ? ballast_m : f->width_m) + self->margin_m;
            map_trace(canvas, f, (self->width_m + canvas->spacing_m) / 2, paint_stroke, self);
        }
    } else if (f->kind < MAP_TREE) {
        load_brush(self, looks[f->kind].rgb, looks[f->kind].other_rgb,
                   noise_random((int64_t)f->box.min_x, (int64_t)f->box.min_z, SEED_SHADE));
        map_fill(canvas, f, paint_land, self);
    } else if (f->kind != MAP_SEA) {
        load_brush(self, looks[MAP_RIVER].rgb, 0, 0);
        map_fill(canvas, f, paint_water, self);
    }
}

/* Adds the share of the ground around it that a building covers to each sample's `known`. */
static void spread_building(const painter *self, const map_feature *f, double reach) {
    const map_canvas *canvas = &self->uses.canvas;
    const sim_vec3 middle = sim_box_middle(f->box);
    const double x = (middle.x - canvas->x) / canvas->spacing_m;
    const double z = (middle.z - canvas->z) / canvas->spacing_m;
    const double peak = fmin(f->area_m2, 1500) / pow(reach * reach * canvas->spacing_m, 2);
    const size_t left = (size_t)sim_clamp(x - reach + 1, 0, canvas->size);
    const size_t right = (size_t)sim_clamp(x + reach + 1, 0, canvas->size);
    const size_t bottom = (size_t)sim_clamp(z + reach + 1, 0, canvas->size);
    for (size_t row = (size_t)sim_clamp(z - reach + 1, 0, canvas->size); row < bottom; row++) {
        const double weight = peak * (reach - fabs((double)row - z));
        for (size_t column = left; column < right; column++) {
            self->uses.samples[row * canvas->size + column].known +=
                (float)(weight * (reach - fabs((double)column - x)));
        }
    }
}

/* Many towns have their buildings mapped, and nothing between them. */
static void paint_towns(painter *self) {
    const map_canvas *canvas = &self->uses.canvas;
    const double reach_m = fmax(town_reach_m, 1.5 * canvas->spacing_m);
    const map_found found =
        map_find(canvas->map, MAP_BUILDINGS, sim_box_grow(map_canvas_box(canvas), reach_m), 0);
    for (size_t i = 0; i < found.count; i++) {
        spread_building(self, found.items[i], reach_m / canvas->spacing_m);
    }
    load_brush(self, 0x9a9284, 0, 0);
    for (size_t i = 0; found.count > 0 && i < (size_t)canvas->size * canvas->size; i++) {
        vw_use *use = &self->uses.samples[i];
        const double built = use->known;
        coat(use, self->rgb, 0.9f, (float)sim_smoothstep(0, 0.36, built));
        use->known = (float)sim_smoothstep(0.01, 0.07, built);
        use->kind =
            (uint8_t)(built > 0.25 ? MAP_PAVING : (built > 0.03 ? MAP_GARDENS : MAP_NOTHING));
    }
    free(found.items);
}

static void paint_map(painter *self) {
    const map_canvas *canvas = &self->uses.canvas;
    paint_towns(self);
    for (map_layer layer = 0; layer < MAP_LAYER_COUNT; layer++) {
        const bool has_points = layer == MAP_LAND && self->margin_m > 0 && canvas->spacing_m < 16;
        const map_found found =
            map_find(canvas->map, layer, sim_box_grow(map_canvas_box(canvas), 30),
                     has_points ? 0 : canvas->spacing_m / 3);
        for (size_t i = 0; i < found.count; i++) {
            paint_feature(self, found.items[i]);
        }
        free(found.items);
    }
}

/* Where no map says, dark green is forest. A coarse picture lets the ground under it show. */
static void paint_imagery(const painter *self, vw_ground_sampler *sampler) {
    const map_canvas *canvas = &self->uses.canvas;
    const size_t count = (size_t)canvas->size * canvas->size;
    sim_color *colors = SIM_NEW(sim_color, count);
    ground_sampler_read_colors(
        sampler, &(sim_grid){canvas->x, canvas->z, canvas->spacing_m, .size = canvas->size},
        colors);
    for (size_t i = 0; i < count; i++) {
        const float *rgb = colors[i].rgb;
        vw_use *use = &self->uses.samples[i];
        const double wooded = sim_smoothstep(0.36, 0.27, rgb[1]) *
                              sim_smoothstep(0, 0.03, rgb[1] - (rgb[0] > rgb[2] ? rgb[0] : rgb[2]));
        use->forest += (1 - use->known) * colors[i].cover * (float)wooded;
        blend(&use->known, 1, colors[i].cover);
        coat(use, rgb, 1, colors[i].cover * (0.45f + 0.55f * colors[i].sharpness));
    }
    free(colors);
}

static vw_uses paint(const vw_land *land, vw_ground_sampler *sampler, map_canvas canvas,
                     double margin_m) {
    canvas.map = land->map;
    painter self = {land, {.canvas = canvas}, .margin_m = margin_m};
    if (land->map || land->has_imagery) {
        self.uses.samples = SIM_NEW(vw_use, (size_t)canvas.size * canvas.size);
    }
    if (land->map) {
        paint_map(&self);
    }
    if (land->has_imagery) {
        paint_imagery(&self, sampler);
    }
    return self.uses;
}

vw_uses land_use_paint(const vw_land *land, vw_ground_sampler *sampler, map_canvas canvas) {
    return paint(land, sampler, canvas, 0);
}

vw_uses land_use_find(const vw_land *land, vw_ground_sampler *sampler, const sim_grid *grid) {
    return paint(land, sampler,
                 (map_canvas){NULL, grid->origin_x, grid->origin_z, grid->spacing_m, grid->size},
                 room_m + fmin(0.7 * grid->spacing_m, 6));
}

const vw_use *land_use_at(const vw_uses *uses, sim_vec3 position) {
    static const vw_use blank;
    const map_canvas *canvas = &uses->canvas;
    if (!uses->samples) {
        return &blank;
    }
    const double column =
        sim_clamp((position.x - canvas->x) / canvas->spacing_m + 0.5, 0, canvas->size - 1);
    const double row =
        sim_clamp((position.z - canvas->z) / canvas->spacing_m + 0.5, 0, canvas->size - 1);
    return &uses->samples[(size_t)row * canvas->size + (size_t)column];
}

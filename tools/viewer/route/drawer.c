#include "tools/viewer/route/drawer.h"

#include "tools/viewer/common/noise.h"
#include "tools/viewer/route/ground.h"
#include "tools/viewer/route/heights.h"
#include "tools/viewer/route/scenery.h"
#include "tools/viewer/route/sweep.h"

enum { GRASS_SIDE = 64 };
static const double overhang_m = 300; /* by which objects reach out of their tile */

typedef struct tile_view {
    msts_tile tile;
    double away_m, soon_m; /* from the eye, and from where it will be */
} tile_view;

static double distance_to(msts_tile tile, sim_vec3 point) {
    const sim_vec3 offset = sim_sub(point, msts_tile_centre(tile));
    return hypot(fmax(fabs(offset.x) - MSTS_TILE_M / 2, 0),
                 fmax(fabs(offset.z) - MSTS_TILE_M / 2, 0));
}

static void draw_cells(const vw_stream *self, hw_frame *frame, hw_content content,
                       hw_material caster) {
    const vw_cells *cells = content.data;
    for (size_t i = 0; content.state == HW_CONTENT_READY && i < cells->count; i++) {
        scene_draw_batch(self->library.scene, frame, cells->items[i].batch, cells->items[i].origin,
                         caster);
    }
}

static void visit_tiles(const vw_stream *self, hw_frame *frame, double range_m,
                        void (*visit)(const vw_stream *, hw_frame *, tile_view)) {
    const vw_scene_frame *current = &self->library.scene->current;
    const msts_tile home = msts_tile_at(current->shot.eye);
    const int32_t reach = 1 + (int32_t)ceil(range_m / MSTS_TILE_M);
    for (msts_tile tile = {0, home.z - reach}; tile.z <= home.z + reach; tile.z++) {
        for (tile.x = home.x - reach; tile.x <= home.x + reach; tile.x++) {
            const double away_m = distance_to(tile, current->shot.eye);
            const tile_view view = {tile, away_m, fmin(away_m, distance_to(tile, current->ahead))};
            if (view.soon_m < range_m) {
                visit(self, frame, view);
            }
        }
    }
}

static hw_content want_ground(const vw_stream *self, hw_frame *frame, tile_view view, bool coarse) {
    const vw_look look = {library_look(&self->library).climate, false};
    return hw_want_with(frame, self->grounds,
                        &(hw_want_desc){tile_key(view.tile, coarse), (float)-view.away_m,
                                        look_number(look), .params = HW_BYTES(look.climate)});
}

/* Whichever of a tile's two grounds is there stands in for the other. */
static void visit_ground(const vw_stream *self, hw_frame *frame, tile_view view) {
    const double fine_m = self->range_m + overhang_m;
    const bool coarse = view.away_m >= fine_m;
    if (coarse && view.soon_m < fine_m) {
        want_ground(self, frame, view, false);
    }
    hw_content ground = want_ground(self, frame, view, coarse);
    if (ground.state != HW_CONTENT_READY) {
        ground = hw_peek(frame, self->grounds, tile_key(view.tile, !coarse));
        ground =
            ground.state == HW_CONTENT_READY ? want_ground(self, frame, view, !coarse) : ground;
    }
    draw_cells(self, frame, ground, (hw_material){0});
}

static void visit_scenery(const vw_stream *self, hw_frame *frame, tile_view view) {
    if (msts_file_over(&self->route->world_files, view.tile) ||
        msts_pieces_of(self->track, view.tile).count > 0) {
        const vw_look look = library_look(&self->library);
        const hw_want_desc want = {tile_key(view.tile, false), (float)-view.away_m - 1,
                                   look_number(look), .params = HW_BYTES(look)};
        draw_cells(self, frame, hw_want_with(frame, self->sceneries, &want), self->library.caster);
    }
}

static void draw_ground(hw_frame *frame, void *user) {
    const vw_stream *self = user;
    const double visible_m = self->library.scene->current.visibility_m;
    visit_tiles(self, frame, visible_m, visit_ground);
}

static void draw_scenery(hw_frame *frame, void *user) {
    const vw_stream *self = user;
    const double visible_m = self->library.scene->current.visibility_m;
    visit_tiles(self, frame, fmin(visible_m, self->range_m) + overhang_m, visit_scenery);
}

static vw_image create_grass(const vw_library *library) {
    uint8_t pixels[GRASS_SIDE][GRASS_SIDE][4];
    for (int y = 0; y < GRASS_SIDE; y++) {
        for (int x = 0; x < GRASS_SIDE; x++) {
            const double shade = 0.95 + 0.1 * noise_random(x, y, 0) +
                                 0.04 * noise_smooth(x / 8.0, y / 8.0, GRASS_SIDE / 8, 1);
            for (int c = 0; c < 4; c++) {
                pixels[y][x][c] = (uint8_t)(shade * (const double[]){92, 112, 66, 200}[c]);
            }
        }
    }
    return image_create(library, GRASS_SIDE, pixels);
}

bool stream_start(vw_stream *self, const vw_scene *scene, msts_season season) {
    const vw_library *library = &self->library;
    if (!library_start(&self->library, scene, self->route, season) || !heights_add_types(self)) {
        return false;
    }
    self->grounds = ground_add_type(self);
    self->sceneries = scenery_add_type(self);
    self->wire = library_material(library, SHADING_SOLID, (hw_material_desc){.topology = HW_LINES});
    self->ground =
        library_material(library, SHADING_GROUND, (hw_material_desc){.order = ORDER_TERRAIN});
    self->decal = library_material(library, SHADING_ALPHA,
                                   (hw_material_desc){.blend = HW_BLEND_ALPHA,
                                                      .depth = HW_DEPTH_TEST,
                                                      .depth_bias = -1,
                                                      .layer = HW_LAYER_OPAQUE,
                                                      .order = ORDER_TERRAIN});
    self->ballast = sweep_create_ballast(library);
    self->grass = create_grass(library);
    return self->grounds.id && self->sceneries.id && self->wire.id && self->ground.id &&
           self->decal.id && self->ballast.texture.id && self->grass.texture.id &&
           scene_add_drawer(scene, "ground", draw_ground, self) &&
           scene_add_drawer(scene, "scenery", draw_scenery, self);
}

/* The terrain: walks the quadtree, wanting the tiles that suit the camera and drawing the best that
 * are there. A parent stands in until all four of its children are ready, so there are no holes. */
#include "tools/viewer/landscape/drawers.h"

#include "embedded/terrain_frag_glsl.h"
#include "embedded/terrain_vert_glsl.h"
#include "tools/viewer/landscape/tile.h"
#include "tools/viewer/models/trackwork.h"

/* Tiles behind the camera are kept this much coarser, ready for a turn of the head. */
static const double unseen_detail = 0.4;
static const double unseen_delay_m = 4000;

typedef struct node {
    hw_key key;
    const vw_tile *tile; /* NULL until it is ready */
    double low[3], high[3];
} node;

static double distance_to(const node *at, sim_vec3 point) {
    return sim_distance(point, VEC(sim_clamp(point.x, at->low[0], at->high[0]),
                                   sim_clamp(point.y, at->low[1], at->high[1]),
                                   sim_clamp(point.z, at->low[2], at->high[2])));
}

static bool is_seen(const vw_terrain_drawer *self, const node *at) {
    return hw_view_sees_box(self->scene->current.view, at->low, at->high);
}

static node want_node(const vw_terrain_drawer *self, hw_frame *frame, hw_key key, double priority) {
    const hw_content content = hw_want(frame, self->land->tiles, key, (float)priority);
    const vw_tile *ready = content.state == HW_CONTENT_READY ? content.data : NULL;
    const double size_m = tile_size_m(key.z);
    const double x = (double)key.x * size_m;
    const double z = (double)key.y * size_m;
    return (node){key,
                  ready,
                  {x, ready ? ready->low_m : 0, z},
                  {x + size_m, ready ? ready->high_m : 0, z + size_m}};
}

static bool holds_mouth(const vw_scene_frame *current, const node *at) {
    for (size_t i = 0; i < current->mouth_count; i++) {
        if (distance_to(at, current->mouths[i]) <
            TRACKWORK_PORTAL_OUT_M + TRACKWORK_PORTAL_IN_M + 4) {
            return true;
        }
    }
    return false;
}

static void draw_tile(const vw_terrain_drawer *self, hw_frame *frame, const node *at) {
    const vw_quality *quality = self->land->quality;
    const double size_m = tile_size_m(at->key.z);
    const double parent_range_m = 2 * size_m * quality->split_ratio;
    const double texels = quality->tile_texels + 2 * TILE_BORDER_TEXELS;
    hw_draw(frame,
            &(hw_draw_desc){.mesh = at->tile->mesh,
                            .material = holds_mouth(&self->scene->current, at) ? self->with_mouths
                                                                               : self->whole,
                            .position = {at->low[0], 0, at->low[2]},
                            .params = {(float)(0.7 * parent_range_m), (float)parent_range_m,
                                       (float)(quality->tile_texels / texels / size_m),
                                       (float)(TILE_BORDER_TEXELS / texels)},
                            .textures = {at->tile->color, at->tile->relief},
                            /* Skirts would hang across a tunnel. */
                            .index_count =
                                self->scene->current.underground ? at->tile->surface_indices : 0});
}

/* Wants the children if they are needed, and says whether they are all there. */
static bool split(const vw_terrain_drawer *self, hw_frame *frame, const node *at,
                  node children[4]) {
    const vw_scene_frame *current = &self->scene->current;
    const bool seen = is_seen(self, at);
    const double range_m = tile_size_m(at->key.z) * self->land->quality->split_ratio;
    const double away_m = distance_to(at, current->shot.eye);
    const bool needed_now = away_m < range_m * (seen ? 1 : unseen_detail);
    const bool needed_soon = seen && distance_to(at, current->ahead) < range_m;
    /* The finest level is there for cuttings and embankments. */
    const int64_t finest = at->tile->has_track ? 0 : 1;
    if (at->key.z <= finest || away_m > current->visibility_m || !(needed_now || needed_soon)) {
        return false;
    }
    const double priority = -away_m - (seen && needed_now ? 0 : unseen_delay_m);
    bool ready = true;
    for (int i = 0; i < 4; i++) {
        const hw_key key = HW_KEY(2 * at->key.x + i % 2, 2 * at->key.y + i / 2, at->key.z - 1);
        children[i] = want_node(self, frame, key, priority);
        ready = ready && children[i].tile;
    }
    return ready && needed_now;
}

static void visit(const vw_terrain_drawer *self, hw_frame *frame, const node *at) {
    node children[4];
    if (split(self, frame, at, children)) {
        for (int i = 0; i < 4; i++) {
            visit(self, frame, &children[i]);
        }
    } else if (!self->scene->current.loading && is_seen(self, at)) {
        draw_tile(self, frame, at);
    }
}

static void draw_terrain(hw_frame *frame, void *user) {
    const vw_terrain_drawer *self = user;
    const sim_vec3 eye = self->scene->current.shot.eye;
    const double size_m = tile_size_m(TILE_ROOT_LEVEL);
    const double horizon_m = self->land->quality->horizon_m;
    const int64_t reach = (int64_t)ceil(horizon_m / size_m);
    const hw_key home = HW_KEY(floor(eye.x / size_m), floor(eye.z / size_m));
    for (int64_t row = home.y - reach; row <= home.y + reach; row++) {
        for (int64_t column = home.x - reach; column <= home.x + reach; column++) {
            const double away_m =
                hypot(fmax(fabs(((double)column + 0.5) * size_m - eye.x) - size_m / 2, 0),
                      fmax(fabs(((double)row + 0.5) * size_m - eye.z) - size_m / 2, 0));
            if (away_m < horizon_m) {
                const node root =
                    want_node(self, frame, HW_KEY(column, row, TILE_ROOT_LEVEL), -away_m);
                if (root.tile) {
                    visit(self, frame, &root);
                }
            }
        }
    }
}

bool terrain_add_drawer(vw_terrain_drawer *self, const vw_scene *scene, const vw_land *land) {
    *self = (vw_terrain_drawer){.scene = scene, .land = land};
    const hw_shader_desc shader = {
        .name = "terrain", .vertex = terrain_vert_glsl, .fragment = terrain_frag_glsl};
    const hw_material_desc material = {.order = ORDER_TERRAIN};
    self->whole = scene_material(scene, shader, false, material);
    self->with_mouths = scene_material(scene, shader, true, material);
    return self->whole.id && self->with_mouths.id &&
           scene_add_drawer(scene, "terrain", draw_terrain, self);
}

/* Headway beside OpenSceneGraph, both streaming the same world into a real window. */
#include "tools/bench/loops.h"
#include "tools/bench/result.h"
#include "tools/bench/scenarios/peer_world.h"

#include "embedded/peer_frag_glsl.h"
#include "embedded/peer_vert_glsl.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define MOST_DIFFERENT_PCT 1

typedef struct tile {
    hw_mesh ground, merged;
    hw_texture texture;
    hw_batch batch;
    peer_object objects[PEER_OBJECTS];
} tile;

typedef struct flight {
    trial *run;
    peer_way way;
    hw_content_type tiles;
    hw_mesh models[PEER_MODELS];
    hw_material ground, objects;
    hw_ns elapsed_ns;
    atomic_uint loaded;
} flight;

static hw_batch load_batch(hw_load *load, const flight *self, const peer_tile *source) {
    hw_draw_desc draws[PEER_OBJECTS];
    for (int i = 0; i < PEER_OBJECTS; i++) {
        const peer_object *each = &source->objects[i];
        draws[i] =
            (hw_draw_desc){.mesh = self->models[each->model],
                           .material = self->objects,
                           .position = {each->position[0], each->position[1], each->position[2]},
                           .transform = each->transform};
    }
    const hw_batch_part part = {.draws = draws, .draw_count = PEER_OBJECTS};
    return hw_load_batch(load, &(hw_batch_desc){.parts = &part, .part_count = 1});
}

static hw_result load_tile(hw_load *load, const hw_load_request *request, void *user) {
    flight *self = user;
    peer_tile *source = peer_make_tile((int)request->key.x, (int)request->key.y);
    tile *made = request->data;
    made->ground = hw_load_mesh(load, &(hw_mesh_desc){.vertices = source->vertices,
                                                      .vertex_count = PEER_GROUND_VERTICES,
                                                      .indices = source->indices,
                                                      .index_count = PEER_GROUND_INDICES,
                                                      .index_type = HW_INDEX_UINT16});
    made->texture = hw_load_texture(load, &(hw_texture_desc){.width = PEER_TEXTURE_SIZE,
                                                             .height = PEER_TEXTURE_SIZE,
                                                             .pixels = HW_BYTES(source->rgba),
                                                             .mipmaps = true,
                                                             .wrap = HW_WRAP_CLAMP});
    if (self->way == PEER_MERGED) {
        hw_vertex *vertices = peer_merge_objects(source);
        made->merged = hw_load_mesh(
            load, &(hw_mesh_desc){.vertices = vertices, .vertex_count = PEER_MERGED_VERTICES});
        free(vertices);
    } else if (self->way == PEER_INSTANCED) {
        made->batch = load_batch(load, self, source);
    } else {
        memcpy(made->objects, source->objects, sizeof made->objects);
    }
    free(source);
    self->loaded++;
    return HW_OK;
}

static void draw_tile(hw_frame *frame, const flight *self, const tile *drawn, const double at[3]) {
    enum { OBJECT_RADIUS_M = 8 };
    const hw_view *view = hw_frame_view(frame);
    hw_draw(frame, &(hw_draw_desc){.mesh = drawn->ground,
                                   .material = self->ground,
                                   .position = {at[0], at[1], at[2]},
                                   .textures = {drawn->texture}});
    if (self->way == PEER_MERGED) {
        hw_draw(frame, &(hw_draw_desc){.mesh = drawn->merged,
                                       .material = self->objects,
                                       .position = {at[0], at[1], at[2]}});
        return;
    }
    if (self->way == PEER_INSTANCED) {
        hw_draw_batch(
            frame, &(hw_draw_batch_desc){.batch = drawn->batch, .position = {at[0], at[1], at[2]}});
        return;
    }
    for (const peer_object *each = drawn->objects; each < drawn->objects + PEER_OBJECTS; each++) {
        const hw_draw_desc draw = {
            .mesh = self->models[each->model],
            .material = self->objects,
            .position = {at[0] + each->position[0], each->position[1], at[2] + each->position[2]},
            .transform = each->transform};
        if (hw_view_sees_sphere(view, draw.position, OBJECT_RADIUS_M)) {
            hw_draw(frame, &draw);
        }
    }
}

/* As the rival does, once it has passed a tile's sphere. */
static bool sees_box_of_tile(const hw_view *view, const double centre[3]) {
    return hw_view_sees_box(
        view, (double[3]){centre[0] - PEER_REACH_M, PEER_LOW_M, centre[2] - PEER_REACH_M},
        (double[3]){centre[0] + PEER_REACH_M, PEER_HIGH_M, centre[2] + PEER_REACH_M});
}

static void draw_world(hw_frame *frame, void *user) {
    const flight *self = user;
    hw_pass_desc pass = {.camera = peer_camera(self->elapsed_ns)};
    memcpy(pass.clear_color, peer_sky, sizeof pass.clear_color);
    hw_pass_begin(frame, &pass);
    const double *eye = pass.camera.position;
    for (int i = 0; i < PEER_COLUMNS * PEER_ROWS; i++) {
        double centre[3];
        peer_tile_centre(i / PEER_ROWS, i % PEER_ROWS, centre);
        const double distance_m = hypot(hypot(centre[0] - eye[0], centre[2] - eye[2]), eye[1]);
        if (distance_m >= PEER_RANGE_M ||
            !hw_view_sees_sphere(hw_frame_view(frame), centre, PEER_TILE_RADIUS_M)) {
            continue;
        }
        const hw_content found =
            hw_want(frame, self->tiles, HW_KEY(i / PEER_ROWS, i % PEER_ROWS), -(float)distance_m);
        if (found.state == HW_CONTENT_READY && sees_box_of_tile(hw_frame_view(frame), centre)) {
            draw_tile(frame, self, found.data, centre);
        }
    }
}

static void move_camera(hw_frame *frame, void *user) {
    flight *self = user;
    const hw_ns length_ns = peer_flight_ns(self->run);
    const hw_ns real_ns = hw_frame_time(frame)->real_ns;
    self->elapsed_ns = real_ns < length_ns ? real_ns : length_ns;
    if (real_ns >= length_ns) {
        hw_frame_quit(frame);
    }
}

static void note_present(const hw_frame_stats *stats, void *user) {
    trial *run = user;
    if (!stats->held && !run->picture) {
        if (stats->frame == 0) {
            run->record->start_ns = now_ns();
        }
        record_present(run->record, stats->frame, stats->latency_ns);
    }
}

static void keep_picture(const hw_image *image, void *user) {
    if (image->width != PICTURE_WIDTH || image->height != PICTURE_HEIGHT) {
        die("peer: the window was resized; let it keep its size, or run under xvfb-run");
    }
    memcpy(user, image->rgba, (size_t)4 * PICTURE_WIDTH * PICTURE_HEIGHT);
}

static void take_picture(hw_engine *engine, trial *run) {
    run->picture = allocate((size_t)PICTURE_WIDTH * PICTURE_HEIGHT, 4);
    hw_time_hold(engine);
    hw_engine_run_frames(engine, 1);
    hw_read_back(engine, &(hw_read_back_desc){.done = keep_picture, .user = run->picture});
    hw_engine_run_frames(engine, 1);
}

/* Objects come first, since they hide some of the ground, whose pixels cost more. */
static hw_material own_material(hw_engine *engine, bool is_ground) {
    const hw_shader shader = hw_shader_create(
        engine, &(hw_shader_desc){.name = "peer",
                                  .common = is_ground ? "#define TEXTURED 1" : "#define TEXTURED 0",
                                  .vertex = peer_vert_glsl,
                                  .fragment = peer_frag_glsl});
    return hw_material_create(engine, &(hw_material_desc){.shader = shader, .order = is_ground});
}

static void fly(trial *run, peer_way way, bool own_shaders) {
    flight self = {.run = run, .way = way};
    hw_engine *engine = create_engine(&(hw_engine_desc){
        .update = move_camera,
        .draw = draw_world,
        .user = &self,
        .window = {.title = "Headway", .width = PICTURE_WIDTH, .height = PICTURE_HEIGHT},
        .pacing.mode = HW_PACING_UNLIMITED,
        .profile = {.on_frame = note_present, .user = run},
    });
    const hw_material unlit = hw_engine_builtins(engine)->unlit;
    self.ground = own_shaders ? own_material(engine, true) : unlit;
    self.objects = own_shaders ? own_material(engine, false) : unlit;
    self.tiles = hw_content_type_add(
        engine, &(hw_content_type_desc){
                    .name = "tile", .data_size = sizeof(tile), .load = load_tile, .user = &self});
    for (uint32_t i = 0; i < PEER_MODELS; i++) {
        hw_vertex vertices[PEER_MODEL_VERTICES];
        peer_make_model(i, vertices);
        self.models[i] = hw_mesh_create(
            engine, &(hw_mesh_desc){.vertices = vertices, .vertex_count = PEER_MODEL_VERTICES});
    }
    hw_engine_run(engine);
    run->figures[TILES_LOADED] = self.loaded;
    take_picture(engine, run);
    hw_engine_destroy(engine);
    run->cost = frame_percentile_ms(run->record, 99);
}

static void ours(trial *run) {
    fly(run, PEER_ONE_BY_ONE, false);
}

static void ours_merged(trial *run) {
    fly(run, PEER_MERGED, false);
}

static void ours_with_own_shaders(trial *run) {
    fly(run, PEER_MERGED, true);
}

static void ours_batched(trial *run) {
    fly(run, PEER_INSTANCED, false);
}

#ifdef BENCH_HAS_OSG
static void with_osg(trial *run) {
    peer_fly_with_osg(run, PEER_ONE_BY_ONE, true);
}

static void with_osg_instanced(trial *run) {
    peer_fly_with_osg(run, PEER_INSTANCED, true);
}

static void with_osg_merged(trial *run) {
    peer_fly_with_osg(run, PEER_MERGED, true);
}

static void with_osg_serial(trial *run) {
    peer_fly_with_osg(run, PEER_MERGED, false);
}

static const char *obstacle(void) {
    const char *display = getenv("DISPLAY");
    /* GLFW stays connected, since an X server that loses its last client refuses the next. */
    return display && *display && glfwInit()
               ? NULL
               : "it needs an X display; try xvfb-run -a headway-bench";
}
#else
#define with_osg NULL
#define with_osg_instanced NULL
#define with_osg_merged NULL
#define with_osg_serial NULL

static const char *obstacle(void) {
    return "built without OpenSceneGraph; install libopenscenegraph-dev and configure again";
}
#endif

static bool pictures_match(const result *found) {
    bool match = true;
    for (int i = 0; i < MAX_ENTRANTS; i++) {
        match &= found->standings[i].run_count == 0 ||
                 picture_difference_pct(found, i) <= MOST_DIFFERENT_PCT;
    }
    return match;
}

const scenario peer_scenario = {
    .name = "peer",
    .work = "Real OpenGL in a 320x240 window, as fast as possible: a flight over textured tiles "
            "that stream in, each with 200 separately placed objects.",
    .measure = "p99 frame time",
    .unit = "ms",
    .rounds = 5,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "OpenSceneGraph", with_osg, .side = SIDE_RIVAL},
                 {"merged", "Headway, merged", ours_merged, .side = SIDE_HEADWAY},
                 {"batched", "Headway, batches", ours_batched, .side = SIDE_HEADWAY},
                 {"own_shaders", "Headway, merged, own shaders", ours_with_own_shaders,
                  .side = SIDE_HEADWAY},
                 {"osg_instanced", "OpenSceneGraph, instanced", with_osg_instanced,
                  .side = SIDE_RIVAL},
                 {"osg_merged", "OpenSceneGraph, merged", with_osg_merged, .side = SIDE_RIVAL},
                 {"osg_serial", "OpenSceneGraph, merged, serial", with_osg_serial,
                  .side = SIDE_RIVAL}},
    .target_ratio = 2,
    .strongest_target = 1,
    .condition = "pictures that match in 99% of their pixels",
    .holds = pictures_match,
    .obstacle = obstacle,
};

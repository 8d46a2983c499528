/* A walk through an endless city of a million blocks at a time, among a moving crowd. The blocks
 * are streamed as batches, with two levels of detail, and a tram is a batch that moves. The crowd
 * is moved and queued on every core. */
#include <headway/headway.h>

#include <math.h>
#include <stdlib.h>

enum { CELL_M = 128, SIDE = 32, BLOCKS = SIDE * SIDE, RANGE_CELLS = 16, WALKERS = 20000 };
enum { DISTRICT = 8 /* blocks along a side of what stands for them from afar */ };

static const double crowd_m = 200; /* the side of the square that the crowd keeps to */

typedef struct walker {
    double position[3];
    float color[4];
} walker;

typedef struct city {
    hw_content_type cells; /* keyed by column and row; each one's data is an hw_batch */
    hw_mesh cube;
    hw_batch tram;
    walker walkers[WALKERS];
} city;

/* From 0 to 1. */
static float luck(int64_t a, int64_t b) {
    const uint64_t mixed = ((uint64_t)a * 73856093 ^ (uint64_t)b * 19349663) * 0x9e3779b97f4a7c15;
    return (float)((mixed ^ mixed >> 29) * 0xbf58476d1ce4e5b9 >> 40) / (1 << 24);
}

typedef struct layout {
    hw_draw_desc draws[BLOCKS];
    float sizes[BLOCKS][16], colors[BLOCKS][4];
} layout;

/* Fills a cell with `side` by `side` blocks. */
static hw_batch_part lay_out(layout *out, const city *c, hw_key cell, uint32_t side) {
    const float plot_m = (float)CELL_M / (float)side;
    for (uint32_t i = 0; i < side * side; i++) {
        const int64_t column = cell.x * side + i % side, row = cell.y * side + i / side;
        const float height_m = 1 + 9 * powf(luck(column, row), 4), shade = luck(row, column);
        hw_pose_matrix(&(hw_pose){.scale = {plot_m - 2, height_m, plot_m - 2}}, out->sizes[i]);
        const float color[4] = {0.6f + 0.3f * shade, 0.6f + 0.2f * shade, 0.6f, 1};
        for (int k = 0; k < 4; k++) {
            out->colors[i][k] = color[k];
        }
        out->draws[i] = (hw_draw_desc){.mesh = c->cube,
                                       .position = {((double)column + 0.5) * plot_m, height_m / 2,
                                                    ((double)row + 0.5) * plot_m},
                                       .transform = out->sizes[i],
                                       .color = out->colors[i]};
    }
    return (hw_batch_part){.draws = out->draws, .draw_count = side * side};
}

static hw_result load_cell(hw_load *load, const hw_load_request *request, void *user) {
    layout *levels = malloc(2 * sizeof *levels);
    if (!levels) {
        return hw_load_fail(load, "out of memory");
    }
    hw_batch_part parts[] = {lay_out(&levels[0], user, request->key, SIDE),
                             lay_out(&levels[1], user, request->key, SIDE / DISTRICT)};
    parts[0].far_m = parts[1].near_m = 500;
    *(hw_batch *)request->data =
        hw_load_batch(load, &(hw_batch_desc){.parts = parts, .part_count = 2});
    free(levels);
    return HW_OK;
}

static hw_batch make_tram(hw_engine *engine, hw_mesh cube) {
    enum { CARS = 4 };
    const float color[4] = {0.1f, 0.35f, 0.9f, 1};
    float size[16];
    hw_pose_matrix(&(hw_pose){.scale = {1.6f, 2.5f, 6}}, size);
    hw_draw_desc cars[CARS];
    for (int i = 0; i < CARS; i++) {
        cars[i] = (hw_draw_desc){cube, .position = {0, 1.5, -6.6 * i}, size, color};
    }
    const hw_batch_part whole = {.draws = cars, .draw_count = CARS};
    return hw_batch_create(engine, &(hw_batch_desc){.parts = &whole, .part_count = 1});
}

static double camera_z(const hw_frame *frame) {
    return -6 * hw_frame_time(frame)->sim_s;
}

/* Runs on any thread, and touches only its own walkers. Each keeps to one street. */
static void walk(hw_frame *frame, hw_chunk chunk, void *user) {
    city *c = user;
    const double time_s = hw_frame_time(frame)->sim_s;
    for (uint32_t i = chunk.first; i < chunk.end; i++) {
        const double street = floor(crowd_m * (luck(i, 1) - 0.5) / 4) * 4 + luck(i, 2) - 0.5;
        const double behind =
            camera_z(frame) - (crowd_m * luck(i, 3) + 3 * (luck(i, 4) - 0.5) * time_s);
        c->walkers[i] =
            (walker){{street, 0.6, camera_z(frame) - (behind - crowd_m * floor(behind / crowd_m))},
                     {1, 0.5f * luck(i, 5), 0.1f, 1}};
    }
    float size[16];
    hw_pose_matrix(&(hw_pose){.scale = {0.4f, 1.2f, 0.4f}}, size);
    const walker *first = &c->walkers[chunk.first];
    hw_draw_many(frame, &(hw_draw_many_desc){.draw = {.mesh = c->cube, .transform = size},
                                             .count = chunk.end - chunk.first,
                                             .positions = {first->position, sizeof *first},
                                             .colors = {first->color, sizeof *first}});
}

static void draw(hw_frame *frame, void *user) {
    const city *c = user;
    const hw_camera camera = {
        .position = {0, 24, camera_z(frame)}, .forward = {0, -0.4f, -1}, .near_m = 2};
    const hw_light sun = {.direction = {1, 0.9f, 0.4f},
                          .color = {0.8f, 0.75f, 0.65f},
                          .ambient = {0.3f, 0.33f, 0.4f},
                          .fog_m = (RANGE_CELLS - 1) * CELL_M};
    hw_pass_begin(
        frame,
        &(hw_pass_desc){.camera = camera, .light = &sun, .clear_color = {0.7f, 0.8f, 0.9f, 1}});
    float ground[16];
    hw_pose_matrix(&(hw_pose){.scale = {1e4f, 1, 1e4f}}, ground);
    hw_draw(frame, &(hw_draw_desc){.mesh = c->cube,
                                   .position = {0, -0.5, camera_z(frame)},
                                   .transform = ground,
                                   .color = HW_RGB(0.3f, 0.3f, 0.32f)});
    const double tram_z = camera_z(frame) - 50 - 20 * sin(hw_frame_time(frame)->sim_s / 4);
    hw_draw_batch(frame, &(hw_draw_batch_desc){.batch = c->tram, .position = {0, 0, tram_z}});

    const int64_t home = (int64_t)floor(camera_z(frame) / CELL_M);
    for (int row = -RANGE_CELLS; row < RANGE_CELLS; row++) {
        for (int column = -RANGE_CELLS; column < RANGE_CELLS; column++) {
            const hw_content cell =
                hw_want(frame, c->cells, HW_KEY(column, home + row), (float)-hypot(column, row));
            if (cell.state == HW_CONTENT_READY) {
                hw_draw_batch(frame, &(hw_draw_batch_desc){.batch = *(const hw_batch *)cell.data});
            }
        }
    }
    hw_parallel_for(
        frame,
        &(hw_parallel_desc){
            .name = "crowd", .run = walk, .user = user, .count = WALKERS, .min_chunk_items = 1000});
    hw_draw_stats(frame, 8, 8);
}

int main(void) {
    static city c;
    const hw_engine_desc desc = {.window.title = "Headway: million",
                                 .loaders = HW_LOADERS_PER_CORE,
                                 .limits.content_bytes = 128 << 20,
                                 .draw = draw,
                                 .user = &c};
    hw_engine *engine = hw_engine_create(&desc, NULL);
    if (!engine) {
        return 1;
    }
    c.cube = hw_engine_builtins(engine)->cube;
    c.tram = make_tram(engine, c.cube);
    c.cells = hw_content_type_add(
        engine, &(hw_content_type_desc){
                    .name = "cell", .data_size = sizeof(hw_batch), .load = load_cell, .user = &c});
    hw_engine_run(engine);
    hw_batch_destroy(engine, c.tram);
    hw_engine_destroy(engine);
    return 0;
}

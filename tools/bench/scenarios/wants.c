/* What it costs to go on wanting a tile that is resident. */
#include "tools/bench/loops.h"

enum { TILES = 10000, ROW = 100, FRAMES = 500 };

typedef struct map {
    hw_content_type type;
    uint32_t count;
    uint32_t right; /* in the last frame: tiles that were ready, and held their own number */
} map;

static hw_result load_number(hw_load *load, const hw_load_request *request, void *user) {
    (void)load, (void)user;
    *(int64_t *)request->data = request->key.y * ROW + request->key.x;
    return HW_OK;
}

static void want_all(hw_frame *frame, void *user) {
    map *tiles = user;
    uint32_t right = 0;
    for (uint32_t i = 0; i < tiles->count; i++) {
        const hw_content tile = hw_want(frame, tiles->type, HW_KEY(i % ROW, i / ROW), -(float)i);
        right += tile.state == HW_CONTENT_READY && *(const int64_t *)tile.data == i;
    }
    tiles->right = right;
}

static void want(trial *run, uint32_t count) {
    map tiles = {.count = count};
    hw_engine *engine = create_engine(&(hw_engine_desc){.draw = want_all,
                                                        .user = &tiles,
                                                        .backend = HW_BACKEND_NULL,
                                                        .threading = HW_THREADING_INLINE,
                                                        .pacing.mode = HW_PACING_UNLIMITED});
    tiles.type = hw_content_type_add(
        engine,
        &(hw_content_type_desc){.name = "tile", .data_size = sizeof(int64_t), .load = load_number});
    run->cost = time_frames_ns(engine, repeats(run, FRAMES * TILES / count)) / count;
    hw_engine_destroy(engine);
    if (tiles.right != count) {
        die("scale-wants: %u of %u tiles were there", tiles.right, count);
    }
}

static void ours(trial *run) {
    want(run, TILES);
}

static void ours_at_a_tenth(trial *run) {
    want(run, TILES / 10);
}

const scenario scale_wants_scenario = {
    .name = "scale-wants",
    .work = "10,000 resident tiles, or a tenth as many, each wanted once a frame, on one thread.",
    .measure = "time a want",
    .unit = "ns",
    .rounds = 7,
    .entrants = {{"ours", "Headway, 10,000", .run = ours},
                 {"baseline", "Headway, 1,000", .run = ours_at_a_tenth}},
    .target_ratio = SCALING_TARGET_RATIO,
};

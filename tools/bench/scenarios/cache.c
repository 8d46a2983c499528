/* What a frame costs once the budget is full, so that each new tile evicts a cached one. */
#include "tools/bench/loops.h"

enum { CACHED = 200000, WANTED = 100, TILE_BYTES = 1000, FRAMES = 3000 };

typedef struct view {
    hw_content_type type;
    uint32_t first, count;
} view;

static hw_result load_tile(hw_load *load, const hw_load_request *request, void *user) {
    (void)request, (void)user;
    hw_load_add_bytes(load, TILE_BYTES);
    return HW_OK;
}

static void want_view(hw_frame *frame, void *user) {
    const view *self = user;
    for (uint32_t i = 0; i < self->count; i++) {
        hw_want(frame, self->type, HW_KEY(self->first + i), -(float)i);
    }
}

/* Deterministic, so that every frame waits for its new tile and evicts exactly one. */
static void walk(trial *run, uint32_t cached) {
    cached /= run->settings->brief ? 100 : 1;
    view self = {.count = cached};
    hw_engine *engine =
        create_engine(&(hw_engine_desc){.draw = want_view,
                                        .user = &self,
                                        .backend = HW_BACKEND_NULL,
                                        .threading = HW_THREADING_INLINE,
                                        .time.deterministic = true,
                                        .pacing.mode = HW_PACING_UNLIMITED,
                                        .limits.content_bytes = (uint64_t)cached * TILE_BYTES});
    self.type =
        hw_content_type_add(engine, &(hw_content_type_desc){.name = "tile", .load = load_tile});
    hw_engine_run_frames(engine, 1);
    self.first = cached - WANTED;
    self.count = WANTED;

    const uint32_t frames = repeats(run, FRAMES);
    hw_ns start_ns = 0;
    for (uint32_t i = 0; i < WARM_UP_FRAMES + frames; i++) {
        start_ns = i == WARM_UP_FRAMES ? now_ns() : start_ns;
        self.first++;
        hw_engine_run_frames(engine, 1);
    }
    run->cost = (double)(now_ns() - start_ns) / frames / 1e3;
    const hw_content_stats stats = hw_engine_stats(engine).content;
    hw_engine_destroy(engine);
    if (stats.resident != cached || stats.evicted != WARM_UP_FRAMES + frames) {
        die("scale-cache: %u tiles are resident, and %u were evicted", stats.resident,
            (uint32_t)stats.evicted);
    }
}

static void ours(trial *run) {
    walk(run, CACHED);
}

static void ours_at_a_tenth(trial *run) {
    walk(run, CACHED / 10);
}

const scenario scale_cache_scenario = {
    .name = "scale-cache",
    .work = "A full budget of 200,000 tiles, or a tenth as many. Each frame wants 100, and waits "
            "for a new one that evicts the oldest.",
    .measure = "frame time",
    .unit = "us",
    .rounds = 5,
    .entrants = {{"ours", "Headway, 200,000", .run = ours},
                 {"baseline", "Headway, 20,000", .run = ours_at_a_tenth}},
    .target_ratio = SCALING_TARGET_RATIO,
};

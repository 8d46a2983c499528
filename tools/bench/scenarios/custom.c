/* The user's own costs, rate and mode. While loading has a cost, there is always more to load. */
#include "tools/bench/loops.h"

#include <stdatomic.h>

enum { WANTED_AHEAD = 4 };

typedef struct stream {
    recording *record;
    hw_ns load_ns;
    uint32_t loaded;
    hw_content_type type; /* for Headway */
    atomic_bool ended;    /* for a rival's loader */
} stream;

static workload work_of(const custom_work *given, stream *loads) {
    const bool unlimited = given->pacing.mode == HW_PACING_UNLIMITED;
    return (workload){.duration_ns = given->duration_ns,
                      .warm_up_frames = 5,
                      .update_ns = given->update_ns,
                      .draw_ns = given->draw_ns,
                      .refresh_hz = unlimited ? 0 : given->refresh_hz,
                      .pacing = given->pacing,
                      .user = loads};
}

static void report(trial *run, const stream *loads) {
    run->cost = frame_percentile_ms(run->record, 99);
    run->figures[LATENCY_MS] = median_latency_ms(run->record);
    run->figures[TILES_LOADED] = loads->loaded;
}

static hw_result load_tile(hw_load *load, const hw_load_request *request, void *user) {
    (void)load, (void)request;
    const stream *loads = user;
    record_work(loads->record, LANE_LOAD, loads->load_ns);
    return HW_OK;
}

static void add_tiles(hw_engine *engine, void *user) {
    stream *loads = user;
    loads->type = hw_content_type_add(
        engine, &(hw_content_type_desc){.name = "tile", .load = load_tile, .user = loads});
}

static void want_next_tiles(hw_frame *frame, uint32_t index, void *user) {
    (void)index;
    stream *loads = user;
    while (hw_peek(frame, loads->type, HW_KEY(loads->loaded)).state == HW_CONTENT_READY) {
        loads->loaded++;
    }
    /* Enough to keep the loader busy for a few frames, however short a load is. */
    const hw_ns ahead = WANTED_AHEAD + HW_MS(100) / (loads->load_ns + HW_US(100));
    for (hw_ns i = 0; i < ahead; i++) {
        hw_want(frame, loads->type, HW_KEY(loads->loaded + i), -(float)i);
    }
}

static void ours(trial *run) {
    stream loads = {.record = run->record, .load_ns = run->settings->custom.load_ns};
    workload work = work_of(&run->settings->custom, &loads);
    if (loads.load_ns > 0) {
        work.set_up = add_tiles;
        work.update = want_next_tiles;
    }
    run_headway(run, &work);
    report(run, &loads);
}

static void *load_until_ended(void *argument) {
    stream *loads = argument;
    while (loads->load_ns > 0 && !loads->ended) {
        record_work(loads->record, LANE_LOAD, loads->load_ns);
        loads->loaded += !loads->ended;
    }
    return NULL;
}

static void beside_a_loader(trial *run, void (*run_loop)(trial *, const workload *)) {
    stream loads = {.record = run->record, .load_ns = run->settings->custom.load_ns};
    const workload work = work_of(&run->settings->custom, &loads);
    const pthread_t loader = start_thread(load_until_ended, &loads);
    run_loop(run, &work);
    loads.ended = true;
    pthread_join(loader, NULL);
    report(run, &loads);
}

static void one_thread(trial *run) {
    beside_a_loader(run, run_one_thread);
}

static void lock_step(trial *run) {
    beside_a_loader(run, run_lock_step);
}

const scenario custom_scenario = {
    .name = "custom",
    .work = "The costs, refresh rate and mode that the options give.",
    .measure = "p99 frame time",
    .unit = "ms",
    .simulated = true,
    .rounds = 3,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "one-thread loop, loader", one_thread, .side = SIDE_RIVAL},
                 {"lock_step", "lock-step pipeline, loader", lock_step, .side = SIDE_RIVAL}},
};

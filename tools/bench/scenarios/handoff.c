/* What it costs to pass a frame from one thread to another. */
#include "tools/bench/loops.h"

#include <sched.h>
#include <stdatomic.h>

enum { FRAMES = 10000, SPINS_BEFORE_YIELDING = 4096 };

static void count_frame(hw_frame *frame, void *user) {
    (void)frame;
    ++*(uint32_t *)user;
}

static void ours(trial *run) {
    const uint32_t frames = repeats(run, FRAMES);
    uint32_t updated = 0;
    hw_engine *engine = create_engine(&(hw_engine_desc){
        .update = count_frame,
        .user = &updated,
        .backend = HW_BACKEND_NULL,
        .threading = HW_THREADING_THREADED,
        .pacing.mode = HW_PACING_UNLIMITED,
    });
    run->cost = time_frames_ns(engine, frames) / 1000;
    hw_engine_destroy(engine);
    if (updated != WARM_UP_FRAMES + frames) {
        die("handoff: %u frames were updated, not %u", updated, WARM_UP_FRAMES + frames);
    }
}

typedef struct rally {
    sem_t ping, pong;
    uint32_t strokes;
} rally;

static void *return_each(void *argument) {
    rally *game = argument;
    for (uint32_t i = 0; i < game->strokes; i++) {
        wait_for(&game->ping);
        sem_post(&game->pong);
    }
    return NULL;
}

static void ping_pong(trial *run) {
    rally game = {.strokes = repeats(run, FRAMES)};
    sem_init(&game.ping, 0, 0);
    sem_init(&game.pong, 0, 0);
    const pthread_t other = start_thread(return_each, &game);
    const hw_ns start_ns = now_ns();
    for (uint32_t i = 0; i < game.strokes; i++) {
        sem_post(&game.ping);
        wait_for(&game.pong);
    }
    run->cost = (double)(now_ns() - start_ns) / game.strokes / 1000;
    pthread_join(other, NULL);
    sem_destroy(&game.ping);
    sem_destroy(&game.pong);
}

/* Each count has a cache line of its own. */
typedef struct spun_rally {
    _Alignas(64) atomic_uint pings;
    _Alignas(64) atomic_uint pongs;
    _Alignas(64) uint32_t strokes;
} spun_rally;

/* Yields now and then, in case both threads are on one core. */
static void spin_until(const atomic_uint *count, uint32_t due) {
    for (uint32_t spins = 1; atomic_load_explicit(count, memory_order_acquire) != due; spins++) {
        if (spins % SPINS_BEFORE_YIELDING == 0) {
            sched_yield();
        }
    }
}

static void *spin_and_return_each(void *argument) {
    spun_rally *game = argument;
    for (uint32_t stroke = 1; stroke <= game->strokes; stroke++) {
        spin_until(&game->pings, stroke);
        atomic_store_explicit(&game->pongs, stroke, memory_order_release);
    }
    return NULL;
}

/* It is so quick that it needs more strokes, of which the first half give the kernel time to move
 * the threads apart. */
static void spinning(trial *run) {
    const uint32_t timed = repeats(run, 10 * FRAMES);
    spun_rally game = {.strokes = 2 * timed};
    const pthread_t other = start_thread(spin_and_return_each, &game);
    hw_ns start_ns = 0;
    for (uint32_t stroke = 1; stroke <= game.strokes; stroke++) {
        start_ns = stroke == timed + 1 ? now_ns() : start_ns;
        atomic_store_explicit(&game.pings, stroke, memory_order_release);
        spin_until(&game.pongs, stroke);
    }
    run->cost = (double)(now_ns() - start_ns) / timed / 1000;
    pthread_join(other, NULL);
}

const scenario handoff_scenario = {
    .name = "handoff",
    .work = "Empty frames on two threads, as fast as possible, with all of Headway's bookkeeping.",
    .measure = "frame time",
    .unit = "us",
    .rounds = 7,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "sem_t ping-pong", ping_pong, .side = SIDE_RIVAL},
                 {"spinning", "spinning on two atomics", spinning, .side = SIDE_RIVAL}},
    .target_ratio = 2,
};

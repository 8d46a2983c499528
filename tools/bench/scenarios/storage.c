/* How soon tiles arrive from storage that is slow to answer, but answers many reads at once. */
#include "tools/bench/loops.h"

#include <stdatomic.h>
#include <stdlib.h>

enum { TILES = 200, POOL_THREADS = 64 };

#define DECODE_NS HW_US(100)

typedef struct pending_read {
    hw_ns due_ns;
    hw_suspension load;
} pending_read;

typedef struct storage {
    hw_ns read_ns;
    hw_content_type type;
    _Atomic uint32_t begun, decoded; /* order nothing */
    uint32_t ready;

    /* Suspended reads in the order of their starting, by one loader. `started` publishes each. */
    pending_read reads[TILES];
    sem_t started;
} storage;

static void decode(storage *self) {
    burn(DECODE_NS);
    self->decoded++;
}

static void read_and_decode(storage *self) {
    sleep_until(now_ns() + self->read_ns);
    decode(self);
}

static storage *create_storage(const trial *run) {
    storage *self = allocate(1, sizeof *self);
    self->read_ns = run->settings->brief ? HW_US(100) : HW_MS(80);
    sem_init(&self->started, 0, 0);
    return self;
}

static void destroy_storage(storage *self) {
    if (self->decoded != TILES) {
        die("slow-storage: %u tiles were decoded, not %u", self->decoded, TILES);
    }
    sem_destroy(&self->started);
    free(self);
}

/* ---- Headway ---- */

static hw_result load_blocking(hw_load *load, const hw_load_request *request, void *user) {
    (void)load, (void)request;
    read_and_decode(user);
    return HW_OK;
}

static hw_result decode_resumed(hw_load *load, const hw_load_request *request, void *user) {
    (void)load, (void)request;
    decode(user);
    return HW_OK;
}

static hw_result load_suspending(hw_load *load, const hw_load_request *request, void *user) {
    (void)request;
    storage *self = user;
    self->reads[self->begun++] =
        (pending_read){now_ns() + self->read_ns, hw_load_suspend(load, decode_resumed)};
    sem_post(&self->started);
    return HW_OK;
}

/* Stands for the completion thread of an asynchronous file or network library. */
static void *complete_reads(void *argument) {
    storage *self = argument;
    for (const pending_read *read = self->reads; read < self->reads + TILES; read++) {
        wait_for(&self->started);
        sleep_until(read->due_ns);
        hw_load_resume(read->load);
    }
    return NULL;
}

static void want_all(hw_frame *frame, void *user) {
    storage *self = user;
    self->ready = 0;
    for (uint32_t i = 0; i < TILES; i++) {
        self->ready += hw_want(frame, self->type, HW_KEY(i), -(float)i).state == HW_CONTENT_READY;
    }
}

static void stream(trial *run, storage *self, hw_load_stage *load, uint32_t loaders) {
    hw_engine *engine = create_engine(&(hw_engine_desc){.draw = want_all,
                                                        .user = self,
                                                        .backend = HW_BACKEND_NULL,
                                                        .loaders = loaders,
                                                        .pacing.mode = HW_PACING_UNLIMITED});
    self->type = hw_content_type_add(
        engine, &(hw_content_type_desc){.name = "tile", .load = load, .user = self});
    const hw_ns start_ns = now_ns();
    while (self->ready < TILES) {
        hw_engine_step(engine);
        hw_engine_sync(engine);
    }
    run->cost = milliseconds(now_ns() - start_ns);
    hw_engine_destroy(engine);
}

static void suspending(trial *run) {
    storage *self = create_storage(run);
    const pthread_t completions = start_thread(complete_reads, self);
    stream(run, self, load_suspending, 1);
    pthread_join(completions, NULL);
    destroy_storage(self);
}

static void blocking(trial *run) {
    storage *self = create_storage(run);
    stream(run, self, load_blocking, 1);
    destroy_storage(self);
}

/* ---- A bare pool of threads, with no frames to serve ---- */

static void *read_until_done(void *argument) {
    storage *self = argument;
    while (self->begun++ < TILES) {
        read_and_decode(self);
    }
    return NULL;
}

static void thread_pool(trial *run) {
    storage *self = create_storage(run);
    pthread_t threads[POOL_THREADS];
    const hw_ns start_ns = now_ns();
    for (size_t i = 0; i < POOL_THREADS; i++) {
        threads[i] = start_thread(read_until_done, self);
    }
    for (size_t i = 0; i < POOL_THREADS; i++) {
        pthread_join(threads[i], NULL);
    }
    run->cost = milliseconds(now_ns() - start_ns);
    destroy_storage(self);
}

const scenario slow_storage_scenario = {
    .name = "slow-storage",
    .work = "200 tiles, each an 80 ms read that is simulated by a timer, and 0.1 ms of decoding.",
    .measure = "time to load all",
    .unit = "ms",
    .simulated = true,
    .rounds = 5,
    .entrants = {{"ours", "Headway, suspending", .run = suspending},
                 {"baseline", "one blocking loader", .run = blocking, .once = true},
                 {"threads", "64 blocking threads", .run = thread_pool, .side = SIDE_RIVAL}},
    .target_ratio = 20,
    .strongest_target = 0.9,
};

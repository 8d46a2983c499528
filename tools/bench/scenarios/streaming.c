/* How soon the ground under a moving camera appears, and whether loading it makes frames late. */
#include "tools/bench/loops.h"
#include "tools/bench/result.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#define DECODE_NS HW_MS(20)
#define DECODE_SLICE_NS HW_MS(1)
#define UPLOAD_BYTES_PER_S 2e9
#define POLL_NS HW_MS(250)

enum { WORLD = 32, WANTED_RADIUS = 3, WANTED_SIDE = 7, WANTED = WANTED_SIDE * WANTED_SIDE };
enum { TILE_PIXELS = 1000, TILE_BYTES = 4 * TILE_PIXELS * TILE_PIXELS };

typedef struct cell {
    int16_t x, y;
} cell;

/* The camera's tile from each moment on: it dwells, flies, turns, jumps and dwells. */
static const struct {
    int32_t from_ms;
    cell at;
} path[] = {
    {0, {4, 4}},    {1250, {5, 4}}, {1500, {6, 4}}, {1750, {7, 4}},   {2000, {8, 4}},
    {2250, {8, 5}}, {2500, {8, 6}}, {2750, {8, 7}}, {3000, {24, 24}},
};
#define PATH_NS HW_MS(4400)

typedef enum tile_state { TILE_ABSENT, TILE_DECODED, TILE_RESIDENT } tile_state;

typedef struct tile {
    hw_ns near_since_ns; /* when it became one of the nearest nine; zero if it never did */
    uint32_t shown_by;   /* one more than the first frame that showed it as one; zero if none did */
    _Atomic tile_state state; /* in the classic designs; orders nothing */
} tile;

typedef struct flight {
    recording *record;
    tile tiles[WORLD][WORLD];

    /* Headway. */
    hw_content_type type;
    void *pixels; /* what a tile is decoded into, and copied from; NULL to decode in place */

    /* The classic designs. */
    bool nearest_first;
    atomic_bool landed;
    sem_t frame_begun; /* wakes a loader that has nothing to do */
} flight;

static cell camera_at(hw_ns elapsed_ns) {
    size_t leg = COUNT(path) - 1;
    while (leg > 0 && HW_MS(path[leg].from_ms) > elapsed_ns) {
        leg--;
    }
    return path[leg].at;
}

static cell camera_now(const flight *self) {
    return camera_at(now_ns() - self->record->start_ns);
}

/* The wanted tiles are numbered in grid order. */
static cell offset_of(int number) {
    return (cell){(int16_t)(number % WANTED_SIDE - WANTED_RADIUS),
                  (int16_t)(number / WANTED_SIDE - WANTED_RADIUS)};
}

static int distance_squared(int number) {
    const cell offset = offset_of(number);
    return offset.x * offset.x + offset.y * offset.y;
}

static tile *tile_of(flight *self, cell camera, int number) {
    const cell offset = offset_of(number);
    return &self->tiles[camera.y + offset.y][camera.x + offset.x];
}

static void note_tile(tile *seen, int number, uint32_t frame, bool visible) {
    if (distance_squared(number) > 2) {
        return;
    }
    if (seen->near_since_ns == 0) {
        seen->near_since_ns = now_ns();
    }
    if (visible && seen->shown_by == 0) {
        seen->shown_by = frame + 1;
    }
}

static double p95_wait_ms(const flight *self) {
    double waits[WORLD * WORLD];
    size_t count = 0;
    for (int i = 0; i < WORLD * WORLD; i++) {
        const tile *each = &self->tiles[i / WORLD][i % WORLD];
        if (each->shown_by > 0) {
            const hw_ns shown_ns = self->record->frames[each->shown_by - 1].present_ns;
            waits[count++] = milliseconds(shown_ns - each->near_since_ns);
        } else if (each->near_since_ns != 0) {
            waits[count++] = INFINITY;
        }
    }
    return percentile(waits, count, 95);
}

static workload work_of(flight *self, void (*update)(hw_frame *, uint32_t, void *)) {
    return (workload){.duration_ns = PATH_NS,
                      .update_ns = HW_MS(3),
                      .draw_ns = HW_MS(3),
                      .refresh_hz = 60,
                      .upload_bytes_per_s = UPLOAD_BYTES_PER_S,
                      .update = update,
                      .user = self};
}

/* ---- Headway ---- */

/* As for the rivals, the writing of the pixels is part of the time that is burnt. */
static hw_result load_tile(hw_load *load, const hw_load_request *request, void *user) {
    const flight *self = user;
    const hw_ns start_ns = now_ns();
    const hw_texture_desc desc = {TILE_PIXELS, TILE_PIXELS, .pixels = {self->pixels, TILE_BYTES}};
    hw_texture *texture = request->data;
    if (!self->pixels) {
        void *destination;
        *texture = hw_load_texture_in_place(load, &desc, &destination);
    }
    for (hw_ns done = 0; done < DECODE_NS && !hw_load_should_stop(load); done += DECODE_SLICE_NS) {
        burn(DECODE_SLICE_NS);
    }
    if (self->pixels && !hw_load_should_stop(load)) {
        *texture = hw_load_texture(load, &desc);
    }
    record_span(self->record, LANE_LOAD, start_ns);
    return HW_OK;
}

static void add_tiles(hw_engine *engine, void *user) {
    flight *self = user;
    self->type = hw_content_type_add(
        engine,
        &(hw_content_type_desc){
            .name = "tile", .data_size = sizeof(hw_texture), .load = load_tile, .user = self});
}

static void want_tiles(hw_frame *frame, uint32_t index, void *user) {
    flight *self = user;
    const cell camera = camera_now(self);
    for (int number = 0; number < WANTED; number++) {
        const cell offset = offset_of(number);
        const hw_content found =
            hw_want(frame, self->type, HW_KEY(camera.x + offset.x, camera.y + offset.y),
                    -(float)distance_squared(number));
        if (found.state != HW_CONTENT_READY && found.state != HW_CONTENT_PENDING) {
            die("streaming: a tile did not load: %s", found.error ? found.error : "no room");
        }
        note_tile(tile_of(self, camera, number), number, index, found.state == HW_CONTENT_READY);
    }
}

static void fly_with_headway(trial *run, void *pixels) {
    flight self = {.record = run->record, .pixels = pixels};
    workload work = work_of(&self, want_tiles);
    work.set_up = add_tiles;
    run_headway(run, &work);
    run->cost = p95_wait_ms(&self);
}

static void ours(trial *run) {
    void *pixels = allocate(TILE_BYTES, 1);
    fly_with_headway(run, pixels);
    free(pixels);
}

static void ours_in_place(trial *run) {
    fly_with_headway(run, NULL);
}

static void control(trial *run) {
    const workload work = work_of(NULL, NULL);
    run_headway(run, &work);
    run->cost = NAN;
}

/* ---- The classic designs ---- */

static int compare_distances(const void *left, const void *right) {
    return distance_squared(*(const int *)left) - distance_squared(*(const int *)right);
}

static void decode_missing(flight *self, cell camera) {
    int order[WANTED];
    for (int i = 0; i < WANTED; i++) {
        order[i] = i;
    }
    if (self->nearest_first) {
        qsort(order, WANTED, sizeof *order, compare_distances);
    }
    for (int i = 0; i < WANTED && !self->landed; i++) {
        tile *each = tile_of(self, camera, order[i]);
        if (each->state == TILE_ABSENT) {
            record_work(self->record, LANE_LOAD, DECODE_NS);
            each->state = TILE_DECODED;
        }
    }
}

static void upload_decoded(void *user) {
    flight *self = user;
    for (int i = 0; i < WORLD * WORLD; i++) {
        tile *each = &self->tiles[i / WORLD][i % WORLD];
        if (each->state == TILE_DECODED) {
            burn((hw_ns)(TILE_BYTES * 1e9 / UPLOAD_BYTES_PER_S));
            each->state = TILE_RESIDENT;
        }
    }
}

/* A tile that is decoded is uploaded before this frame is drawn, so it is visible in it. */
static void note_decoded(flight *self, cell camera, uint32_t index) {
    for (int number = 0; number < WANTED; number++) {
        tile *each = tile_of(self, camera, number);
        note_tile(each, number, index, each->state != TILE_ABSENT);
    }
}

static void show_what_is_there(hw_frame *frame, uint32_t index, void *user) {
    (void)frame;
    note_decoded(user, camera_now(user), index);
}

/* The polls fall midway between the camera's moves, so that each move waits the mean time. */
static void *poll_camera(void *argument) {
    flight *self = argument;
    const hw_ns start_ns = now_ns();
    for (hw_ns poll_ns = start_ns + POLL_NS / 2; !self->landed; poll_ns += POLL_NS) {
        sleep_until(poll_ns);
        decode_missing(self, camera_at(now_ns() - start_ns));
    }
    return NULL;
}

static void fly_with_polled_loader(trial *run, bool nearest_first) {
    flight self = {.record = run->record, .nearest_first = nearest_first};
    workload work = work_of(&self, show_what_is_there);
    work.upload = upload_decoded;
    work.clears_after_swap = true;
    const pthread_t loader = start_thread(poll_camera, &self);
    run_lock_step(run, &work);
    self.landed = true;
    pthread_join(loader, NULL);
    run->cost = p95_wait_ms(&self);
}

static void classic(trial *run) {
    fly_with_polled_loader(run, false);
}

static void classic_sorted(trial *run) {
    fly_with_polled_loader(run, true);
}

static tile *nearest_missing(flight *self, cell camera) {
    int nearest = -1;
    for (int number = 0; number < WANTED; number++) {
        if (tile_of(self, camera, number)->state == TILE_ABSENT &&
            (nearest < 0 || distance_squared(number) < distance_squared(nearest))) {
            nearest = number;
        }
    }
    return nearest < 0 ? NULL : tile_of(self, camera, nearest);
}

/* Chooses afresh after each tile. */
static void *load_when_woken(void *argument) {
    flight *self = argument;
    wait_for(&self->frame_begun);
    while (!self->landed) {
        tile *next = nearest_missing(self, camera_now(self));
        if (next) {
            record_work(self->record, LANE_LOAD, DECODE_NS);
            next->state = TILE_DECODED;
        } else {
            wait_for(&self->frame_begun);
        }
    }
    return NULL;
}

static void wake_and_show(hw_frame *frame, uint32_t index, void *user) {
    sem_post(&((flight *)user)->frame_begun);
    show_what_is_there(frame, index, user);
}

static void woken_loader(trial *run) {
    flight self = {.record = run->record};
    workload work = work_of(&self, wake_and_show);
    work.upload = upload_decoded;
    sem_init(&self.frame_begun, 0, 0);
    const pthread_t loader = start_thread(load_when_woken, &self);
    run_one_thread(run, &work);
    self.landed = true;
    sem_post(&self.frame_begun);
    pthread_join(loader, NULL);
    sem_destroy(&self.frame_begun);
    run->cost = p95_wait_ms(&self);
}

static void load_what_is_missing(hw_frame *frame, uint32_t index, void *user) {
    (void)frame;
    const cell camera = camera_now(user);
    note_decoded(user, camera, index);
    decode_missing(user, camera);
    note_decoded(user, camera, index);
}

static void loading_inline(trial *run) {
    flight self = {.record = run->record};
    workload work = work_of(&self, load_what_is_missing);
    work.upload = upload_decoded;
    run_one_thread(run, &work);
    run->cost = p95_wait_ms(&self);
}

enum { CONTROL = 2 };

static bool misses_as_if_not_loading(const result *found) {
    const standing *all = found->standings;
    return all[OURS].figures[MISSED_PCT] <= all[CONTROL].figures[MISSED_PCT] + 0.5;
}

const scenario streaming_scenario = {
    .name = "streaming",
    .work = "3 ms of update and 3 ms of draw at 60 Hz, on a path that dwells, flies, turns and "
            "jumps. 7x7 tiles are wanted, each 20 ms to decode and 4 MB at 2 GB/s. The nearest 3x3 "
            "are timed, and one that is never shown counts as infinite.",
    .measure = "p95 wanted to visible",
    .unit = "ms",
    .simulated = true,
    .rounds = 3,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "loader polled every 250 ms", classic, .side = SIDE_RIVAL},
                 [CONTROL] = {"control", "Headway, loading nothing", .run = control},
                 {"sorted", "polled, nearest first", classic_sorted, .side = SIDE_RIVAL},
                 {"inline", "loading inline", loading_inline, SIDE_RIVAL, .once = true},
                 {"in_place", "Headway, in place", ours_in_place, .side = SIDE_HEADWAY}},
    .target_ratio = 3.5,
    .strongest_target = 1.5,
    .condition = "at most 0.5 points more missed than with no loading",
    .holds = misses_as_if_not_loading,
};

const scenario streaming_tuned_scenario = {
    .name = "streaming-tuned",
    .work = "The work of streaming, against a one-thread loop that wakes its loader each frame. "
            "The loader takes the nearest tile each time, and the loop sends it whole, which this "
            "work leaves time for.",
    .measure = "p95 wanted to visible",
    .unit = "ms",
    .simulated = true,
    .rounds = 3,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "woken, nearest first", woken_loader, .side = SIDE_RIVAL},
                 {"in_place", "Headway, in place", ours_in_place, .side = SIDE_HEADWAY}},
};

const scenario streaming_queued_scenario = {
    .name = "streaming-queued",
    .work = "The work of streaming" ON_QUEUED_DRIVER,
    .measure = "p95 wanted to visible",
    .unit = "ms",
    .simulated = true,
    .driver = HW_DRIVER_WAITS_FOR_PREVIOUS,
    .rounds = 3,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "polled, nearest first", classic_sorted, .side = SIDE_RIVAL},
                 {"in_place", "Headway, in place", ours_in_place, .side = SIDE_HEADWAY}},
};

const scenario streaming_mesa_scenario = {
    .name = "streaming-mesa",
    .work = "The work of streaming" ON_MESA_DRIVER,
    .measure = "p95 wanted to visible",
    .unit = "ms",
    .simulated = true,
    .driver = HW_DRIVER_WAITS_AT_NEXT_DRAW,
    .rounds = 3,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "polled, nearest first", classic_sorted, .side = SIDE_RIVAL},
                 {"in_place", "Headway, in place", ours_in_place, .side = SIDE_HEADWAY}},
};

/* The engine as a guest: beside other engines, made and ended often, on the host's memory. */
#include <headway/headway.h>

#include "tests/support/heap.h"
#include "tests/support/log.h"
#include "tests/support/suite.h"

#include <pthread.h>
#include <string.h>

/* The linker sends the library's own calls of libc's allocators here, and no driver's. */
static atomic_int stray_allocations;

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void *__wrap_malloc(size_t size);
void *__wrap_calloc(size_t count, size_t size);
void *__wrap_realloc(void *block, size_t size);

void *__wrap_malloc(size_t size) {
    stray_allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    stray_allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    stray_allocations++;
    return __real_realloc(block, size);
}

static void *allocate(size_t size, void *heap) {
    stray_allocations--; /* it makes one of those calls */
    return test_heap_allocator(heap).allocate(size, heap);
}

/* An engine that streams a texture of one colour, and fills its picture with it. */
typedef struct guest {
    hw_backend backend;
    uint8_t color[4], seen[4];
    test_heap heap;
    hw_engine *engine;
    hw_content_type paints;
} guest;

static hw_result load_paint(hw_load *load, const hw_load_request *request, void *user) {
    const guest *g = user;
    hw_texture *texture = request->data;
    *texture = hw_load_texture(
        load, &(hw_texture_desc){.width = 1, .height = 1, .pixels = HW_BYTES(g->color)});
    return HW_OK;
}

static void draw(hw_frame *frame, void *user) {
    const guest *g = user;
    const hw_builtins *builtins = hw_engine_builtins(hw_frame_engine(frame));
    const hw_texture *paint = hw_want(frame, g->paints, HW_KEY(0), 0).data;
    if (paint) {
        hw_draw(frame, &(hw_draw_desc){.mesh = builtins->cube,
                                       .material = builtins->unlit,
                                       .position = {0, 0, -1},
                                       .textures = {*paint}});
    }
    hw_draw_text(frame, &(hw_text_desc){.text = "Grüezi", .y = 16});
}

static HW_TASK_PLAIN(sleeper) {
    HW_BEGIN;
    HW_SLEEP(HW_FOREVER);
    HW_END;
}

static hw_engine_desc desc_of(guest *g) {
    hw_engine_desc desc = {.backend = g->backend,
                           .window = {.width = 32, .height = 32},
                           .threading = HW_THREADING_THREADED,
                           .time.deterministic = true,
                           .pacing.mode = HW_PACING_UNLIMITED,
                           .allocator = test_heap_allocator(&g->heap),
                           .logger = test_logger(),
                           .draw = draw,
                           .user = g};
    desc.allocator.allocate = allocate;
    return desc;
}

static void start(guest *g) {
    const hw_engine_desc desc = desc_of(g);
    hw_error error;
    g->engine = hw_engine_create(&desc, &error);
    if (!g->engine) {
        ck_abort_msg("%s", error.message);
    }
    g->paints = hw_content_type_add(
        g->engine,
        &(hw_content_type_desc){.data_size = sizeof(hw_texture), .load = load_paint, .user = g});
    const hw_event_type_desc naps = {.handler.task = sleeper};
    hw_event_fire(g->engine, &(hw_event){.type = hw_event_type_add(g->engine, &naps)});
}

static void keep_top_pixel(const hw_image *image, void *user) {
    /* From the middle, since Windows makes a window wider than asked. */
    memcpy(((guest *)user)->seen, image->rgba + 4 * (size_t)(image->width / 2), 4);
}

static void assert_draws_its_own(guest *g) {
    memset(g->seen, 0, sizeof g->seen);
    hw_engine_sync(g->engine);
    hw_read_back(g->engine, &(hw_read_back_desc){.done = keep_top_pixel, .user = g});
    hw_engine_run_frames(g->engine, 2);
    ck_assert_uint_eq(hw_engine_stats(g->engine).content.loaded, 1);
    ck_assert(g->backend == HW_BACKEND_NULL || memcmp(g->seen, g->color, 4) == 0);
}

static void end(guest *g) {
    hw_engine_destroy(g->engine);
    ck_assert_uint_eq(g->heap.blocks, 0);
}

static const hw_backend PAIRS[][2] = {
    {HW_BACKEND_NULL, HW_BACKEND_NULL},       {HW_BACKEND_HEADLESS, HW_BACKEND_HEADLESS},
    {HW_BACKEND_WINDOW, HW_BACKEND_WINDOW},   {HW_BACKEND_WINDOW, HW_BACKEND_HEADLESS},
    {HW_BACKEND_HEADLESS, HW_BACKEND_WINDOW},
};

START_TEST(two_engines_take_turns_on_a_thread_and_one_outlives_the_other) {
    guest red = {.backend = PAIRS[_i][0], .color = {255, 0, 0, 255}};
    guest blue = {.backend = PAIRS[_i][1], .color = {0, 0, 255, 255}};
    start(&red);
    start(&blue);
    for (int i = 0; i < 4; i++) {
        ck_assert(hw_engine_step(red.engine) && hw_engine_step(blue.engine));
    }
    assert_draws_its_own(&red);
    assert_draws_its_own(&blue);
    end(&red);
    assert_draws_its_own(&blue);
    end(&blue);
    expect_no_message();
}
END_TEST

static void *live_once(void *argument) {
    start(argument);
    assert_draws_its_own(argument);
    end(argument);
    return NULL;
}

START_TEST(two_engines_run_on_threads_of_their_own) {
    const hw_backend backend = _i ? HW_BACKEND_HEADLESS : HW_BACKEND_NULL;
    guest red = {.backend = backend, .color = {255, 0, 0, 255}};
    guest blue = {.backend = backend, .color = {0, 0, 255, 255}};
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, live_once, &red), 0);
    live_once(&blue);
    pthread_join(thread, NULL);
    expect_no_message();
}
END_TEST

/* A GL cycle starts and ends the driver too, which takes a tenth of a second. */
static const struct {
    hw_backend backend;
    int count;
} CYCLES[] = {{HW_BACKEND_NULL, 100}, {HW_BACKEND_HEADLESS, 3}, {HW_BACKEND_WINDOW, 3}};

START_TEST(engines_come_and_go_and_leave_nothing) {
    guest g = {.backend = CYCLES[_i].backend, .color = {0, 255, 0, 255}};
    for (int i = 0; i < CYCLES[_i].count; i++) {
        live_once(&g);
    }
    expect_no_message();
}
END_TEST

START_TEST(all_memory_comes_from_the_hosts_allocator) {
    guest g = {.backend = CYCLES[_i].backend, .color = {0, 255, 0, 255}};
    stray_allocations = 0; /* Check's assertions allocate too, so none comes in between */
    start(&g);
    hw_read_back(g.engine, &(hw_read_back_desc){.done = keep_top_pixel, .user = &g});
    hw_engine_run_frames(g.engine, 3);
    hw_engine_destroy(g.engine);
    ck_assert_int_eq(stray_allocations, 0);
    ck_assert(g.heap.calls > 0 && g.heap.blocks == 0);

    stray_allocations = 0;
    hw_engine_destroy(hw_engine_create(&(hw_engine_desc){.backend = HW_BACKEND_NULL}, NULL));
    ck_assert_int_gt(stray_allocations, 0); /* so the count does see the library's calls */
}
END_TEST

SUITE(TEST_EACH(two_engines_take_turns_on_a_thread_and_one_outlives_the_other, COUNT_OF(PAIRS)),
      TEST_EACH(two_engines_run_on_threads_of_their_own, HAS_EGL ? 2 : 1),
      TEST_EACH(engines_come_and_go_and_leave_nothing, COUNT_OF(CYCLES)),
      TEST_EACH(all_memory_comes_from_the_hosts_allocator,
                LINKS_ALL_STATICALLY ? 0 : COUNT_OF(CYCLES)))

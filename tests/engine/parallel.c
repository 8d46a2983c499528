/* The parallel-for: its chunks, what they may call, and the workers' lives. */
#include "engine/config.h"
#include "engine/engine.h"
#include "tests/engine/meeting.h"
#include "tests/loader/tiles.h"

#include <stdio.h>
#include <string.h>

enum { SETUPS = BOTH_MODES * COUNT_OF(worker_counts) };

static meeting place;
static hw_parallel_desc loop;
static hw_frame *outer_frame;
static hw_frame_stats last_frame;

static void run_loop(hw_frame *frame, void *user) {
    (void)user;
    outer_frame = frame;
    if (loop.run) {
        ck_assert_int_eq(hw_parallel_for(frame, &loop), HW_OK);
    }
}

static void keep_stats(const hw_frame_stats *stats, void *user) {
    (void)user;
    last_frame = *stats;
}

/* `update` runs `loop`. */
static void create_with(int setup, hw_engine_desc desc) {
    desc.update = run_loop;
    desc.workers = worker_counts[setup / BOTH_MODES];
    desc.profile.on_frame = keep_stats;
    tiles_create(setup % BOTH_MODES, desc);
    place = meeting_of(world.engine);
}

static void frame_with(void (*run)(hw_frame *, hw_chunk, void *), uint32_t count) {
    loop = (hw_parallel_desc){.name = "crowd", .run = run, .count = count};
    rig_frame(world.engine);
}

static void draw_one(hw_frame *frame, hw_chunk chunk, void *user) {
    (void)user;
    meet(&place, chunk);
    hw_draw(frame, &(hw_draw_desc){.mesh = hw_engine_builtins(world.engine)->quad});
}

/* ---- Merging ---- */

static void draw_by_turns(hw_frame *frame, void *user) {
    for (int i = 0; i < 1000; i++) {
        hw_parallel_for(frame, &(hw_parallel_desc){.run = draw_one, .count = 1});
        draw_one(frame, (hw_chunk){0}, user);
    }
}

START_TEST(loops_and_plain_draws_by_turns_take_little_memory_for_each) {
    create_with(0, (hw_engine_desc){0});
    frame_with(draw_one, 1);
    loop.run = NULL;
    const uint64_t before = rig.heap.bytes;
    hw_drawer_add(world.engine, &(hw_drawer_desc){.draw = draw_by_turns});
    rig_frame(world.engine);
    ck_assert_uint_eq(last_frame.primitives, 2000);
    ck_assert_uint_lt(rig.heap.bytes - before, 2000 * 1000);
    tiles_destroy();
}
END_TEST

static void draw_and_run_out(hw_frame *frame, hw_chunk chunk, void *user) {
    draw_one(frame, chunk, user);
    rig.heap.fail_from = rig.heap.calls + 1;
    rig.heap.fail_count = chunk.index == 3;
}

static void begin_pass(hw_frame *frame, void *user) {
    (void)user;
    hw_pass_begin(frame, &(hw_pass_desc){0});
}

START_TEST(what_chunks_drew_in_a_default_pass_that_is_refused_is_skipped) {
    create_with(0, (hw_engine_desc){.draw = begin_pass, .time.skip_start_hold = true});
    frame_with(draw_and_run_out, 4);
    expect_message("hw_pass_begin");
    ck_assert_uint_eq(last_frame.primitives, 0);
    ck_assert_uint_eq(hw_engine_stats(world.engine).skipped_primitives, 4);
    tiles_destroy();
}
END_TEST

/* ---- Chunks ---- */

static hw_chunk chunks[HW_MAX_CHUNKS];
static _Atomic uint32_t calls;

static void note_chunk(hw_frame *frame, hw_chunk chunk, void *user) {
    (void)frame, (void)user;
    chunks[chunk.index] = chunk;
    calls++;
}

START_TEST(chunks_cover_the_items_once_with_bounds_that_follow_the_work_alone) {
    static const struct {
        uint32_t count, least, chunks;
    } cases[] = {{0, 0, 0},     {1, 0, 1},     {5, 0, 5},          {99, 100, 1},
                 {399, 100, 3}, {1000, 0, 64}, {UINT32_MAX, 7, 64}};
    create_with(_i, (hw_engine_desc){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        loop = (hw_parallel_desc){
            .run = note_chunk, .count = cases[i].count, .min_chunk_items = cases[i].least};
        calls = 0;
        rig_frame(world.engine);
        ck_assert_uint_eq(calls, cases[i].chunks);
        uint32_t next = 0;
        for (uint32_t k = 0; k < calls; next = chunks[k++].end) {
            ck_assert_uint_eq(chunks[k].first, next);
            ck_assert_uint_le(chunks[k].end - next - cases[i].count / calls, 1);
        }
        ck_assert_uint_eq(next, cases[i].count);
    }
    ck_assert_int_eq(hw_parallel_for(outer_frame, &(hw_parallel_desc){0}), HW_ERROR_ARGUMENT);
    expect_message("run is NULL");
    tiles_destroy();
}
END_TEST

static void draw_five(hw_frame *frame, hw_chunk chunk, void *user) {
    (void)chunk, (void)user;
    hw_parallel_for(frame, &(hw_parallel_desc){.run = draw_one, .count = 5});
}

START_TEST(a_chunk_may_run_a_loop_of_its_own_and_only_drawing_makes_the_default_pass) {
    create_with(_i, (hw_engine_desc){0});
    place.threads = 1;
    frame_with(note_chunk, 10);
    ck_assert_uint_eq(hw__front_frame(&world.engine->renderer)->list.passes.count, 0);
    frame_with(draw_five, 10);
    ck_assert(last_frame.primitives == 50 && last_frame.draw_calls == 1);
    ck_assert_uint_eq(hw__front_frame(&world.engine->renderer)->list.passes.count, 1);
    tiles_destroy();
}
END_TEST

START_TEST(the_limit_on_primitives_holds_for_all_chunks_together) {
    create_with(_i, (hw_engine_desc){.limits.max_primitives = 20});
    frame_with(draw_one, 50);
    expect_message("limits.max_primitives");
    ck_assert(last_frame.primitives == 20 &&
              hw_engine_stats(world.engine).skipped_primitives == 30);
    tiles_destroy();
}
END_TEST

/* ---- Wants ---- */

static hw_content wanted[TILES], peeked[TILES];
static uint64_t version;

static void want_tile(hw_frame *frame, hw_chunk chunk, void *user) {
    (void)user;
    peeked[chunk.first] = hw_peek(frame, world.type, HW_KEY(chunk.first));
    wanted[chunk.first] =
        hw_want_with(frame, world.type, &(hw_want_desc){HW_KEY(chunk.first), .version = version});
}

START_TEST(a_want_is_answered_as_on_the_updater) {
    create_with(_i, (hw_engine_desc){0});
    version = 1;
    frame_with(want_tile, 10);
    ck_assert(peeked[9].state == HW_CONTENT_ABSENT && wanted[9].state == HW_CONTENT_PENDING);
    rig_settle(world.engine);
    ck_assert(peeked[9].state == HW_CONTENT_READY && wanted[9].state == HW_CONTENT_READY);
    ck_assert(((const tile_data *)wanted[9].data)->tile == 9 && !wanted[9].outdated);
    version = 2;
    rig_frame(world.engine);
    ck_assert(wanted[9].outdated && wanted[9].version == 1);

    const hw_content_type type = world.type;
    world.type.id = 0;
    rig_frame(world.engine);
    world.type = type;
    ck_assert(peeked[9].state == HW_CONTENT_ABSENT && wanted[9].state == HW_CONTENT_ABSENT);
    ck_assert(count_messages("hw_want: the content type") == 1 && count_messages("hw_peek") == 1);
    forget_messages();
    tiles_destroy();
}
END_TEST

static void want_by_label(hw_frame *frame, hw_chunk chunk, void *label) {
    (void)chunk;
    memcpy(label, "first.bin", 10);
    hw_want_with(frame, world.type, &(hw_want_desc){HW_KEY(0), .label = label});
    memcpy(label, "other.bin", 10);
}

START_TEST(the_label_of_a_want_is_copied) {
    char label[16];
    create_with(_i, (hw_engine_desc){0});
    tiles[0].fails = true;
    loop = (hw_parallel_desc){.run = want_by_label, .user = label, .count = 1};
    rig_frame(world.engine);
    rig_settle(world.engine);
    expect_message("tiles first.bin failed");
    tiles_destroy();
}
END_TEST

static HW_TASK_PLAIN(want_and_sleep) {
    HW_BEGIN;
    hw_parallel_for(hw_task_frame(task), &(hw_parallel_desc){.run = want_tile, .count = 10});
    HW_SLEEP(HW_FOREVER);
    HW_END;
}

START_TEST(the_wants_of_a_tasks_chunks_stand_as_the_tasks_own) {
    create_with(_i, (hw_engine_desc){0});
    const hw_task_id id = hw_task_start(world.engine, &(hw_task_desc){.task = want_and_sleep});
    rig_settle(world.engine);
    hw_content_set_budget(world.engine, 10 * TILE_BYTES);
    hw_engine_run_frames(world.engine, 5);
    ck_assert_uint_eq(hw_engine_stats(world.engine).content.resident, 10);
    hw_task_kill(world.engine, id);
    hw_content_set_budget(world.engine, 1);
    RIG_RUN_UNTIL(world.engine, hw_engine_stats(world.engine).content.resident == 0);
    tiles_destroy();
}
END_TEST

/* ---- Mistakes ---- */

static _Atomic uint32_t refusals;
static hw_frame *chunk_frame;

static void misbehave(hw_frame *frame, hw_chunk chunk, void *user) {
    hw_engine *engine = hw_frame_engine(frame);
    const hw_mesh_desc triangle = rig_triangle();
    meet(&place, chunk);
    refusals += hw_mesh_transient(frame, &triangle).id == 0;
    refusals += hw_pass_begin(frame, &(hw_pass_desc){0}).id == 0;
    refusals += hw_event_fire(engine, &(hw_event){0}) == HW_ERROR_THREAD;
    refusals += hw_input_push(engine, &(hw_input_event){0}) == HW_ERROR_THREAD;
    refusals += hw_engine_close(engine) == HW_ERROR_THREAD;
    refusals += hw_parallel_for(outer_frame, &loop) == HW_ERROR_THREAD;
    hw_draw(frame, &(hw_draw_desc){0});
    refusals += hw_engine_last_error(engine).code == HW_ERROR_STALE;
    if (chunk.index == 0) {
        chunk_frame = frame;
    }
    (void)user;
}

START_TEST(a_chunk_is_refused_the_same_calls_on_every_thread_and_told_why) {
    create_with(_i, (hw_engine_desc){0});
    frame_with(misbehave, 8);
    ck_assert_uint_eq(refusals, 7 * 8);
    ck_assert_int_eq(count_messages("hw_mesh_transient: a chunk"), 4);
    ck_assert_int_eq(count_messages("hw_event_fire: a chunk"), 4);
    ck_assert_int_eq(count_messages("hw_engine_close: a chunk"), 4);
    ck_assert_int_eq(count_messages("hw_parallel_for: a chunk must use the frame"), 4);
    ck_assert_int_eq(count_messages("hw_draw: mesh"), 1);
    ck_assert_uint_eq(hw_engine_stats(world.engine).skipped_primitives, 8);
    forget_messages();
    hw_want(chunk_frame, world.type, HW_KEY(0), 0);
    expect_message("hw_want: the frame is a chunk's");
    tiles_destroy();
}
END_TEST

/* ---- Workers ---- */

START_TEST(the_default_leaves_a_core_to_each_frame_thread) {
    static const struct {
        uint32_t cores;
        hw_threading threading;
        uint32_t asked, workers;
    } cases[] = {{1, HW_THREADING_THREADED, 0, 0},          {2, HW_THREADING_THREADED, 0, 0},
                 {8, HW_THREADING_THREADED, 0, 6},          {8, HW_THREADING_INLINE, 0, 7},
                 {256, HW_THREADING_INLINE, 0, 63},         {1, HW_THREADING_INLINE, 3, 3},
                 {8, HW_THREADING_INLINE, HW_NO_WORKERS, 0}};
    hw__reporter reporter = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        hw_engine_desc desc = {.threading = cases[i].threading, .workers = cases[i].asked};
        ck_assert_int_eq(hw__config_resolve(&desc, cases[i].cores, &reporter), HW_OK);
        ck_assert_uint_eq(desc.workers, cases[i].workers);
    }
    ck_assert_int_eq(hw__config_resolve(&(hw_engine_desc){.workers = 64}, 1, &reporter),
                     HW_ERROR_ARGUMENT);
    ck_assert_ptr_nonnull(strstr(reporter.error.message, "workers"));
}
END_TEST

START_TEST(workers_start_at_the_first_loop_and_then_sleep_and_nothing_is_allocated) {
    create_with(_i, (hw_engine_desc){0});
    const uint32_t workers = place.threads - 1;
    rig_frame(world.engine);
    ck_assert(last_frame.workers == 0 && world.engine->workers.running == 0);
    for (int i = 0; i < 4; i++) {
        frame_with(draw_one, 64);
    }
    ck_assert(last_frame.workers == workers && (last_frame.worker_busy_ns > 0) == (workers > 0));
    const uint64_t allocations = rig.heap.calls;
    hw_engine_run_frames(world.engine, 10);
    ck_assert_uint_eq(rig.heap.calls, allocations);
    loop.run = NULL;
    RIG_RUN_UNTIL(world.engine, world.engine->workers.begin.sleepers == workers);
    tiles_destroy();
}
END_TEST

static void draw_many(hw_frame *frame, hw_chunk chunk, void *user) {
    (void)user;
    for (uint32_t i = chunk.first; i < chunk.end; i++) {
        hw_draw(frame, &(hw_draw_desc){.mesh = hw_engine_builtins(world.engine)->quad,
                                       .first_index = i % 3,
                                       .index_count = 3});
    }
}

static void draw_many_alone(hw_frame *frame, void *user) {
    draw_many(frame, (hw_chunk){.end = 30000}, user);
}

START_TEST(once_there_are_workers_they_sort_large_frames) {
    create_with(_i + BOTH_MODES, (hw_engine_desc){0});
    hw_drawer_add(world.engine, &(hw_drawer_desc){.draw = draw_many_alone});
    frame_with(note_chunk, 1);
    RIG_RUN_UNTIL(world.engine, last_frame.worker_busy_ns > 0);
    ck_assert(last_frame.primitives == 30000 && last_frame.draw_calls == 3);
    tiles_destroy();
}
END_TEST

static void stick_on_a_worker(hw_frame *frame, hw_chunk chunk, void *user) {
    (void)frame, (void)user;
    meet(&place, chunk);
    const hw__worker *worker = &world.engine->workers.each[0];
    while (pthread_equal(pthread_self(), worker->thread.handle) &&
           count_messages("the worker 0 thread has been stuck") == 0) {
        hw__os_sleep_until(hw__os_now() + HW_MS(1));
    }
}

static bool file_holds(FILE *file, const char *text) {
    char line[512];
    rewind(file);
    while (fgets(line, sizeof line, file)) {
        if (strstr(line, text)) {
            return true;
        }
    }
    return false;
}

START_TEST(the_watchdog_and_the_trace_name_a_worker_that_has_worked) {
    const bool works = _i;
    FILE *trace = tmpfile();
    create_with(BOTH_MODES,
                (hw_engine_desc){.profile = {.trace = trace, .watchdog_ns = HW_MS(20)}});
    frame_with(works ? stick_on_a_worker : NULL, 2);
    ck_assert_int_eq(count_messages("in a chunk of \"crowd\"") > 0, works);
    hw_engine_close(world.engine);
    forget_messages();
    tiles_destroy();
    ck_assert_int_eq(file_holds(trace, "worker 0"), works);
    ck_assert_int_eq(file_holds(trace, "\"cat\":\"chunk\""), works);
    fclose(trace);
}
END_TEST

SUITE(TEST_EACH(chunks_cover_the_items_once_with_bounds_that_follow_the_work_alone, SETUPS),
      TEST_EACH(a_chunk_may_run_a_loop_of_its_own_and_only_drawing_makes_the_default_pass, SETUPS),
      TEST_EACH(the_limit_on_primitives_holds_for_all_chunks_together, SETUPS),
      TEST(loops_and_plain_draws_by_turns_take_little_memory_for_each),
      TEST(what_chunks_drew_in_a_default_pass_that_is_refused_is_skipped),
      TEST_EACH(a_want_is_answered_as_on_the_updater, SETUPS),
      TEST_EACH(the_label_of_a_want_is_copied, BOTH_MODES),
      TEST_EACH(the_wants_of_a_tasks_chunks_stand_as_the_tasks_own, SETUPS),
      TEST_EACH(a_chunk_is_refused_the_same_calls_on_every_thread_and_told_why, SETUPS),
      TEST(the_default_leaves_a_core_to_each_frame_thread),
      TEST_EACH(workers_start_at_the_first_loop_and_then_sleep_and_nothing_is_allocated, SETUPS),
      TEST_EACH(once_there_are_workers_they_sort_large_frames, BOTH_MODES),
      TEST_EACH(the_watchdog_and_the_trace_name_a_worker_that_has_worked, 2))

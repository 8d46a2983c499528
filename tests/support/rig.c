#include "tests/support/rig.h"

#include "engine/engine.h"

rig_state rig = {.now_ns = HW_SECONDS(1000)};

static hw_ns read_clock(void *user) {
    (void)user;
    return atomic_load_explicit(&rig.now_ns, memory_order_relaxed);
}

void rig_pass_time(hw_ns time_ns) {
    atomic_fetch_add_explicit(&rig.now_ns, time_ns, memory_order_relaxed);
}

static void move_clock(hw_ns time_ns, void *user) {
    const hw_ns now_ns = read_clock(user);
    rig_pass_time(time_ns > now_ns ? time_ns - now_ns : 0);
}

hw_clock rig_clock(void) {
    return (hw_clock){.now = read_clock, .sleep_until = move_clock};
}

hw_engine *rig_create(int mode, hw_engine_desc desc) {
    desc.backend = HW_BACKEND_NULL;
    desc.threading = mode == RIG_THREADED ? HW_THREADING_THREADED : HW_THREADING_INLINE;
    desc.time.clock = rig_clock();
    desc.allocator = test_heap_allocator(&rig.heap);
    desc.logger = test_logger();
    desc.profile.watchdog_ns = HW__OR(desc.profile.watchdog_ns, HW_FOREVER);
    hw_error error;
    hw_engine *engine = hw_engine_create(&desc, &error);
    ck_assert_msg(engine != NULL, "%s", error.message);
    return engine;
}

void rig_destroy(hw_engine *engine) {
    hw_engine_destroy(engine);
    expect_no_message();
    ck_assert_uint_eq(atomic_load(&rig.heap.blocks), 0);
}

void rig_frame(hw_engine *engine) {
    ck_assert_int_eq(hw_engine_run_frames(engine, 1), HW_OK);
}

void rig_settle(hw_engine *engine) {
    ck_assert_int_eq(hw_time_hold(engine), HW_OK);
    rig_frame(engine);
}

/* Frames on the rig's clock take no time, and would leave none to a loader on the same core. */
void rig_frame_and_yield(hw_engine *engine) {
    rig_frame(engine);
    hw__semaphore_wait(&engine->wake.semaphore, HW_MS(1));
}

hw_mesh_desc rig_triangle(void) {
    static const hw_vertex corners[] = {
        {.position = {0, 0, 0}}, {.position = {1, 0, 0}}, {.position = {0, 1, 0}}};
    return (hw_mesh_desc){.vertices = corners, .vertex_count = COUNT_OF(corners)};
}

/* Deterministic frames whose loads take more than one attempt to arrive. */
#include "tests/support/rig.h"

enum { SLOW, BY_READY, BY_DEFERRED, MESH_SLOTS = 40 };

static hw_engine *engine;
static hw_content_type things, disabled;
static hw_content_state seen[3];
static gate may_finish;
static bool is_slow;

/* `y` of the key says how many meshes it has, and `z` how many bytes. */
static hw_result load_thing(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    const hw_mesh_desc triangle = rig_triangle();
    if (is_slow && request->key.x == SLOW) {
        gate_wait(&may_finish);
    }
    for (int64_t i = 0; i < request->key.y; i++) {
        hw_load_mesh(load, &triangle);
    }
    hw_load_add_bytes(load, (uint64_t)request->key.z);
    return HW_OK;
}

static void create(int mode, hw_engine_desc desc) {
    desc.time = (hw_time_desc){.deterministic = true, .skip_start_hold = true};
    engine = rig_create(mode, desc);
    things = hw_content_type_add(engine, &(hw_content_type_desc){.load = load_thing});
    disabled = hw_content_type_add(engine, &(hw_content_type_desc){.load = load_thing});
    hw_content_type_set_enabled(engine, disabled, false);
}

/* Only one of the last two fits, and they are equally urgent. */
static void want_by_states(hw_frame *frame, void *user) {
    (void)user;
    const hw_content_state refused = hw_want(frame, disabled, HW_KEY(0), 0).state;
    if (hw_want(frame, things, HW_KEY(SLOW), 1).state == HW_CONTENT_READY) {
        seen[BY_READY] = hw_want(frame, things, HW_KEY(BY_READY, 0, 600), 0).state;
    } else if (hw_frame_time(frame)->holding) {
        gate_open(&may_finish);
    }
    if (refused == HW_CONTENT_DEFERRED) {
        seen[BY_DEFERRED] = hw_want(frame, things, HW_KEY(BY_DEFERRED, 0, 600), 0).state;
    }
}

START_TEST(what_stays_resident_does_not_depend_on_how_long_a_load_takes) {
    is_slow = _i / BOTH_MODES;
    create(_i % BOTH_MODES, (hw_engine_desc){.draw = want_by_states, .limits.content_bytes = 1000});
    hw_engine_run_frames(engine, 3);
    ck_assert(seen[BY_READY] == HW_CONTENT_READY && seen[BY_DEFERRED] == HW_CONTENT_DEFERRED);
    rig_destroy(engine);
}
END_TEST

static int64_t all_slots;

/* The second thing takes every slot, the first's too. A placeholder then takes one of those. */
static void swap_things(hw_frame *frame, void *placeholder) {
    const hw_key first = HW_KEY(1, 10);
    const hw_mesh_desc triangle = rig_triangle();
    if (hw_frame_time(frame)->frame == 0) {
        hw_want(frame, things, first, 0);
        return;
    }
    seen[0] = hw_want(frame, things, HW_KEY(2, all_slots), 0).state;
    if (hw_peek(frame, things, first).state != HW_CONTENT_READY && !((hw_mesh *)placeholder)->id) {
        *(hw_mesh *)placeholder = hw_mesh_create(engine, &triangle);
    }
}

START_TEST(a_load_is_deferred_when_the_host_takes_a_slot_that_it_waits_for) {
    hw_mesh placeholder = {0};
    create(_i, (hw_engine_desc){
                   .draw = swap_things, .user = &placeholder, .limits.max_meshes = MESH_SLOTS});
    all_slots = MESH_SLOTS - hw_engine_stats(engine).meshes;
    hw_engine_run_frames(engine, 4);
    ck_assert(placeholder.id != 0 && seen[0] == HW_CONTENT_DEFERRED);
    forget_messages();
    rig_destroy(engine);
}
END_TEST

SUITE(TEST_EACH(what_stays_resident_does_not_depend_on_how_long_a_load_takes, 2 * BOTH_MODES),
      TEST_EACH(a_load_is_deferred_when_the_host_takes_a_slot_that_it_waits_for, BOTH_MODES))

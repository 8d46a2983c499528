/* The priority that loads really run at. The other programs, and the loaders' clock, are replaced.
 */
#include "loader/priority.h"
#include "tests/support/rig.h"

#include <sys/resource.h>

enum { LOWEST = 19 };

static _Atomic bool machine_is_busy;
static _Atomic hw_ns loaders_now_ns;
static _Atomic int unloaded_at;
static hw_content_type things;
static int64_t wanted;
static hw_content seen;

bool __wrap_hw__cores_are_contended(uint32_t cores);
bool __wrap_hw__cores_are_contended(uint32_t cores) {
    (void)cores;
    return machine_is_busy;
}

bool __real_hw__priority_is_lowest(hw__priority *priority, bool lowest, bool hurried, hw_ns now_ns);
bool __wrap_hw__priority_is_lowest(hw__priority *priority, bool lowest, bool hurried, hw_ns now_ns);
bool __wrap_hw__priority_is_lowest(hw__priority *priority, bool lowest, bool hurried,
                                   hw_ns now_ns) {
    (void)now_ns;
    return __real_hw__priority_is_lowest(priority, lowest, hurried, loaders_now_ns);
}

static int own_priority(void) {
    return getpriority(PRIO_PROCESS, 0);
}

static hw_result note_priority(hw_load *load, const hw_load_request *request, void *user) {
    (void)load, (void)user;
    *(int *)request->data = own_priority();
    return HW_OK;
}

static void note_unloading(void *data, void *user) {
    (void)data, (void)user;
    unloaded_at = own_priority();
}

static void draw(hw_frame *frame, void *user) {
    (void)user;
    seen = hw_want(frame, things, HW_KEY(wanted), 0);
}

static hw_engine *create(int mode, hw_engine_desc desc) {
    desc.draw = draw;
    hw_engine *engine = rig_create(mode, desc);
    things = hw_content_type_add(engine, &(hw_content_type_desc){.data_size = sizeof(int),
                                                                 .load = note_priority,
                                                                 .unload = note_unloading});
    return engine;
}

static int priority_of_a_new_load(hw_engine *engine) {
    wanted++;
    seen = (hw_content){0};
    RIG_RUN_UNTIL(engine, seen.state == HW_CONTENT_READY);
    return *(int *)seen.data;
}

/* A loader chooses before it looks for a job, so the first after a change may be by the old rule.
 */
static int priority_from_now_on(hw_engine *engine) {
    priority_of_a_new_load(engine);
    return priority_of_a_new_load(engine);
}

START_TEST(loads_run_at_the_lowest_priority_except_in_a_hold_and_on_closing) {
    hw_engine *engine = create(_i, (hw_engine_desc){0});
    ck_assert_int_eq(priority_of_a_new_load(engine), own_priority());
    ck_assert_int_eq(priority_from_now_on(engine), LOWEST);
    do { /* as above, a loader may be past choosing when a hold begins */
        hw_time_hold(engine);
    } while (priority_of_a_new_load(engine) != own_priority());
    ck_assert_int_eq(priority_from_now_on(engine), LOWEST);
    rig_destroy(engine);
    ck_assert_int_eq(unloaded_at, own_priority());
}
END_TEST

START_TEST(loads_run_at_normal_priority_for_as_long_as_the_machine_is_busy) {
    hw_engine *engine = create(_i, (hw_engine_desc){.time.skip_start_hold = true});
    machine_is_busy = true;
    for (int i = 0; i < 3; i++) {
        ck_assert_int_eq(priority_of_a_new_load(engine), own_priority());
        loaders_now_ns += HW_SECONDS(2);
    }
    machine_is_busy = false;
    loaders_now_ns += HW_SECONDS(2);
    priority_of_a_new_load(engine);
    loaders_now_ns += HW_SECONDS(2);
    ck_assert_int_eq(priority_from_now_on(engine), LOWEST);
    machine_is_busy = true;
    loaders_now_ns += HW_SECONDS(2);
    ck_assert_int_eq(priority_from_now_on(engine), own_priority());
    rig_destroy(engine);
}
END_TEST

START_TEST(a_priority_that_the_host_chose_never_changes) {
    const hw_loader_priority chosen = _i ? HW_LOADER_PRIORITY_LOWEST : HW_LOADER_PRIORITY_NORMAL;
    hw_engine *engine = create(RIG_THREADED, (hw_engine_desc){.loader_priority = chosen});
    for (int i = 0; i < 4; i++) {
        machine_is_busy = i % 2;
        loaders_now_ns += HW_SECONDS(2);
        ck_assert_int_eq(priority_of_a_new_load(engine), _i ? LOWEST : own_priority());
    }
    rig_destroy(engine);
}
END_TEST

START_TEST(there_can_be_a_loader_for_each_core) {
    hw_engine *engine = create(RIG_INLINE, (hw_engine_desc){.loaders = HW_LOADERS_PER_CORE});
    const hw_engine_info *info = hw_engine_get_info(engine);
    ck_assert_uint_eq(info->loaders, info->cores < 64 ? info->cores : 64);
    rig_destroy(engine);
}
END_TEST

SUITE(TEST_EACH(loads_run_at_the_lowest_priority_except_in_a_hold_and_on_closing, BOTH_MODES),
      TEST_EACH(loads_run_at_normal_priority_for_as_long_as_the_machine_is_busy, BOTH_MODES),
      TEST_EACH(a_priority_that_the_host_chose_never_changes, 2),
      TEST(there_can_be_a_loader_for_each_core))

/* Telling another program's work from our own, on a modelled scheduler. */
#include "threads/contention.h"
#include "tests/support/suite.h"
#include "threads/os.h"

#include <string.h>

static const struct machine {
    const char *offers; /* in a circle: '.' returns at once, and '#' a millisecond later */
    int own_percent;    /* of one core */
    uint32_t cores;
    bool contended;
    hw_ns answered_by_ns;
} machines[] = {
    {".", 0, 2, false, HW_MS(1)},
    {"############..........", 70, 1, false, HW_MS(13)}, /* a frame, and then its idle time */
    {"#", 200, 2, false, HW_MS(21)},                     /* a software renderer */
    {"#", 100, 2, true, HW_MS(21)},
    {"##.#....#", 0, 2, true, HW_MS(21)},
};

static const struct machine *machine;
static hw_ns now_ns;
static size_t offers;

hw_ns __wrap_hw__os_now(void);
hw_ns __wrap_hw__os_now(void) {
    return now_ns;
}

void __wrap_hw__os_yield(void);
void __wrap_hw__os_yield(void) {
    now_ns += machine->offers[offers++ % strlen(machine->offers)] == '#' ? HW_MS(1) : HW_US(25);
}

hw_ns __wrap_hw__os_process_cpu_time(void);
hw_ns __wrap_hw__os_process_cpu_time(void) {
    return now_ns * machine->own_percent / 100;
}

START_TEST(cores_are_contended_only_when_other_programs_fill_them) {
    machine = &machines[_i];
    now_ns = 0;
    offers = 0;
    ck_assert_int_eq(hw__cores_are_contended(machine->cores), machine->contended);
    ck_assert_int_le(now_ns, machine->answered_by_ns);
}
END_TEST

SUITE(TEST_EACH(cores_are_contended_only_when_other_programs_fill_them, COUNT_OF(machines)))

/* Signals. Real waits are what is tested, so these check only that nothing is early. */
#include "tests/support/rig.h"

#include "engine/engine.h"
#include "threads/os.h"

#include <sched.h>
#include <signal.h>
#include <sys/time.h>

static int updates;
static _Atomic int signals;

static void count_signal(int number) {
    (void)number;
    atomic_fetch_add_explicit(&signals, 1, memory_order_relaxed);
}

/* Without SA_RESTART, so that every wait in the kernel ends with EINTR. */
static void set_alarms(long period_us) {
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_signal}, NULL);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, period_us}, {0, period_us}}, NULL);
}

START_TEST(a_signal_cuts_no_wait_short) {
    hw__semaphore empty = {0};
    set_alarms(200);
    while (signals < 50) {
        hw_ns deadline_ns = hw__os_now() + HW_MS(2);
        ck_assert(!hw__semaphore_wait(&empty, HW_MS(2)));
        ck_assert_int_ge(hw__os_now(), deadline_ns);
        deadline_ns = hw__os_now() + HW_MS(2);
        hw__os_sleep_until(deadline_ns);
        ck_assert_int_ge(hw__os_now(), deadline_ns);
    }
    set_alarms(0);
}
END_TEST

static void count_only(hw_frame *frame, void *user) {
    (void)frame, (void)user;
    updates++;
}

START_TEST(a_signal_does_not_start_the_updater) {
    hw_engine *engine = rig_create(RIG_THREADED, (hw_engine_desc){.update = count_only});
    set_alarms(0);
    for (int frame = 1; frame <= 50; frame++) {
        rig_frame(engine);
        for (const int before = signals; signals < before + 2; sched_yield()) {
            pthread_kill(engine->updater_thread.handle, SIGALRM);
        }
        ck_assert_int_eq(updates, frame);
    }
    rig_destroy(engine);
}
END_TEST

SUITE(TEST(a_signal_cuts_no_wait_short), TEST(a_signal_does_not_start_the_updater))

/* Many short lives of an engine under the random host, with delays at the synchronisation points.
 * For a long run, set HEADWAY_STRESS_FRAMES (the total), HEADWAY_STRESS_SEED and
 * CK_TIMEOUT_MULTIPLIER, or CK_FORK=no. */
#include "tests/engine/stress_host.h"
#include "tests/support/random.h"
#include "tests/support/suite.h"

#include <stdlib.h>

enum { CONFIGURATIONS = 4, DEFAULT_FRAMES = 8000 };

static uint64_t setting(const char *name, uint64_t fallback) {
    const char *text = getenv(name);
    return text ? strtoull(text, NULL, 10) : fallback;
}

START_TEST(random_use_never_hangs_races_or_leaks) {
    const uint64_t frames = setting("HEADWAY_STRESS_FRAMES", DEFAULT_FRAMES) / CONFIGURATIONS;
    uint64_t random = setting("HEADWAY_STRESS_SEED", 1) * CONFIGURATIONS + (uint64_t)_i;
    stress_result total = {0};
    unsigned long long lives = 0;
    for (; total.frames < frames; lives++) {
        test_heap heap = {0};
        stress_plan plan = {.threading = _i % 2 ? HW_THREADING_INLINE : HW_THREADING_THREADED,
                            .loaders = _i / 2 ? 4 : 1,
                            .workers = (uint32_t)(lives % 5),
                            .outsider = lives % 3 == 1,
                            .files = lives % 8 == 2,
                            .overlay = lives % 4 == 2,
                            .heap = &heap};
        plan.seed = random_below(&random, UINT32_MAX);
        plan.frames = random_below(&random, lives % 2 ? 4 : 600);
        const stress_result life = stress_one_life(&plan);
        ck_assert_int_eq(life.created, HW_OK);
        total.frames += life.frames;
        total.loads += life.loads;
        total.events += life.events;
        total.tasks += life.tasks;
    }
    ck_assert(total.loads > 0 && total.events > 0 && total.tasks > 0);
    printf("%llu engines, %llu frames, %llu loads, %llu events, %llu tasks\n", lives,
           (unsigned long long)total.frames, (unsigned long long)total.loads,
           (unsigned long long)total.events, (unsigned long long)total.tasks);
    fflush(stdout);
}
END_TEST

SUITE(TEST_EACH(random_use_never_hangs_races_or_leaks, CONFIGURATIONS))

/* The example `million`, by its figures. Its overlay covers the stage's small picture. */
#include "tests/examples/stage.h"

enum { INSTANCE_BYTES = 80 };

static void check_figures(void) {
    hw_engine_run_frames(studio.engine, 2);
    const hw_stats stats = hw_engine_stats(studio.engine);
    ck_assert_uint_gt(stats.content.resident_bytes, 1000000 * (uint64_t)INSTANCE_BYTES);
    ck_assert(stats.content.deferred == 0 && stats.skipped_primitives == 0);
    /* Only the crowd is sent in each frame, and the far cells are drawn in their simple form. */
    ck_assert_double_eq_tol((double)stage_last_frame.instance_bytes / INSTANCE_BYTES, 20000, 2000);
    ck_assert(stage_last_frame.primitives > 40000 && stage_last_frame.primitives < 100000);
}

START_TEST(a_million_blocks_stay_on_the_gpu_while_the_crowd_is_queued) {
    ck_assert_int_eq(stage_play((const char *[]){"million", NULL}, check_figures), 0);
}

SUITE(TEST(a_million_blocks_stay_on_the_gpu_while_the_crowd_is_queued))

/* The instruments in a running engine, on a replaced clock. */
#include <headway/headway.h>

#include "tests/support/suite.h"

enum { LEFT = 20, TOP = 10, WIDTH = 360, FRAMES = 40 };

static _Atomic hw_ns time_ns;

static hw_ns read_time(void *user) {
    (void)user;
    return time_ns;
}

static void skip_to(hw_ns deadline_ns, void *user) {
    (void)user;
    time_ns = deadline_ns;
}

static void draw(hw_frame *frame, void *stalls) {
    if (*(const bool *)stalls && hw_frame_time(frame)->frame == FRAMES / 2) {
        time_ns += HW_MS(50);
    }
    hw_pass_begin(frame, &(hw_pass_desc){.clear_color = {1, 1, 1, 1}});
    hw_draw_stats(frame, LEFT, TOP);
}

typedef struct picture {
    int32_t left, right, top; /* of what is not white */
    int green, red;           /* pixels */
} picture;

static void survey(const hw_image *image, void *user) {
    picture *seen = user;
    for (int32_t i = 0; i < image->width * image->height; i++) {
        const uint8_t *pixel = &image->rgba[4 * i];
        const int32_t x = i % image->width;
        if (pixel[2] < 255) {
            seen->top = seen->right ? seen->top : i / image->width;
            seen->left = seen->right && seen->left < x ? seen->left : x;
            seen->right = seen->right > x ? seen->right : x + 1;
        }
        seen->green += pixel[0] < 100 && pixel[1] > 190;
        seen->red += pixel[0] > 230 && pixel[1] < 110;
    }
}

START_TEST(the_overlay_keeps_to_its_place_and_shows_a_late_frame_in_red) {
    bool stalls = _i;
    hw_engine *engine =
        hw_engine_create(&(hw_engine_desc){.draw = draw,
                                           .user = &stalls,
                                           .backend = HW_BACKEND_HEADLESS,
                                           .window = {.width = 400, .height = 330},
                                           .threading = HW_THREADING_INLINE,
                                           .time.clock = {.now = read_time, .sleep_until = skip_to},
                                           .pacing.mode = HW_PACING_FIXED},
                         NULL);
    ck_assert_ptr_nonnull(engine);
    picture seen = {0};
    hw_engine_run_frames(engine, FRAMES);
    hw_read_back(engine, &(hw_read_back_desc){.done = survey, .user = &seen});
    hw_engine_run_frames(engine, 1);
    const hw_stats stats = hw_engine_stats(engine);
    hw_engine_destroy(engine);
    ck_assert_uint_eq(stats.frames, FRAMES + 1);
    ck_assert_uint_eq(stats.skipped_primitives, 0);
    ck_assert_int_eq(seen.left, LEFT);
    ck_assert_int_eq(seen.right, LEFT + WIDTH);
    ck_assert_int_eq(seen.top, TOP);
    ck_assert_int_gt(seen.green, FRAMES * 30);
    ck_assert_int_eq(seen.red > 0, stalls);
}
END_TEST

SUITE(TEST_EACH(the_overlay_keeps_to_its_place_and_shows_a_late_frame_in_red, 2))

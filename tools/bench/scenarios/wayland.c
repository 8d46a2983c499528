/* How old the input is when a real compositor takes its frame. */
#include "tools/bench/loops.h"
#include "tools/bench/result.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stdlib.h>
#include <string.h>

#define UPDATE_NS HW_MS(2)

enum { FRAMES = 160, WARM_UP = 60, COLOR_BUFFER_BIT = 0x4000 };

static void update(hw_frame *frame, void *record) {
    record_work(record, LANE_UPDATE, UPDATE_NS);
    hw_pass_begin(frame, &(hw_pass_desc){0});
}

typedef struct watch {
    recording *record;
    uint32_t missed;
} watch;

static void note_present(const hw_frame_stats *stats, void *user) {
    watch *self = user;
    record_present(self->record, stats->frame, stats->latency_ns);
    self->missed += stats->missed && stats->frame > self->record->warm_up_frames;
}

static uint32_t begin(trial *run) {
    run->record->start_ns = now_ns();
    run->record->warm_up_frames = run->settings->brief ? 0 : WARM_UP;
    return run->settings->brief ? 4 : FRAMES;
}

static void with_headway(trial *run, bool low_latency) {
    watch seen = {.record = run->record};
    hw_engine *engine = create_engine(&(hw_engine_desc){
        .update = update,
        .user = run->record,
        .window = {.width = PICTURE_WIDTH, .height = PICTURE_HEIGHT},
        .time.skip_start_hold = true,
        .pacing.low_latency = low_latency,
        .profile = {.on_frame = note_present, .user = &seen},
    });
    const uint32_t frames = begin(run);
    hw_engine_run_frames(engine, frames);
    hw_engine_destroy(engine);
    run->cost = median_latency_ms(run->record);
    run->figures[MISSED_PCT] = 100.0 * seen.missed / (frames - first_measured_frame(run->record));
}

static void ours(trial *run) {
    with_headway(run, true);
}

static void by_default(trial *run) {
    with_headway(run, false);
}

/* A swap on Wayland returns once the compositor has taken the frame before. */
static void one_thread(trial *run) {
    GLFWwindow *window =
        glfwInit() ? glfwCreateWindow(PICTURE_WIDTH, PICTURE_HEIGHT, "", NULL, NULL) : NULL;
    if (!window) {
        die("wayland: cannot open a window");
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    void (*const clear)(unsigned) = (void (*)(unsigned))glfwGetProcAddress("glClear");
    const uint32_t frames = begin(run);
    hw_ns earlier_input_ns = 0;
    for (uint32_t index = 0; index <= frames; index++) {
        const hw_ns input_ns = now_ns();
        glfwPollEvents();
        record_work(run->record, LANE_UPDATE, UPDATE_NS);
        clear(COLOR_BUFFER_BIT);
        glfwSwapBuffers(window);
        if (index > 0) {
            record_present(run->record, index - 1, now_ns() - earlier_input_ns);
        }
        earlier_input_ns = input_ns;
    }
    glfwTerminate();
    run->cost = median_latency_ms(run->record);
}

static const char *obstacle(void) {
    return getenv("WAYLAND_DISPLAY") && strstr(glfwGetVersionString(), "Wayland")
               ? NULL
               : "it needs Wayland; try tools/wayland.sh headway-bench wayland";
}

const scenario wayland_scenario = {
    .name = "wayland",
    .work = "2 ms of update and a cleared 320x240 window, under a real Wayland compositor.",
    .measure = "input to compositor",
    .unit = "ms",
    .rounds = 3,
    .entrants = {{"ours", "Headway, low latency", .run = ours},
                 {"baseline", "Headway by default", .run = by_default},
                 {"one_thread", "one-thread GLFW loop", one_thread, .side = SIDE_RIVAL}},
    .target_ratio = 1 / 0.6,
    .obstacle = obstacle,
};

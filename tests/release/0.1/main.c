/* The engine, its time, input and instruments, as 0.1 has them. Frozen. */
#include "program.h"

#include <stdatomic.h>
#include <stdlib.h>

void expect(bool holds, const char *what, const char *file, int line) {
    if (!holds) {
        fprintf(stderr, "%s:%d: no longer as in 0.1: %s\n", file, line, what);
        exit(EXIT_FAILURE);
    }
}

hw_engine *create(hw_engine_desc desc) {
    desc.time.deterministic = true;
    hw_error error = {0};
    hw_engine *engine = hw_engine_create(&desc, &error);
    expect(engine != NULL, error.message, __FILE__, __LINE__);
    return engine;
}

typedef struct host {
    atomic_long blocks, allocations, errors;
    uint64_t quit_frame;
    int steps, taps, titles, presents;
    hw_time time;
    hw_input input;
} host;

static void *allocate(size_t size, void *user) {
    host *self = user;
    self->blocks++;
    self->allocations++;
    return malloc(size);
}

static void release(void *block, void *user) {
    ((host *)user)->blocks--;
    free(block);
}

static void count_errors(hw_log_level level, const char *message, void *user) {
    ((host *)user)->errors += level == HW_LOG_ERROR && *message;
}

static void count_titles(const hw_window_request *request, void *user) {
    ((host *)user)->titles += request->type == HW_WINDOW_SET_TITLE && !strcmp(request->text, "0.1");
}

static void count_presents(const hw_frame_stats *stats, void *user) {
    ((host *)user)->presents += !stats->held;
}

static void step(hw_frame *frame, void *user) {
    (void)frame;
    ((host *)user)->steps++;
}

static void update(hw_frame *frame, void *user) {
    host *self = user;
    self->time = *hw_frame_time(frame);
    self->input = *hw_frame_input(frame);
    self->taps += self->input.pressed[HW_KEY_W];
    if (self->time.frame == 0) {
        const hw_window_request title = {.type = HW_WINDOW_SET_TITLE, .text = "0.1"};
        EXPECT_OK(hw_window_send(hw_frame_engine(frame), &title));
    }
    if (self->time.frame == self->quit_frame) {
        hw_frame_quit(frame);
    }
    hw_draw_stats(frame, 0, 0);
}

static void check_time_and_input(hw_engine *engine, host *self) {
    const hw_input_event press = {.type = HW_INPUT_BUTTON, .button = HW_KEY_W, .on = true};
    EXPECT_OK(hw_input_push(engine, &press));
    EXPECT_OK(hw_engine_run(engine));
    EXPECT(self->time.frame == 4 && self->presents == 5 && self->titles == 1);
    EXPECT(self->taps == 1 && self->input.down[HW_KEY_W]);
    EXPECT(self->input.width == 1280 && self->input.height == 720);
    EXPECT(self->time.step_ns == HW_HZ(60) && HW_HZ(60) == 16666667);
    EXPECT(self->time.real_ns == 5 * HW_HZ(60) && self->time.sim_ns == self->time.real_ns);
    EXPECT(self->steps == 5 && self->time.steps == 5);

    EXPECT_OK(hw_time_set_scale(engine, 3));
    EXPECT_OK(hw_time_set_pacing(engine, (hw_pacing){.mode = HW_PACING_UNLIMITED}));
    EXPECT_OK(hw_engine_run_frames(engine, 2));
    EXPECT(self->time.sim_delta_ns == 3 * self->time.real_delta_ns && self->steps == 11);

    EXPECT_OK(hw_time_set_paused(engine, true));
    hw_engine_wake(engine);
    EXPECT(hw_engine_step(engine));
    EXPECT_OK(hw_engine_sync(engine));
    EXPECT(self->time.paused && self->time.sim_delta_ns == 0 && self->steps == 11);
    hw_engine_quit(engine);
    EXPECT_OK(hw_engine_run(engine));
}

static void check_engine(hw_threading threading) {
    host self = {.quit_frame = 4};
    FILE *csv = tmpfile();
    hw_engine *engine = create((hw_engine_desc){
        .step = step,
        .update = update,
        .user = &self,
        .backend = HW_BACKEND_NULL,
        .host = {.on_request = count_titles, .user = &self},
        .threading = threading,
        .profile = {.on_frame = count_presents, .user = &self, .csv = csv},
        .allocator = {allocate, release, &self},
        .logger = {count_errors, &self},
    });
    const hw_engine_info *info = hw_engine_get_info(engine);
    EXPECT(info->threading == threading && info->loaders == 1 && !strcmp(info->renderer, "null"));
    EXPECT(hw_window_gl_function(engine, "glClear") == NULL);
    check_time_and_input(engine, &self);

    EXPECT(self.errors == 0 && hw_engine_last_error(engine).code == HW_OK);
    EXPECT(hw_time_set_scale(engine, -1) == HW_ERROR_ARGUMENT);
    EXPECT(self.errors == 1 && hw_engine_last_error(engine).code == HW_ERROR_ARGUMENT);
    EXPECT_OK(hw_engine_close(engine));
    EXPECT(hw_engine_stats(engine).frames >= 8);
    hw_engine_destroy(engine);
    EXPECT(self.allocations > 0 && self.blocks == 0);
    EXPECT(csv && ftell(csv) > 0 && fclose(csv) == 0);
}

int main(void) {
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", HW_VERSION_MAJOR, HW_VERSION_MINOR,
             HW_VERSION_PATCH);
    EXPECT(strcmp(hw_version(), version) == 0);
    check_fields();
    check_engine(HW_THREADING_THREADED);
    check_engine(HW_THREADING_INLINE);
    check_cameras();
    check_drawing();
    check_content();
    check_tasks();
    check_events();
    return EXIT_SUCCESS;
}

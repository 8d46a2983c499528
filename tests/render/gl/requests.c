/* What a real window asks of GLFW and the driver, whose functions the linker replaces. */
#include <headway/headway.h>

#include "tests/support/rig.h"

#define GLFW_INCLUDE_NONE
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <pthread.h>
#include <string.h>

void __wrap_glfwSwapInterval(int interval);
void __wrap_glfwSwapBuffers(GLFWwindow *window);
GLFWglproc __real_glfwGetProcAddress(const char *name);
GLFWglproc __wrap_glfwGetProcAddress(const char *name);
void __wrap_glfwWaitEventsTimeout(double timeout_s);
void __wrap_glfwPostEmptyEvent(void);
void __wrap_glfwPollEvents(void);

static hw_engine *engine;

static void create(hw_engine_desc desc) {
    desc.window.width = desc.window.height = 16;
    desc.logger = test_logger();
    desc.profile.watchdog_ns = HW_FOREVER;
    engine = hw_engine_create(&desc, NULL);
    expect_no_message();
}

/* ---- A GPU that finishes a frame only when it is waited for ---- */

enum { NEVER_SET = -1 };

static struct {
    int interval, interval_at_swap;
    int swaps, finished, most_in_flight;
    int fences[1024], fence_count; /* each holds the number of swaps before it */
} gpu = {.interval = NEVER_SET};

void __wrap_glfwSwapInterval(int interval) {
    gpu.interval = interval;
}

void __wrap_glfwSwapBuffers(GLFWwindow *window) {
    (void)window;
    gpu.interval_at_swap = gpu.interval;
    if (++gpu.swaps - gpu.finished > gpu.most_in_flight) {
        gpu.most_in_flight = gpu.swaps - gpu.finished;
    }
}

static GLsync make_fence(GLenum condition, GLbitfield flags) {
    (void)condition, (void)flags;
    ck_assert_int_lt(gpu.fence_count, COUNT_OF(gpu.fences));
    gpu.fences[gpu.fence_count] = gpu.swaps;
    return (GLsync)&gpu.fences[gpu.fence_count++];
}

static GLenum wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 timeout_ns) {
    (void)flags;
    const int swaps = *(const int *)fence;
    if (swaps <= gpu.finished) {
        return GL_ALREADY_SIGNALED;
    }
    if (timeout_ns == 0) {
        return GL_TIMEOUT_EXPIRED;
    }
    gpu.finished = swaps;
    return GL_CONDITION_SATISFIED;
}

static void delete_fence(GLsync fence) {
    (void)fence;
}

GLFWglproc __wrap_glfwGetProcAddress(const char *name) {
    return strcmp(name, "glFenceSync") == 0        ? (GLFWglproc)make_fence
           : strcmp(name, "glClientWaitSync") == 0 ? (GLFWglproc)wait_for_fence
           : strcmp(name, "glDeleteSync") == 0     ? (GLFWglproc)delete_fence
                                                   : __real_glfwGetProcAddress(name);
}

START_TEST(the_gpu_gets_as_many_frames_at_once_as_the_limit_allows) {
    static const struct {
        uint32_t limit;
        bool low_latency;
        int in_flight;
    } cases[] = {{0, false, 2}, {1, false, 1}, {3, false, 3}, {8, false, 8}, {3, true, 1}};
    create((hw_engine_desc){.threading = HW_THREADING_INLINE,
                            .time.clock = rig_clock(),
                            .pacing = {HW_PACING_FIXED, .low_latency = cases[_i].low_latency},
                            .limits.max_gpu_frames = cases[_i].limit});
    hw_engine_run_frames(engine, 20);
    gpu.most_in_flight = 0;
    hw_engine_run_frames(engine, 20);
    ck_assert_int_eq(gpu.most_in_flight, cases[_i].in_flight);
    hw_engine_destroy(engine);
}
END_TEST

static int interval_under(hw_pacing_mode mode) {
    hw_time_set_pacing(engine, (hw_pacing){.mode = mode});
    rig_frame(engine);
    return gpu.interval_at_swap;
}

START_TEST(the_swap_interval_follows_the_pacing_and_outlives_going_fullscreen) {
    create((hw_engine_desc){.time.clock = rig_clock()});
    ck_assert_int_eq(interval_under(HW_PACING_VSYNC), 1);
    ck_assert_int_eq(interval_under(HW_PACING_UNLIMITED), 0);
    ck_assert_int_eq(interval_under(HW_PACING_ON_DEMAND), 1);
    ck_assert_int_eq(interval_under(HW_PACING_FIXED), 0);

    gpu.interval = NEVER_SET; /* as some drivers forget it */
    hw_window_send(engine, &(hw_window_request){HW_WINDOW_SET_FULLSCREEN, .on = true});
    ck_assert_int_eq(interval_under(HW_PACING_FIXED), 0);
    hw_engine_destroy(engine);
}
END_TEST

/* ---- A sleep that only an empty event ends ---- */

static void (*while_asleep)(void);
static gate empty_event, may_load;
static hw_event_type event_type;
static hw_content_type content_type;

void __wrap_glfwPostEmptyEvent(void) {
    gate_open(&empty_event);
}

void __wrap_glfwWaitEventsTimeout(double timeout_s) {
    (void)timeout_s;
    while (gate_try(&empty_event)) {
    }
    if (while_asleep) {
        while_asleep();
        while_asleep = NULL;
    }
}

static void *wake(void *argument) {
    hw_engine_wake(engine);
    return argument;
}

static void *fire(void *argument) {
    hw_event_fire(engine, &(hw_event){.type = event_type});
    return argument;
}

static void expect_waking_by(void *(*cause)(void *argument)) {
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, cause, NULL), 0);
    pthread_join(thread, NULL);
    ck_assert_msg(gate_try(&empty_event), "the window was left asleep");
}

static void ask_for_a_frame(void) {
    expect_waking_by(wake);
}

static void fire_an_event(void) {
    expect_waking_by(fire);
}

static void finish_a_load(void) {
    gate_open(&may_load);
    gate_wait(&empty_event);
}

static hw_result load_when_allowed(hw_load *load, const hw_load_request *request, void *user) {
    (void)load, (void)request, (void)user;
    gate_wait(&may_load);
    return HW_OK;
}

static void want_one(hw_frame *frame, void *user) {
    (void)user;
    hw_want(frame, content_type, HW_KEY(0), 0);
}

static HW_TASK_PLAIN(do_nothing) {
    HW_BEGIN;
    HW_END;
}

START_TEST(another_thread_wakes_a_sleeping_window_every_time) {
    void (*const causes[])(void) = {ask_for_a_frame, fire_an_event, ask_for_a_frame, finish_a_load};
    create((hw_engine_desc){
        .update = want_one, .time.skip_start_hold = true, .pacing.mode = HW_PACING_ON_DEMAND});
    event_type = hw_event_type_add(engine, &(hw_event_type_desc){.handler.task = do_nothing});
    content_type = hw_content_type_add(engine, &(hw_content_type_desc){.load = load_when_allowed});
    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        for (while_asleep = causes[i]; while_asleep;) {
            ck_assert(hw_engine_step(engine));
        }
    }
    hw_engine_destroy(engine);
}
END_TEST

/* ---- A drag, which on Windows keeps the thread inside one poll ---- */

static hw_ns drag_ns, longest_delta_ns;

void __wrap_glfwPollEvents(void) {
    rig_pass_time(drag_ns);
    drag_ns = 0;
}

static void note_delta(hw_frame *frame, void *user) {
    (void)user;
    const hw_ns delta_ns = hw_frame_time(frame)->real_delta_ns;
    longest_delta_ns = delta_ns > longest_delta_ns ? delta_ns : longest_delta_ns;
}

START_TEST(time_does_not_leap_after_a_drag) {
    create((hw_engine_desc){.update = note_delta,
                            .threading = _i ? HW_THREADING_THREADED : HW_THREADING_INLINE,
                            .time.clock = rig_clock(),
                            .pacing = {HW_PACING_FIXED, .rate_hz = 50}});
    hw_engine_run_frames(engine, 5);
    hw_engine_step(engine);
    drag_ns = HW_SECONDS(3);
    hw_engine_run_frames(engine, 5);
    ck_assert(longest_delta_ns >= HW_MS(20) && longest_delta_ns <= HW_MS(40));
    ck_assert_int_ge(hw_engine_stats(engine).dropped_ns, HW_SECONDS(3));
    hw_engine_destroy(engine);
}
END_TEST

SUITE(TEST_EACH(time_does_not_leap_after_a_drag, 2),
      TEST_EACH(the_gpu_gets_as_many_frames_at_once_as_the_limit_allows, 5),
      TEST(the_swap_interval_follows_the_pacing_and_outlives_going_fullscreen),
      TEST(another_thread_wakes_a_sleeping_window_every_time))

/* The real GL back end over a modelled driver, GPU and display, on the rig's clock. The model knows
 * when each frame truly reaches the screen, which the engine does not. */
#include <headway/headway.h>

#include "tests/support/rig.h"

#define GLFW_INCLUDE_NONE
#include <GL/glcorearb.h>
#include <GLFW/glfw3.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void __wrap_glfwSwapBuffers(GLFWwindow *window);
const GLFWvidmode *__wrap_glfwGetVideoMode(GLFWmonitor *monitor);
GLFWglproc __real_glfwGetProcAddress(const char *name);
GLFWglproc __wrap_glfwGetProcAddress(const char *name);

enum { DRIVERS = 3, REPORTED_HZ = 60, UPLOAD_BYTES_PER_NS = 2, RING = 1024 };

static struct {
    hw_driver driver;
    double hz;
    hw_ns gpu_ns;

    hw_ns gpu_done_ns;    /* of all that has been drawn */
    hw_ns shown_ns;       /* of the last frame swapped */
    hw_ns buffer_free_ns; /* before which a clear waits */
    hw_ns fences[RING], stamps[RING];
    uint32_t fence_count;
    GLuint last_stamp;
} model;

static void wait_until(hw_ns time_ns) {
    rig_pass_time(time_ns > rig.now_ns ? time_ns - rig.now_ns : 0);
}

static hw_ns gpu_idle_ns(void) {
    return model.gpu_done_ns > rig.now_ns ? model.gpu_done_ns : rig.now_ns;
}

void __wrap_glfwSwapBuffers(GLFWwindow *window) {
    (void)window;
    const hw_ns before_ns = model.shown_ns;
    const double ready_ns = fmax((double)gpu_idle_ns(), (double)before_ns);
    model.shown_ns = (hw_ns)ceil((floor(ready_ns * model.hz / 1e9 + 1e-6) + 1) * 1e9 / model.hz);
    switch (model.driver) {
    case HW_DRIVER_WAITS_FOR_REFRESH:
        wait_until(model.shown_ns);
        break;
    case HW_DRIVER_WAITS_FOR_PREVIOUS:
        wait_until(before_ns);
        break;
    case HW_DRIVER_WAITS_AT_NEXT_DRAW:
        model.buffer_free_ns = before_ns;
        break;
    }
}

const GLFWvidmode *__wrap_glfwGetVideoMode(GLFWmonitor *monitor) {
    static const GLFWvidmode mode = {1280, 800, .refreshRate = REPORTED_HZ};
    (void)monitor;
    return &mode;
}

static const GLubyte *get_string(GLenum name) {
    const PFNGLGETSTRINGPROC real = (PFNGLGETSTRINGPROC)__real_glfwGetProcAddress("glGetString");
    return name == GL_RENDERER ? (const GLubyte *)"a modelled GPU" : real(name);
}

static void clear(GLenum buffer, GLint index, const GLfloat *value) {
    (void)buffer, (void)index, (void)value;
    wait_until(model.buffer_free_ns);
}

static void clear_depth(GLenum buffer, GLint index, GLfloat depth, GLint stencil) {
    (void)depth, (void)stencil;
    clear(buffer, index, NULL);
}

static void upload(GLenum target, GLint level, GLint x, GLint y, GLsizei width, GLsizei height,
                   GLenum format, GLenum type, const void *pixels) {
    (void)target, (void)level, (void)x, (void)y, (void)format, (void)type, (void)pixels;
    rig_pass_time((hw_ns)width * height * 4 / UPLOAD_BYTES_PER_NS);
}

static GLsync make_fence(GLenum condition, GLbitfield flags) {
    (void)condition, (void)flags;
    hw_ns *fence = &model.fences[model.fence_count++ % RING];
    *fence = gpu_idle_ns();
    return (GLsync)fence;
}

static GLenum wait_for_fence(GLsync fence, GLbitfield flags, GLuint64 timeout_ns) {
    (void)flags;
    const hw_ns passed_ns = *(const hw_ns *)fence;
    if (passed_ns > rig.now_ns + (hw_ns)timeout_ns) {
        return GL_TIMEOUT_EXPIRED;
    }
    wait_until(passed_ns);
    return GL_CONDITION_SATISFIED;
}

static void delete_fence(GLsync fence) {
    (void)fence;
}

static void stamp(GLuint query, GLenum target) {
    ck_assert(target == GL_TIMESTAMP && query < RING);
    model.stamps[model.last_stamp = query] = gpu_idle_ns();
}

static void ask_stamp(GLuint query, GLenum what, GLuint64 *answer) {
    const bool available = model.stamps[query] <= rig.now_ns;
    ck_assert_msg(available || what == GL_QUERY_RESULT_AVAILABLE, "a query stalled the frame");
    *answer = what == GL_QUERY_RESULT ? (GLuint64)model.stamps[query] : available;
}

GLFWglproc __wrap_glfwGetProcAddress(const char *name) {
    const struct {
        const char *name;
        GLFWglproc function;
    } modelled[] = {
        {"glGetString", (GLFWglproc)get_string},
        {"glClearBufferfv", (GLFWglproc)clear},
        {"glClearBufferfi", (GLFWglproc)clear_depth},
        {"glTexSubImage2D", (GLFWglproc)upload},
        {"glFenceSync", (GLFWglproc)make_fence},
        {"glClientWaitSync", (GLFWglproc)wait_for_fence},
        {"glDeleteSync", (GLFWglproc)delete_fence},
        {"glQueryCounter", (GLFWglproc)stamp},
        {"glGetQueryObjectui64v", (GLFWglproc)ask_stamp},
    };
    for (size_t i = 0; i < COUNT_OF(modelled); i++) {
        if (strcmp(name, modelled[i].name) == 0) {
            return modelled[i].function;
        }
    }
    return __real_glfwGetProcAddress(name);
}

/* ---- The program: an empty update, and 2 ms of drawing ---- */

typedef struct figures {
    double fps, latency_ms;
    double worst_prediction_ms; /* how far a frame was shown from the moment it was animated for */
    int missed, reported_missed, uploading_frames;
} figures;

static hw_engine *engine;
static hw_content_type tiles;
static hw_frame_stats last;
static hw_ns last_shown_ns;
static figures seen;

static void work(const hw_view *view, const void *data, void *user) {
    (void)view, (void)data, (void)user;
    rig_pass_time(HW_MS(2));
    model.stamps[model.last_stamp] = gpu_idle_ns(); /* the GPU sees nothing before the flush */
    model.gpu_done_ns = gpu_idle_ns() + model.gpu_ns;
}

static void draw(hw_frame *frame, void *user) {
    (void)user;
    hw_draw_hook(frame, &(hw_hook_desc){.run = work});
    if (tiles.id) {
        hw_want(frame, tiles, HW_KEY(0), 0);
    }
}

static void note_frame(const hw_frame_stats *stats, void *user) {
    (void)user;
    seen.latency_ms += (double)(model.shown_ns - stats->present_ns + stats->latency_ns) / 1e6;
    seen.worst_prediction_ms =
        fmax(seen.worst_prediction_ms, fabs((double)(model.shown_ns - stats->animation_ns)) / 1e6);
    seen.missed += (double)(model.shown_ns - last_shown_ns) > 1.5e9 / model.hz;
    seen.reported_missed += stats->missed;
    seen.uploading_frames += stats->upload_bytes > 0;
    last_shown_ns = model.shown_ns;
    last = *stats;
}

static figures run(int frames) {
    const hw_ns from_ns = model.shown_ns;
    seen = (figures){0};
    for (int i = 0; i < frames; i++) {
        hw_engine_step(engine);
    }
    seen.latency_ms /= frames;
    seen.fps = frames * 1e9 / (double)(model.shown_ns - from_ns);
    return seen;
}

#define USUAL_HZ 59.95

/* The cases share a process, and GLFW is left running, since loading the driver is their main cost.
 */
static void start(int driver, double hz, hw_ns gpu_ns, bool low_latency) {
    ck_assert(glfwInit());
    tiles = (hw_content_type){0};
    model.driver = (hw_driver)driver;
    model.hz = hz;
    model.gpu_ns = gpu_ns;
    rig_pass_time(HW_SECONDS(2) - rig.now_ns % HW_SECONDS(1));
    engine = hw_engine_create(
        &(hw_engine_desc){.draw = draw,
                          .window = {.width = 16, .height = 16},
                          .threading = low_latency ? HW_THREADING_INLINE : HW_THREADING_THREADED,
                          .time = {.skip_start_hold = true, .clock = rig_clock()},
                          .pacing.low_latency = low_latency,
                          .loader_priority = HW_LOADER_PRIORITY_NORMAL,
                          .profile = {note_frame, .watchdog_ns = HW_FOREVER},
                          .logger = test_logger()},
        NULL);
    expect_no_message();
    run(100);
}

static void teardown(void) {
    hw_engine_destroy(engine);
    expect_no_message();
}

static gate loaded;

static hw_result load_108_mb(hw_load *load, const hw_load_request *request, void *user) {
    enum { SIDE = 1000, BYTES = 4 * SIDE * SIDE };
    (void)request, (void)user;
    void *pixels = calloc(BYTES, 1);
    for (int i = 0; i < 27; i++) {
        hw_load_texture(
            load, &(hw_texture_desc){.width = SIDE, .height = SIDE, .pixels = {pixels, BYTES}});
    }
    free(pixels);
    gate_open(&loaded);
    return HW_OK;
}

START_TEST(uploads_get_their_share_of_every_frame_and_cost_none) {
    start(_i % DRIVERS, USUAL_HZ, HW_MS(1), _i / DRIVERS);
    hw_engine_sync(engine);
    tiles = hw_content_type_add(engine, &(hw_content_type_desc){.load = load_108_mb});
    run(3);
    gate_wait(&loaded);
    while (last.resident_bytes < 108000000 || last.load_queue > 0) {
        hw_engine_step(engine);
    }
    ck_assert_int_ge(seen.uploading_frames, 27);
    ck_assert_int_le(seen.uploading_frames, 40);
    ck_assert_int_eq(seen.missed, 0);
    teardown();
}
END_TEST

START_TEST(low_latency_is_truly_low) {
    start(_i, USUAL_HZ, HW_MS(1), true);
    const figures found = run(300);
    ck_assert_double_le(found.latency_ms, _i == HW_DRIVER_WAITS_FOR_REFRESH ? 6 : 23);
    ck_assert_double_lt(found.worst_prediction_ms, 0.5);
    teardown();
}
END_TEST

START_TEST(a_busy_gpu_costs_no_frame) {
    static const int gpu_ms[] = {5, 10, 14};
    start(_i % DRIVERS, USUAL_HZ, HW_MS(gpu_ms[_i / DRIVERS % 3]), _i < 3 * DRIVERS);
    const figures found = run(300);
    ck_assert_double_ge(found.fps, 59.9);
    ck_assert_int_eq(found.reported_missed, 0);
    ck_assert_double_lt(found.worst_prediction_ms, 0.5);
    teardown();
}
END_TEST

START_TEST(the_misses_that_are_reported_are_those_on_the_screen) {
    start(_i % DRIVERS, USUAL_HZ, HW_MS(1), _i / DRIVERS);
    for (int stall_ms = 3; stall_ms < 60; stall_ms += 7) {
        rig_pass_time(HW_MS(stall_ms));
        const figures found = run(100);
        ck_assert_msg(found.reported_missed == found.missed, "after %d ms: %d reported, %d true",
                      stall_ms, found.reported_missed, found.missed);
        ck_assert_int_le(found.missed, 1);
    }
    teardown();
}
END_TEST

START_TEST(the_true_beat_is_found_whatever_the_display_reports) {
    static const double rates[] = {39, 75, 120, 144};
    const bool from_the_start = _i / DRIVERS % 5 % 2, low_latency = _i < 8 * DRIVERS;
    const double hz = rates[_i / DRIVERS % 4];
    start(_i % DRIVERS, from_the_start ? hz : USUAL_HZ, HW_MS(1), low_latency);
    model.hz = hz;
    run(400);
    const figures found = run(100);
    ck_assert_double_eq_tol(found.fps, hz, 0.01);
    ck_assert_int_eq(found.reported_missed, 0);
    ck_assert_double_eq_tol((double)last.animation_error_ns, 0, 1e5);
    if (low_latency) {
        ck_assert_double_le(found.latency_ms, 4 + (_i % DRIVERS ? 1250 : 250) / hz);
    }
    teardown();
}
END_TEST

START_TEST(the_gpus_times_arrive_without_a_wait) {
    start(_i, USUAL_HZ, HW_MS(12), false);
    ck_assert(last.gpu.pass_count == 1 && last.gpu.pass_ns[0] == last.gpu.total_ns);
    ck_assert_int_eq(last.gpu.total_ns, HW_MS(12));
    ck_assert(last.gpu.frame <= last.frame && last.gpu.frame + 2 >= last.frame);
    hw_engine_sync(engine);
    ck_assert_double_eq_tol((double)hw_engine_stats(engine).gpu.p50_ns, 12e6, 0.12e6);
    teardown();
}
END_TEST

SUITE(TEST_EACH(uploads_get_their_share_of_every_frame_and_cost_none, 2 * DRIVERS),
      TEST_EACH(low_latency_is_truly_low, DRIVERS),
      TEST_EACH(a_busy_gpu_costs_no_frame, 6 * DRIVERS),
      TEST_EACH(the_misses_that_are_reported_are_those_on_the_screen, 2 * DRIVERS),
      TEST_EACH(the_true_beat_is_found_whatever_the_display_reports, 10 * DRIVERS),
      TEST_EACH(the_gpus_times_arrive_without_a_wait, DRIVERS))

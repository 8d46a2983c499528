/* Drawing in the host's context, and leaving it as it was. */
#include "tests/render/gl/host.h"
#include "threads/semaphore.h"

#include <string.h>

/* Whatever glGet answers to in the ranges that hold GL 3.3's state: no list to keep in step. */
typedef struct gl_state {
    double values[0x9000][4];
    GLint texture, sampler;
    GLint64 block[2];
    GLfloat color[4];
} gl_state;

static void get_state(gl_state *state) {
    ck_assert_uint_eq(glGetError(), GL_NO_ERROR);
    memset(state, 0, sizeof *state);
    for (GLenum name = 0; name < COUNT_OF(state->values); name++) {
        static double answer[1024];
        memset(answer, 0, sizeof state->values[name]);
        if (name != GL_TIMESTAMP && (name < 0x4000 || name >= 0x8000)) {
            glGetDoublev(name, answer);
        }
        memcpy(state->values[name], answer, sizeof state->values[name]);
    }
    glGetError(); /* most numbers name nothing */
    glActiveTexture(GL_TEXTURE0);
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &state->texture);
    glGetIntegerv(GL_SAMPLER_BINDING, &state->sampler);
    glActiveTexture((GLenum)state->values[GL_ACTIVE_TEXTURE][0]);
    glGetInteger64i_v(GL_UNIFORM_BUFFER_START, 0, &state->block[0]);
    glGetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, 0, &state->block[1]);
    glGetVertexAttribfv(3, GL_CURRENT_VERTEX_ATTRIB, state->color);
}

static void assert_state_is(const gl_state *before) {
    static gl_state now;
    get_state(&now);
    for (size_t name = 0; name < COUNT_OF(now.values); name++) {
        for (size_t i = 0; i < 4; i++) {
            if (now.values[name][i] != before->values[name][i]) {
                ck_abort_msg("state 0x%zx went from %g to %g", name, before->values[name][i],
                             now.values[name][i]);
            }
        }
    }
    ck_assert(now.texture == before->texture && now.sampler == before->sampler);
    ck_assert(now.block[0] == before->block[0] && now.block[1] == before->block[1]);
    ck_assert(now.color[0] == before->color[0]);
}

START_TEST(the_hosts_state_neither_matters_nor_changes) {
    static gl_state before;
    open_host(_i % 2 ? 4 : 0);
    reversed_depth = _i >= 2;
    set_hostile_state();
    get_state(&before);
    studio_open(HOSTED);
    assert_state_is(&before);
    make_textures();
    shoot(busy_scene);
    assert_busy_scene(BLUE);
    assert_state_is(&before);
    studio_close();
    assert_state_is(&before);
    close_host();
}
END_TEST

static hw__semaphore may_update;
static int updates, texture_passes;

static void count_pass(const hw_view *view, const void *data, void *user) {
    (void)view, (void)data, (void)user;
    texture_passes++;
}

static void update_slowly(hw_frame *frame, void *user) {
    (void)user;
    if (++updates == 2) {
        hw__semaphore_wait(&may_update, HW_FOREVER);
    }
    if (updates == 1) {
        const hw_texture_desc small = {.width = 4, .height = 4};
        hw_pass_begin(frame,
                      &(hw_pass_desc){.target = hw_texture_create(hw_frame_engine(frame), &small)});
        hw_draw_hook(frame, &(hw_hook_desc){.run = count_pass});
    }
    hw_pass_begin(frame, &(hw_pass_desc){.clear_color = {updates == 1, updates > 1, 0, 1}});
}

static uint32_t step_over_blue(hw_engine *engine) {
    GLint framebuffer;
    uint8_t rgba[4];
    glClear(GL_COLOR_BUFFER_BIT);
    ck_assert(hw_engine_step(engine));
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)framebuffer);
    glReadBuffer(GL_COLOR_ATTACHMENT0);
    glReadPixels(1, 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    return (uint32_t)(rgba[0] << 16 | rgba[1] << 8 | rgba[2]);
}

static void clear_twice(hw_frame *frame) {
    hw_pass_begin(frame, &(hw_pass_desc){0});
    hw_pass_begin(frame, &(hw_pass_desc){0});
}

static void keep_times(const hw_frame_stats *stats, void *times) {
    if (stats->gpu.pass_count > 0) {
        *(hw_gpu_times *)times = stats->gpu;
    }
}

START_TEST(passes_are_timed_inside_the_hosts_query_and_beside_its_query_buffer) {
    hw_gpu_times times = {0};
    GLuint query, buffer;
    GLint bound = 0;
    open_host(0);
    hw_engine_desc desc = HOSTED;
    desc.profile = (hw_profile_desc){keep_times, .user = &times};
    studio_open(desc);
    glGenQueries(1, &query);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_QUERY_BUFFER, buffer);
    glBeginQuery(GL_TIME_ELAPSED, query);
    for (int i = 0; i < 3; i++) {
        shoot(clear_twice);
    }
    glEndQuery(GL_TIME_ELAPSED);
    glGetIntegerv(GL_QUERY_BUFFER_BINDING, &bound);
    ck_assert_uint_eq(glGetError(), GL_NO_ERROR);
    ck_assert_int_eq(bound, (GLint)buffer);
    ck_assert(times.pass_count == 2 && times.total_ns == times.pass_ns[0] + times.pass_ns[1]);
    studio_close();
    close_host();
}
END_TEST

START_TEST(while_an_update_is_stuck_the_host_gets_the_last_picture_again) {
    open_host(0);
    hw_engine_desc desc = HOSTED;
    desc.update = update_slowly;
    desc.threading = HW_THREADING_THREADED;
    desc.time.skip_start_hold = true;
    desc.window.width = desc.window.height = STUDIO_SIZE;
    hw_engine *engine = hw_engine_create(&desc, NULL);
    for (int i = 0; i < 3; i++) {
        ck_assert_uint_eq(step_over_blue(engine), RED);
    }
    ck_assert_int_eq(texture_passes, 1);
    hw__semaphore_post(&may_update);
    hw_engine_sync(engine);
    ck_assert_uint_eq(step_over_blue(engine), GREEN);
    hw_engine_destroy(engine);
    close_host();
}
END_TEST

START_TEST(a_headless_engine_leaves_the_hosts_context_current_and_alive) {
    open_host(0);
    EGLContext context = eglGetCurrentContext();
    studio_open_headless();
    make_textures();
    shoot(busy_scene);
    assert_busy_scene(BLACK);
    ck_assert_ptr_eq(eglGetCurrentContext(), context);
    studio_close();
    ck_assert_ptr_eq(eglGetCurrentContext(), context);
    close_host();
}
END_TEST

START_TEST(hosting_without_a_current_context_is_an_error) {
    hw_error error;
    ck_assert_ptr_null(hw_engine_create(&HOSTED, &error));
    ck_assert_int_eq(error.code, HW_ERROR_SYSTEM);
    ck_assert_ptr_nonnull(strstr(error.message, "current"));
}
END_TEST

static void square_in_shared_depth(hw_frame *frame) {
    hw_pass_desc pass = {flat_camera(), .clear = HW_CLEAR_NONE};
    pass.camera.reversed_depth = true;
    hw_pass_begin(frame, &pass);
    draw_square(frame, 16, (hw_draw_desc){.position = {0, 0, 5}, .color = HW_RGB(0, 1, 0)});
    draw_square(frame, 64, (hw_draw_desc){.position = {0, 0, -5}, .color = HW_RGB(1, 0, 0)});
}

START_TEST(reversed_depth_shares_the_hosts_depth_if_that_is_in_floats) {
    open_host(0);
    attach_buffer(GL_DEPTH_ATTACHMENT, _i ? GL_DEPTH_COMPONENT32F : GL_DEPTH_COMPONENT24, 0);
    glClearBufferfv(GL_DEPTH, 0, &(GLfloat){0.5f});
    studio_open(HOSTED);
    shoot(square_in_shared_depth);
    ck_assert_uint_eq(count_pixels(GREEN), 16 * 16);
    ASSERT_PIXEL(32, 32, _i ? BLUE : RED);
    studio_close();
    close_host();
}
END_TEST

SUITE(TEST(passes_are_timed_inside_the_hosts_query_and_beside_its_query_buffer),
      TEST(while_an_update_is_stuck_the_host_gets_the_last_picture_again),
      TEST_EACH(the_hosts_state_neither_matters_nor_changes, 4),
      TEST(a_headless_engine_leaves_the_hosts_context_current_and_alive),
      TEST(hosting_without_a_current_context_is_an_error),
      TEST_EACH(reversed_depth_shares_the_hosts_depth_if_that_is_in_floats, 2))

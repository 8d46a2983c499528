/* The host's own GL calls: hooks in a pass, and the points where it sets up and tears down. */
#include "tests/render/gl/host.h"

#include <string.h>

static void paint_and_spoil(const hw_view *view, const void *data, void *user) {
    (void)user;
    GLint viewport[4];
    const PFNGLGETINTEGERVPROC get_integers =
        (PFNGLGETINTEGERVPROC)hw_window_gl_function(studio.engine, "glGetIntegerv");
    get_integers(GL_VIEWPORT, viewport);
    ck_assert_int_eq(viewport[2], view->viewport.width);
    glClearBufferfv(GL_COLOR, 0, data);
    set_hostile_state();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

static void hooked_scene(hw_frame *frame) {
    const float white[4] = {1, 1, 1, 1};
    const float green[4] = {0, 1, 0, 1};
    hw_pass_begin(frame, &(hw_pass_desc){.target = target});
    hw_draw_hook(frame, &(hw_hook_desc){paint_and_spoil, .data = HW_BYTES(green)});
    begin_flat_pass(frame);
    draw_squares(frame);
    hw_draw_hook(frame,
                 &(hw_hook_desc){paint_and_spoil, HW_HOOK_PASS_START, .data = HW_BYTES(white)});
}

START_TEST(a_hook_draws_to_its_pass_and_may_leave_any_state) {
    studio_open_headless();
    make_textures();
    shoot(hooked_scene);
    assert_busy_scene(WHITE);
    studio_close();
}
END_TEST

static struct {
    GLuint texture;
    char calls[8];
} own;

static void note_call(char call) {
    own.calls[strlen(own.calls)] = call;
}

static bool has_gl(hw_engine *engine) {
    return hw_window_gl_function(engine, "glIsTexture") != NULL;
}

static void set_up(hw_engine *engine, void *user) {
    ck_assert_ptr_eq(user, &own);
    note_call('s');
    ck_assert(!hw_engine_step(engine));
    studio_expect_message("inside a callback");
    if (has_gl(engine)) {
        glGenTextures(1, &own.texture);
        glBindTexture(GL_TEXTURE_2D, own.texture);
        set_hostile_state();
    }
}

static void use_own_texture(const hw_view *view, const void *data, void *user) {
    (void)view, (void)data, (void)user;
    note_call('h');
    ck_assert(!has_gl(studio.engine) || glIsTexture(own.texture));
}

static void tear_down(hw_engine *engine, void *user) {
    (void)user;
    note_call('t');
    if (has_gl(engine)) {
        ck_assert(glIsTexture(own.texture));
        glDeleteTextures(1, &own.texture);
    }
}

static void busy_scene_and_hook(hw_frame *frame) {
    busy_scene(frame);
    hw_draw_hook(frame, &(hw_hook_desc){.run = use_own_texture});
}

START_TEST(the_hosts_gl_is_set_up_and_torn_down_once_on_every_back_end) {
    const hw_backend backend = (hw_backend)_i;
    if (backend == HW_BACKEND_HOSTED) {
        open_host(0);
    }
    studio_open((hw_engine_desc){.backend = backend,
                                 .time.skip_start_hold = true,
                                 .host = {HOSTED.host.find_gl_function, .user = &own,
                                          .set_up_gl = set_up, .tear_down_gl = tear_down}});
    make_textures();
    shoot(busy_scene_and_hook);
    if (backend != HW_BACKEND_NULL) {
        assert_busy_scene(backend == HW_BACKEND_HOSTED ? BLUE : BLACK);
    }
    hw_engine_close(studio.engine);
    studio_close();
    ck_assert_str_eq(own.calls, "sht");
    if (backend == HW_BACKEND_HOSTED) {
        close_host();
    }
}
END_TEST

START_TEST(an_engine_that_is_not_created_sets_up_and_tears_down_nothing) {
    hw_engine_desc desc = HOSTED;
    desc.host.set_up_gl = set_up;
    desc.host.tear_down_gl = tear_down;
    ck_assert_ptr_null(hw_engine_create(&desc, &(hw_error){0}));
    ck_assert_str_eq(own.calls, "");
}
END_TEST

SUITE(TEST(a_hook_draws_to_its_pass_and_may_leave_any_state),
      TEST_EACH(the_hosts_gl_is_set_up_and_torn_down_once_on_every_back_end, HW_BACKEND_NULL + 1),
      TEST(an_engine_that_is_not_created_sets_up_and_tears_down_nothing))

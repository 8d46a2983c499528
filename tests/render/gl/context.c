/* Sharing GL with the host: its context, its hooks, and the objects that the engine makes. */
#include "tests/render/gl/studio.h"
#include "threads/semaphore.h"

#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <string.h>

static EGLDisplay display;
static EGLContext context;

/* ---- The host's side: a context whose object-making functions are counted ---- */

static int objects_made;

#define COUNTED(name)                                                                              \
    static void counted_##name(GLsizei count, GLuint *names) {                                     \
        objects_made += count;                                                                     \
        name(count, names);                                                                        \
    }
COUNTED(glGenBuffers)
COUNTED(glGenTextures)
COUNTED(glGenVertexArrays)
COUNTED(glGenFramebuffers)
COUNTED(glGenRenderbuffers)

/* These stand in for a GPU that has no room for a mesh and a texture of certain sizes. */
enum { REFUSED_VERTICES = 999, REFUSED_WIDTH = 777 };

static void choosy_tex_image(GLenum binding, GLint level, GLint internal, GLsizei width,
                             GLsizei height, GLint border, GLenum format, GLenum type,
                             const void *pixels) {
    glTexImage2D(binding, level, internal, width == REFUSED_WIDTH ? -1 : width, height, border,
                 format, type, pixels);
}

static void choosy_buffer_data(GLenum binding, GLsizeiptr size, const void *data, GLenum usage) {
    glBufferData(binding, size == REFUSED_VERTICES * sizeof(hw_vertex) ? -1 : size, data, usage);
}

static hw_gl_function find_gl_function(const char *name, void *user) {
    (void)user;
    static const struct {
        const char *name;
        hw_gl_function function;
    } WRAPPED[] = {
        {"glBufferData", (hw_gl_function)choosy_buffer_data},
        {"glTexImage2D", (hw_gl_function)choosy_tex_image},
        {"glGenBuffers", (hw_gl_function)counted_glGenBuffers},
        {"glGenTextures", (hw_gl_function)counted_glGenTextures},
        {"glGenVertexArrays", (hw_gl_function)counted_glGenVertexArrays},
        {"glGenFramebuffers", (hw_gl_function)counted_glGenFramebuffers},
        {"glGenRenderbuffers", (hw_gl_function)counted_glGenRenderbuffers},
    };
    for (size_t i = 0; i < COUNT_OF(WRAPPED); i++) {
        if (strcmp(name, WRAPPED[i].name) == 0) {
            return WRAPPED[i].function;
        }
    }
    return eglGetProcAddress(name);
}

static const hw_engine_desc HOSTED = {.backend = HW_BACKEND_HOSTED,
                                      .host.find_gl_function = find_gl_function};

static void attach_buffer(GLenum point, GLenum format, GLsizei samples) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, STUDIO_SIZE, STUDIO_SIZE);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, buffer);
}

/* Leaves a blue framebuffer bound to draw to, which is set to read nothing. */
static void open_host(GLsizei samples) {
    static const EGLint CORE[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3,
                                  EGL_NONE};
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    ck_assert(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API));
    context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, CORE);
    ck_assert(context && eglMakeCurrent(display, NULL, NULL, context));
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_buffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, samples);
    attach_buffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, samples);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glClearColor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

static void close_host(void) {
    ck_assert_uint_eq(glGetError(), GL_NO_ERROR);
    eglMakeCurrent(display, NULL, NULL, NULL);
    ck_assert(eglDestroyContext(display, context));
    eglTerminate(display);
}

/* Each of these would spoil the engine's picture if it were left in force. */
static void set_hostile_state(void) {
    static const GLenum SWITCHES[] = {GL_BLEND,          GL_SCISSOR_TEST,       GL_STENCIL_TEST,
                                      GL_COLOR_LOGIC_OP, GL_RASTERIZER_DISCARD, GL_SAMPLE_COVERAGE,
                                      GL_DEPTH_TEST,     GL_PRIMITIVE_RESTART};
    for (size_t i = 0; i < COUNT_OF(SWITCHES); i++) {
        glEnable(SWITCHES[i]);
    }
    glBlendFuncSeparate(GL_ZERO, GL_ONE, GL_DST_ALPHA, GL_SRC_COLOR);
    glBlendEquation(GL_MIN);
    glScissor(1, 2, 3, 4);
    glViewport(5, 6, 7, 8);
    glLogicOp(GL_CLEAR);
    glSampleCoverage(0, GL_FALSE);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_TRUE);
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_NEVER);
    glDepthRange(1, 0.5);
    glFrontFace(GL_CW);
    glCullFace(GL_FRONT_AND_BACK);
    glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    glPolygonOffset(2, 3);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    glPixelStorei(GL_PACK_ROW_LENGTH, 7);
    glVertexAttrib4f(3, 0.25f, 0, 0, 0);

    GLuint buffer, array, texture, sampler;
    glGenBuffers(1, &buffer);
    glGenVertexArrays(1, &array);
    glGenTextures(1, &texture);
    glGenSamplers(1, &sampler);
    glBindVertexArray(array);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferData(GL_ARRAY_BUFFER, 1024, NULL, GL_STATIC_DRAW);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, buffer);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, buffer, 256, 16);
    glBindBuffer(GL_UNIFORM_BUFFER, 0);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(0, sampler);
    glActiveTexture(GL_TEXTURE7);
}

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

/* ---- The engine's side ---- */

static hw_texture red, target;
static bool reversed_depth;

static void make_textures(void) {
    static const uint8_t PIXELS[2][4] = {{255, 0, 0, 255}, {255, 0, 0, 255}};
    red = hw_texture_create(studio.engine, &(hw_texture_desc){2, 1, .pixels = HW_BYTES(PIXELS)});
    target = hw_texture_create(studio.engine, &(hw_texture_desc){.width = 8, .height = 8});
}

static void draw_squares(hw_frame *frame) {
    draw_square(frame, 8, (hw_draw_desc){.position = {0, 0, 1}, .textures = {target}});
    draw_square(frame, 32, (hw_draw_desc){.textures = {red}});
    hw_draw_panel(frame, &(hw_panel_desc){60, 0, 4, 4, HW_RGB(1, 1, 0)});
}

static void busy_scene(hw_frame *frame) {
    hw_pass_begin(frame, &(hw_pass_desc){.target = target, .clear_color = {0, 1, 0, 1}});
    hw_camera camera = flat_camera();
    camera.reversed_depth = reversed_depth;
    hw_pass_begin(frame, &(hw_pass_desc){.camera = camera, .clear = HW_CLEAR_DEPTH});
    draw_squares(frame);
}

static void assert_busy_scene(uint32_t background) {
    ASSERT_PIXEL(0, 63, GREEN);
    ck_assert_uint_eq(count_pixels(GREEN), 8 * 8);
    ck_assert_uint_eq(count_pixels(RED), 32 * 32 - 8 * 8);
    ck_assert_uint_eq(count_pixels(YELLOW), 4 * 4);
    ASSERT_PIXEL(48, 16, background);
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

static int count_objects(void) {
    enum { NAMES = 512 };
    int count = 0;
    for (GLuint name = 1; name < NAMES; name++) {
        count += glIsBuffer(name) + glIsTexture(name) + glIsVertexArray(name) + glIsProgram(name) +
                 glIsShader(name) + glIsFramebuffer(name) + glIsRenderbuffer(name);
    }
    return count;
}

static void changing_scene(hw_frame *frame) {
    const hw_vertex corners[9] = {0};
    const uint32_t count = 3 + 3 * (uint32_t)(hw_frame_time(frame)->frame % 3);
    busy_scene(frame);
    hw_draw_text(frame, &(hw_text_desc){.text = "text"});
    const hw_mesh_desc mesh = {.vertices = corners, .vertex_count = count};
    hw_draw(frame, &(hw_draw_desc){.mesh = hw_mesh_transient(frame, &mesh)});
}

START_TEST(warm_frames_make_no_objects_and_destroying_leaves_none) {
    open_host(0);
    reversed_depth = _i;
    const int hosts_objects = count_objects();
    studio_open(HOSTED);
    make_textures();
    for (int i = 0; i < 8; i++) {
        shoot(changing_scene);
    }
    const int warm_objects = count_objects();
    ck_assert_int_gt(objects_made, 0);
    objects_made = 0;
    for (int i = 0; i < 50; i++) {
        shoot(changing_scene);
    }
    ck_assert_int_eq(objects_made, 0);
    ck_assert_int_eq(count_objects(), warm_objects);
    studio_close();
    ck_assert_int_eq(count_objects(), hosts_objects);
    close_host();
}
END_TEST

static hw_mesh refused_mesh;
static hw_texture refused_texture;

static void scene_with_refusals(hw_frame *frame) {
    hw_pass_begin(frame, &(hw_pass_desc){.target = refused_texture});
    draw_squares(frame);
    busy_scene(frame);
    hw_draw(frame, &(hw_draw_desc){.mesh = refused_mesh});
    draw_square(frame, 64, (hw_draw_desc){.position = {0, 0, 5}, .textures = {refused_texture}});
}

START_TEST(what_the_driver_refuses_is_reported_and_the_rest_is_drawn) {
    static const hw_vertex VERTICES[REFUSED_VERTICES];
    open_host(0);
    studio_open(HOSTED);
    make_textures();
    refused_mesh = hw_mesh_create(
        studio.engine, &(hw_mesh_desc){.vertices = VERTICES, .vertex_count = REFUSED_VERTICES});
    refused_texture =
        hw_texture_create(studio.engine, &(hw_texture_desc){.width = REFUSED_WIDTH, .height = 1});
    shoot(scene_with_refusals);
    assert_busy_scene(BLUE);
    ck_assert_msg(strstr(studio.log, "mesh: the driver") &&
                      strstr(studio.log, "texture: the driver"),
                  "%s", studio.log);
    studio.log[0] = '\0';
    studio_close();
    close_host();
}
END_TEST

static hw_content_type refused_type;
static hw_content_state refused_state;

static hw_result load_refused(hw_load *load, const hw_load_request *request, void *user) {
    static const uint32_t PIXELS[REFUSED_WIDTH];
    (void)request, (void)user;
    hw_load_texture(load, &(hw_texture_desc){1, 1, .pixels = {PIXELS, sizeof *PIXELS}});
    hw_load_texture(load, &(hw_texture_desc){REFUSED_WIDTH, 1, .pixels = HW_BYTES(PIXELS)});
    return HW_OK;
}

static void scene_with_refused_content(hw_frame *frame) {
    refused_state = hw_want(frame, refused_type, HW_KEY(1), 0).state;
    begin_flat_pass(frame);
}

START_TEST(content_whose_upload_is_refused_fails_and_gives_back_the_rest) {
    open_host(0);
    studio_open(HOSTED);
    refused_type =
        hw_content_type_add(studio.engine, &(hw_content_type_desc){.load = load_refused});
    for (int i = 0; i < 4; i++) {
        shoot(scene_with_refused_content);
    }
    const hw_stats stats = hw_engine_stats(studio.engine);
    ck_assert_int_eq(refused_state, HW_CONTENT_FAILED);
    ck_assert(stats.content.failed == 1 && stats.textures == 0);
    ck_assert_msg(strstr(studio.log, "the driver refused its upload"), "%s", studio.log);
    studio.log[0] = '\0';
    studio_close();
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

START_TEST(a_headless_engine_leaves_the_hosts_context_current_and_alive) {
    open_host(0);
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
    studio_open((hw_engine_desc){
        .backend = backend,
        .time.skip_start_hold = true,
        .host = {find_gl_function, .user = &own, .set_up_gl = set_up, .tear_down_gl = tear_down}});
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

SUITE(TEST(passes_are_timed_inside_the_hosts_query_and_beside_its_query_buffer),
      TEST(while_an_update_is_stuck_the_host_gets_the_last_picture_again),
      TEST_EACH(the_hosts_state_neither_matters_nor_changes, 4),
      TEST_EACH(warm_frames_make_no_objects_and_destroying_leaves_none, 2),
      TEST(what_the_driver_refuses_is_reported_and_the_rest_is_drawn),
      TEST(content_whose_upload_is_refused_fails_and_gives_back_the_rest),
      TEST(a_hook_draws_to_its_pass_and_may_leave_any_state),
      TEST(a_headless_engine_leaves_the_hosts_context_current_and_alive),
      TEST(hosting_without_a_current_context_is_an_error),
      TEST_EACH(reversed_depth_shares_the_hosts_depth_if_that_is_in_floats, 2),
      TEST_EACH(the_hosts_gl_is_set_up_and_torn_down_once_on_every_back_end, HW_BACKEND_NULL + 1),
      TEST(an_engine_that_is_not_created_sets_up_and_tears_down_nothing))

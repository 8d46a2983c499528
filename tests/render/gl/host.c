#include "tests/render/gl/host.h"

#include <EGL/eglext.h>

static EGLDisplay display;
static EGLContext context;

static hw_gl_function find_gl_function(const char *name, void *user) {
    (void)user;
    return eglGetProcAddress(name);
}

const hw_engine_desc HOSTED = {.backend = HW_BACKEND_HOSTED,
                               .host.find_gl_function = find_gl_function};

void attach_buffer(GLenum point, GLenum format, GLsizei samples) {
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, STUDIO_SIZE, STUDIO_SIZE);
    glFramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, buffer);
}

void open_host(GLsizei samples) {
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

void close_host(void) {
    ck_assert_uint_eq(glGetError(), GL_NO_ERROR);
    eglMakeCurrent(display, NULL, NULL, NULL);
    ck_assert(eglDestroyContext(display, context));
    eglTerminate(display);
}

void set_hostile_state(void) {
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

static hw_texture red;
hw_texture target;
bool reversed_depth;

void make_textures(void) {
    static const uint8_t PIXELS[2][4] = {{255, 0, 0, 255}, {255, 0, 0, 255}};
    red = hw_texture_create(studio.engine, &(hw_texture_desc){2, 1, .pixels = HW_BYTES(PIXELS)});
    target = hw_texture_create(studio.engine, &(hw_texture_desc){.width = 8, .height = 8});
}

void draw_squares(hw_frame *frame) {
    draw_square(frame, 8, (hw_draw_desc){.position = {0, 0, 1}, .textures = {target}});
    draw_square(frame, 32, (hw_draw_desc){.textures = {red}});
    hw_draw_panel(frame, &(hw_panel_desc){60, 0, 4, 4, HW_RGB(1, 1, 0)});
}

void busy_scene(hw_frame *frame) {
    hw_pass_begin(frame, &(hw_pass_desc){.target = target, .clear_color = {0, 1, 0, 1}});
    hw_camera camera = flat_camera();
    camera.reversed_depth = reversed_depth;
    hw_pass_begin(frame, &(hw_pass_desc){.camera = camera, .clear = HW_CLEAR_DEPTH});
    draw_squares(frame);
}

void assert_busy_scene(uint32_t background) {
    ASSERT_PIXEL(0, 63, GREEN);
    ck_assert_uint_eq(count_pixels(GREEN), 8 * 8);
    ck_assert_uint_eq(count_pixels(RED), 32 * 32 - 8 * 8);
    ck_assert_uint_eq(count_pixels(YELLOW), 4 * 4);
    ASSERT_PIXEL(48, 16, background);
}

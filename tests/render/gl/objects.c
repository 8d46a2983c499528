/* The GL objects that the engine makes: how many, and what happens when the driver refuses one. */
#include "tests/render/gl/host.h"

#include <string.h>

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

static const hw_engine_desc WATCHED = {.backend = HW_BACKEND_HOSTED,
                                       .host.find_gl_function = find_gl_function};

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
    studio_open(WATCHED);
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
    studio_open(WATCHED);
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
    studio_open(WATCHED);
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

SUITE(TEST_EACH(warm_frames_make_no_objects_and_destroying_leaves_none, 2),
      TEST(what_the_driver_refuses_is_reported_and_the_rest_is_drawn),
      TEST(content_whose_upload_is_refused_fails_and_gives_back_the_rest))

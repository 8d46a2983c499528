/* How many GL calls a draw takes, counted between the library and the driver. */
#include "tests/render/gl/studio.h"

#include "engine/engine.h"
#include "render/gl/device.h"

static GladGLContext real;
static struct {
    uint32_t draws, attributes, places, arrays, uniforms;
    size_t bytes;
} counted;

#define COUNTED(name, counter, parameters, arguments)                                              \
    static void count_##name parameters {                                                          \
        counted.counter;                                                                           \
        real.name arguments;                                                                       \
    }

COUNTED(DrawElementsInstanced, draws++, (GLenum m, GLsizei n, GLenum t, const void *at, GLsizei i),
        (m, n, t, at, i))
COUNTED(VertexAttribPointer, attributes++,
        (GLuint i, GLint n, GLenum t, GLboolean b, GLsizei s, const void *at), (i, n, t, b, s, at))
COUNTED(EnableVertexAttribArray, attributes++, (GLuint i), (i))
COUNTED(DisableVertexAttribArray, attributes++, (GLuint i), (i))
COUNTED(VertexAttribDivisor, attributes++, (GLuint i, GLuint divisor), (i, divisor))
COUNTED(BindVertexBuffer, places++, (GLuint i, GLuint b, GLintptr at, GLsizei s), (i, b, at, s))
COUNTED(BindVertexArray, arrays++, (GLuint array), (array))
COUNTED(Uniform4fv, uniforms++, (GLint at, GLsizei n, const GLfloat *values), (at, n, values))
COUNTED(BufferSubData, bytes += (size_t)n, (GLenum t, GLintptr at, GLsizeiptr n, const void *data),
        (t, at, n, data))

/* Counts the calls of a frame that follows others of the same scene. */
static void count_calls(void (*scene)(hw_frame *frame)) {
    GladGLContext *gl = &hw__gl_device_of(studio.engine->renderer.backend)->context->gl;
    shoot(scene);
    real = *gl;
    gl->DrawElementsInstanced = count_DrawElementsInstanced;
    gl->VertexAttribPointer = count_VertexAttribPointer;
    gl->EnableVertexAttribArray = count_EnableVertexAttribArray;
    gl->DisableVertexAttribArray = count_DisableVertexAttribArray;
    gl->VertexAttribDivisor = count_VertexAttribDivisor;
    gl->BindVertexBuffer = count_BindVertexBuffer;
    gl->BindVertexArray = count_BindVertexArray;
    gl->Uniform4fv = count_Uniform4fv;
    gl->BufferSubData = count_BufferSubData;
    memset(&counted, 0, sizeof counted);
    shoot(scene);
    *gl = real;
}

enum { DRAWS = 50 };

static void ranges_of_one_mesh(hw_frame *frame) {
    for (uint32_t i = 0; i < DRAWS; i++) {
        hw_draw(frame, &(hw_draw_desc){.mesh = studio.builtins->sphere, .index_count = 3 + 3 * i});
    }
}

START_TEST(a_draw_only_moves_its_instances) {
    studio_open_headless();
    count_calls(ranges_of_one_mesh);
    ck_assert(counted.draws == DRAWS && counted.arrays <= 1 && counted.uniforms == 0);
    ck_assert_uint_eq(counted.attributes, real.ARB_vertex_attrib_binding ? 0 : 5 * DRAWS);
    ck_assert_uint_eq(counted.places, real.ARB_vertex_attrib_binding ? DRAWS : 0);
    studio_close();
}
END_TEST

static hw_mesh forests[DRAWS];

static void trunks_and_crowns(hw_frame *frame) {
    for (uint32_t i = 0; i < DRAWS; i++) {
        hw_draw(frame, &(hw_draw_desc){.mesh = studio.builtins->cube, .instances = forests[i]});
        hw_draw(frame, &(hw_draw_desc){.mesh = studio.builtins->quad, .instances = forests[i]});
    }
}

START_TEST(copies_keep_their_attributes_from_frame_to_frame) {
    const hw_vertex_layout layout = {sizeof(float), {[5] = {.format = HW_ATTRIBUTE_FLOAT}}};
    studio_open_headless();
    for (uint32_t i = 0; i < DRAWS; i++) {
        forests[i] = hw_mesh_create(studio.engine,
                                    &(hw_mesh_desc){(const float[2]){0}, 2, .layout = &layout});
    }
    count_calls(trunks_and_crowns);
    ck_assert(counted.draws == 2 * DRAWS && counted.arrays <= 2 * DRAWS);
    ck_assert_uint_eq(counted.attributes + counted.places, 0);
    studio_close();
}
END_TEST

static hw_batch batch;

static void one_batch_in_ten_places(hw_frame *frame) {
    for (int i = 0; i < 10; i++) {
        hw_draw_batch(frame, &(hw_draw_batch_desc){batch, .position = {0, 0, -10 - i}});
    }
}

START_TEST(a_batch_sends_its_place_and_none_of_its_instances) {
    static hw_draw_desc draws[400];
    studio_open_headless();
    for (size_t i = 0; i < COUNT_OF(draws); i++) {
        draws[i] = (hw_draw_desc){.mesh = i % 2 ? studio.builtins->cube : studio.builtins->quad};
    }
    const hw_batch_part part = {draws, .draw_count = COUNT_OF(draws)};
    batch = hw_batch_create(studio.engine, &(hw_batch_desc){&part, .part_count = 1});
    count_calls(one_batch_in_ten_places);
    ck_assert(counted.draws == 20 && counted.uniforms == 10);
    ck_assert_uint_eq(counted.attributes + counted.places, 0);
    ck_assert_uint_lt(counted.bytes, 2000);
    studio_close();
}
END_TEST

SUITE(TEST(a_draw_only_moves_its_instances), TEST(copies_keep_their_attributes_from_frame_to_frame),
      TEST(a_batch_sends_its_place_and_none_of_its_instances))

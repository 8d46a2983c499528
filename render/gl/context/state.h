/* All the state of a GL context that the back end changes or relies on, as a value. */
#pragma once

#include <headway/draw.h>

#include <glad/gl.h>

enum {
    HW__GL_ATTRIBUTES = 16,
    HW__GL_PIXEL_STORES = 11,
};

/** The binding point of each uniform block. */
typedef enum hw__gl_block {
    HW__GL_ENGINE_BLOCK,
    HW__GL_PASS_BLOCK,
    HW__GL_MATERIAL_BLOCK,
    HW__GL_DRAW_BLOCK,
    HW__GL_BLOCKS,
} hw__gl_block;

typedef struct hw__gl_context_state {
    GLint draw_framebuffer, read_framebuffer, renderbuffer;
    GLint program, vertex_array, active_texture;
    GLint array_buffer, uniform_buffer, pack_buffer, unpack_buffer, query_buffer;
    struct {
        GLint plain, array, cube, sampler;
    } units[HW_MAX_TEXTURES];
    struct {
        GLint buffer;
        GLint64 start, size;
    } blocks[HW__GL_BLOCKS];
    GLfloat attributes[HW__GL_ATTRIBUTES][4]; /* what one that has no array reads */
    GLint pixel_stores[HW__GL_PIXEL_STORES];

    uint64_t switches; /* a bit for each glEnable */
    GLint viewport[4], scissor[4];
    struct {
        GLboolean blend, color_mask[4];
    } targets[HW_MAX_TARGETS];
    GLboolean depth_mask;
    GLint blend_factors[4], blend_equations[2];
    GLint depth_function, cull_face, front_face, provoking_vertex, sprite_origin;
    GLint polygon_modes[2], clip_origin, clip_depth;
    GLdouble depth_range[2];
    GLfloat offset_factor, offset_units, line_width;
} hw__gl_context_state;

void hw__gl_context_state_get(const GladGLContext *gl, hw__gl_context_state *state);
void hw__gl_context_state_set(const GladGLContext *gl, const hw__gl_context_state *state);

/** What the back end starts from: nothing bound, back faces culled, tight rows of pixels. */
hw__gl_context_state hw__gl_context_state_baseline(void);

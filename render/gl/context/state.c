#include "render/gl/context/state.h"

#include "base/common.h"

#include <string.h>

enum { COLOR_LOCATION = 3 };

/* Location 0 is left alone: a compatibility context has no current value for it. */
enum { FIRST_ATTRIBUTE = 1 };

typedef struct setting {
    GLenum name;
    GLint baseline;
} setting;

static const setting SWITCHES[] = {
    {GL_CULL_FACE, true},
    {GL_MULTISAMPLE, true},
    {GL_PROGRAM_POINT_SIZE, true},
    {GL_DEPTH_TEST, false},
    {GL_DEPTH_CLAMP, false},
    {GL_SCISSOR_TEST, false},
    {GL_STENCIL_TEST, false},
    {GL_POLYGON_OFFSET_FILL, false},
    {GL_RASTERIZER_DISCARD, false},
    {GL_PRIMITIVE_RESTART, false},
    {GL_FRAMEBUFFER_SRGB, false},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, false},
    {GL_SAMPLE_ALPHA_TO_ONE, false},
    {GL_SAMPLE_COVERAGE, false},
    {GL_SAMPLE_MASK, false},
    {GL_COLOR_LOGIC_OP, false},
    {GL_TEXTURE_CUBE_MAP_SEAMLESS, false},
    {GL_DITHER, false},
    {GL_LINE_SMOOTH, false},
    {GL_POLYGON_SMOOTH, false},
    {GL_CLIP_DISTANCE0, false},
    {GL_CLIP_DISTANCE1, false},
    {GL_CLIP_DISTANCE2, false},
    {GL_CLIP_DISTANCE3, false},
    {GL_CLIP_DISTANCE4, false},
    {GL_CLIP_DISTANCE5, false},
    {GL_CLIP_DISTANCE6, false},
    {GL_CLIP_DISTANCE7, false},
};

static const setting PIXEL_STORES[HW__GL_PIXEL_STORES] = {
    {GL_UNPACK_ALIGNMENT, 1},   {GL_UNPACK_ROW_LENGTH, 0}, {GL_UNPACK_IMAGE_HEIGHT, 0},
    {GL_UNPACK_SKIP_PIXELS, 0}, {GL_UNPACK_SKIP_ROWS, 0},  {GL_UNPACK_SKIP_IMAGES, 0},
    {GL_UNPACK_SWAP_BYTES, 0},  {GL_PACK_ALIGNMENT, 1},    {GL_PACK_ROW_LENGTH, 0},
    {GL_PACK_SKIP_PIXELS, 0},   {GL_PACK_SKIP_ROWS, 0},
};

hw__gl_context_state hw__gl_context_state_baseline(void) {
    hw__gl_context_state state = {
        .active_texture = GL_TEXTURE0,
        .attributes[COLOR_LOCATION] = {1, 1, 1, 1},
        .depth_mask = GL_TRUE,
        .blend_factors = {GL_ONE, GL_ZERO, GL_ONE, GL_ZERO},
        .blend_equations = {GL_FUNC_ADD, GL_FUNC_ADD},
        .depth_function = GL_LEQUAL,
        .cull_face = GL_BACK,
        .front_face = GL_CCW,
        .provoking_vertex = GL_LAST_VERTEX_CONVENTION,
        .sprite_origin = GL_UPPER_LEFT,
        .polygon_modes = {GL_FILL, GL_FILL},
        .clip_origin = GL_LOWER_LEFT,
        .clip_depth = GL_NEGATIVE_ONE_TO_ONE,
        .depth_range = {0, 1},
        .line_width = 1,
    };
    for (size_t i = 0; i < HW_MAX_TARGETS; i++) {
        memset(state.targets[i].color_mask, GL_TRUE, sizeof state.targets[i].color_mask);
    }
    for (size_t i = 0; i < HW__COUNT(SWITCHES); i++) {
        state.switches |= (uint64_t)SWITCHES[i].baseline << i;
    }
    for (size_t i = 0; i < HW__COUNT(PIXEL_STORES); i++) {
        state.pixel_stores[i] = PIXEL_STORES[i].baseline;
    }
    return state;
}

static void get_bindings(const GladGLContext *gl, hw__gl_context_state *state) {
    gl->GetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &state->draw_framebuffer);
    gl->GetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &state->read_framebuffer);
    gl->GetIntegerv(GL_RENDERBUFFER_BINDING, &state->renderbuffer);
    gl->GetIntegerv(GL_CURRENT_PROGRAM, &state->program);
    gl->GetIntegerv(GL_VERTEX_ARRAY_BINDING, &state->vertex_array);
    gl->GetIntegerv(GL_ARRAY_BUFFER_BINDING, &state->array_buffer);
    gl->GetIntegerv(GL_UNIFORM_BUFFER_BINDING, &state->uniform_buffer);
    gl->GetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &state->pack_buffer);
    gl->GetIntegerv(GL_PIXEL_UNPACK_BUFFER_BINDING, &state->unpack_buffer);
    if (gl->ARB_query_buffer_object) {
        gl->GetIntegerv(GL_QUERY_BUFFER_BINDING, &state->query_buffer);
    }
    gl->GetIntegerv(GL_ACTIVE_TEXTURE, &state->active_texture);
    for (GLuint i = 0; i < HW_MAX_TEXTURES; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        gl->GetIntegerv(GL_TEXTURE_BINDING_2D, &state->units[i].plain);
        gl->GetIntegerv(GL_TEXTURE_BINDING_2D_ARRAY, &state->units[i].array);
        gl->GetIntegerv(GL_TEXTURE_BINDING_CUBE_MAP, &state->units[i].cube);
        gl->GetIntegerv(GL_SAMPLER_BINDING, &state->units[i].sampler);
    }
    gl->ActiveTexture((GLenum)state->active_texture);
    for (GLuint i = 0; i < HW__GL_BLOCKS; i++) {
        gl->GetIntegeri_v(GL_UNIFORM_BUFFER_BINDING, i, &state->blocks[i].buffer);
        gl->GetInteger64i_v(GL_UNIFORM_BUFFER_START, i, &state->blocks[i].start);
        gl->GetInteger64i_v(GL_UNIFORM_BUFFER_SIZE, i, &state->blocks[i].size);
    }
}

static void set_bindings(const GladGLContext *gl, const hw__gl_context_state *state) {
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, (GLuint)state->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, (GLuint)state->read_framebuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, (GLuint)state->renderbuffer);
    /* A program that was deleted while in use went when it was unbound. */
    gl->UseProgram(gl->IsProgram((GLuint)state->program) ? (GLuint)state->program : 0);
    gl->BindVertexArray((GLuint)state->vertex_array);
    for (GLuint i = 0; i < HW_MAX_TEXTURES; i++) {
        gl->ActiveTexture(GL_TEXTURE0 + i);
        gl->BindTexture(GL_TEXTURE_2D, (GLuint)state->units[i].plain);
        gl->BindTexture(GL_TEXTURE_2D_ARRAY, (GLuint)state->units[i].array);
        gl->BindTexture(GL_TEXTURE_CUBE_MAP, (GLuint)state->units[i].cube);
        gl->BindSampler(i, (GLuint)state->units[i].sampler);
    }
    gl->ActiveTexture((GLenum)state->active_texture);
    for (GLuint i = 0; i < HW__GL_BLOCKS; i++) {
        const GLuint buffer = (GLuint)state->blocks[i].buffer;
        if (buffer && state->blocks[i].size > 0) {
            gl->BindBufferRange(GL_UNIFORM_BUFFER, i, buffer, (GLintptr)state->blocks[i].start,
                                (GLsizeiptr)state->blocks[i].size);
        } else {
            gl->BindBufferBase(GL_UNIFORM_BUFFER, i, buffer);
        }
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, (GLuint)state->array_buffer);
    gl->BindBuffer(GL_UNIFORM_BUFFER, (GLuint)state->uniform_buffer);
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, (GLuint)state->pack_buffer);
    gl->BindBuffer(GL_PIXEL_UNPACK_BUFFER, (GLuint)state->unpack_buffer);
    if (gl->ARB_query_buffer_object) {
        gl->BindBuffer(GL_QUERY_BUFFER, (GLuint)state->query_buffer);
    }
}

static void get_pipeline(const GladGLContext *gl, hw__gl_context_state *state) {
    gl->GetIntegerv(GL_VIEWPORT, state->viewport);
    gl->GetIntegerv(GL_SCISSOR_BOX, state->scissor);
    for (GLuint i = 0; i < HW_MAX_TARGETS; i++) {
        state->targets[i].blend = gl->IsEnabledi(GL_BLEND, i);
        gl->GetBooleani_v(GL_COLOR_WRITEMASK, i, state->targets[i].color_mask);
    }
    gl->GetBooleanv(GL_DEPTH_WRITEMASK, &state->depth_mask);
    gl->GetIntegerv(GL_BLEND_SRC_RGB, &state->blend_factors[0]);
    gl->GetIntegerv(GL_BLEND_DST_RGB, &state->blend_factors[1]);
    gl->GetIntegerv(GL_BLEND_SRC_ALPHA, &state->blend_factors[2]);
    gl->GetIntegerv(GL_BLEND_DST_ALPHA, &state->blend_factors[3]);
    gl->GetIntegerv(GL_BLEND_EQUATION_RGB, &state->blend_equations[0]);
    gl->GetIntegerv(GL_BLEND_EQUATION_ALPHA, &state->blend_equations[1]);
    gl->GetIntegerv(GL_DEPTH_FUNC, &state->depth_function);
    gl->GetIntegerv(GL_CULL_FACE_MODE, &state->cull_face);
    gl->GetIntegerv(GL_FRONT_FACE, &state->front_face);
    gl->GetIntegerv(GL_PROVOKING_VERTEX, &state->provoking_vertex);
    gl->GetIntegerv(GL_POINT_SPRITE_COORD_ORIGIN, &state->sprite_origin);
    gl->GetIntegerv(GL_POLYGON_MODE, state->polygon_modes);
    gl->GetDoublev(GL_DEPTH_RANGE, state->depth_range);
    gl->GetFloatv(GL_POLYGON_OFFSET_FACTOR, &state->offset_factor);
    gl->GetFloatv(GL_POLYGON_OFFSET_UNITS, &state->offset_units);
    gl->GetFloatv(GL_LINE_WIDTH, &state->line_width);
    if (gl->ARB_clip_control) {
        gl->GetIntegerv(GL_CLIP_ORIGIN, &state->clip_origin);
        gl->GetIntegerv(GL_CLIP_DEPTH_MODE, &state->clip_depth);
    }
}

static void set_pipeline(const GladGLContext *gl, const hw__gl_context_state *state) {
    const GLint *factors = state->blend_factors;
    gl->Viewport(state->viewport[0], state->viewport[1], state->viewport[2], state->viewport[3]);
    gl->Scissor(state->scissor[0], state->scissor[1], state->scissor[2], state->scissor[3]);
    for (GLuint i = 0; i < HW_MAX_TARGETS; i++) {
        const GLboolean *mask = state->targets[i].color_mask;
        (state->targets[i].blend ? gl->Enablei : gl->Disablei)(GL_BLEND, i);
        gl->ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
    }
    gl->DepthMask(state->depth_mask);
    gl->BlendFuncSeparate((GLenum)factors[0], (GLenum)factors[1], (GLenum)factors[2],
                          (GLenum)factors[3]);
    gl->BlendEquationSeparate((GLenum)state->blend_equations[0], (GLenum)state->blend_equations[1]);
    gl->DepthFunc((GLenum)state->depth_function);
    gl->CullFace((GLenum)state->cull_face);
    gl->FrontFace((GLenum)state->front_face);
    gl->ProvokingVertex((GLenum)state->provoking_vertex);
    gl->PointParameteri(GL_POINT_SPRITE_COORD_ORIGIN, state->sprite_origin);
    gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_modes[0]);
    gl->DepthRange(state->depth_range[0], state->depth_range[1]);
    gl->PolygonOffset(state->offset_factor, state->offset_units);
    gl->LineWidth(state->line_width);
    if (gl->ARB_clip_control) {
        gl->ClipControl((GLenum)state->clip_origin, (GLenum)state->clip_depth);
    }
}

void hw__gl_context_state_get(const GladGLContext *gl, hw__gl_context_state *state) {
    get_bindings(gl, state);
    get_pipeline(gl, state);
    state->switches = 0;
    for (size_t i = 0; i < HW__COUNT(SWITCHES); i++) {
        state->switches |= (uint64_t)gl->IsEnabled(SWITCHES[i].name) << i;
    }
    for (size_t i = 0; i < HW__COUNT(PIXEL_STORES); i++) {
        gl->GetIntegerv(PIXEL_STORES[i].name, &state->pixel_stores[i]);
    }
    for (GLuint i = FIRST_ATTRIBUTE; i < HW__GL_ATTRIBUTES; i++) {
        gl->GetVertexAttribfv(i, GL_CURRENT_VERTEX_ATTRIB, state->attributes[i]);
    }
}

void hw__gl_context_state_set(const GladGLContext *gl, const hw__gl_context_state *state) {
    set_bindings(gl, state);
    set_pipeline(gl, state);
    for (size_t i = 0; i < HW__COUNT(SWITCHES); i++) {
        (state->switches >> i & 1 ? gl->Enable : gl->Disable)(SWITCHES[i].name);
    }
    for (size_t i = 0; i < HW__COUNT(PIXEL_STORES); i++) {
        gl->PixelStorei(PIXEL_STORES[i].name, state->pixel_stores[i]);
    }
    for (GLuint i = FIRST_ATTRIBUTE; i < HW__GL_ATTRIBUTES; i++) {
        gl->VertexAttrib4fv(i, state->attributes[i]);
    }
}

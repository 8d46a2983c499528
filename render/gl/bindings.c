#include "render/gl/bindings.h"

#include <string.h>

void hw__gl_reset(hw__gl_device *device) {
    const hw__gl_context_state baseline = hw__gl_context_state_baseline();
    hw__gl_context_state_set(device->gl, &baseline);
    device->bound = (hw__gl_bindings){0};
}

void hw__gl_use_program(hw__gl_device *device, GLuint program) {
    if (device->bound.program != program) {
        device->bound.program = program;
        device->gl->UseProgram(program);
    }
}

void hw__gl_bind_vertex_array(hw__gl_device *device, GLuint vertex_array) {
    if (device->bound.vertex_array != vertex_array) {
        device->bound.vertex_array = vertex_array;
        device->gl->BindVertexArray(vertex_array);
    }
}

static void activate_unit(hw__gl_device *device, uint32_t unit) {
    if (device->bound.active_unit != unit) {
        device->bound.active_unit = unit;
        device->gl->ActiveTexture(GL_TEXTURE0 + unit);
    }
}

void hw__gl_bind_texture(hw__gl_device *device, uint32_t unit, const hw__gl_texture *texture,
                         bool edit) {
    hw__gl_bindings *bound = &device->bound;
    for (hw__texture_kind kind = 0; kind < HW__TEXTURE_KINDS; kind++) {
        const GLuint name = texture->spec.kind == kind ? texture->name : 0;
        if (bound->textures[unit][kind] != name) {
            bound->textures[unit][kind] = name;
            activate_unit(device, unit);
            device->gl->BindTexture(hw__gl_texture_binding(kind), name);
        }
    }
    if (texture->spec.kind == HW__TEXTURE_CUBE && !bound->seamless) {
        bound->seamless = true;
        device->gl->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    }
    if (edit) {
        activate_unit(device, unit);
    }
}

static void set_switch(const hw__gl_device *device, GLenum name, bool on) {
    (on ? device->gl->Enable : device->gl->Disable)(name);
}

void hw__gl_set_depth(hw__gl_device *device, hw_depth depth) {
    if (device->bound.depth != depth) {
        device->bound.depth = depth;
        set_switch(device, GL_DEPTH_TEST, depth != HW_DEPTH_OFF);
        device->gl->DepthMask(depth == HW_DEPTH_TEST_AND_WRITE);
    }
}

void hw__gl_set_reversed_depth(hw__gl_device *device, bool reversed) {
    const GladGLContext *gl = device->gl;
    if (device->bound.reversed_depth != reversed) {
        device->bound.reversed_depth = reversed;
        gl->DepthFunc(reversed ? GL_GEQUAL : GL_LEQUAL);
        /* Without it, depth runs from 1 to 0.5, which still sorts. */
        if (gl->ARB_clip_control) {
            gl->ClipControl(GL_LOWER_LEFT, reversed ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
        } else {
            hw__fail_once(device->reporter, HW_ERROR_GPU,
                          "pass: camera.reversed_depth is no finer than ordinary depth, since the "
                          "driver lacks ARB_clip_control");
        }
    }
}

static void set_blend(const GladGLContext *gl, hw_blend blend) {
    if (blend == HW_BLEND_NONE) {
        gl->Disablei(GL_BLEND, 0);
        return;
    }
    /* Alpha gathers as coverage, so that a target can be blended in its turn. */
    const GLenum source = blend == HW_BLEND_PREMULTIPLIED ? GL_ONE : GL_SRC_ALPHA;
    const GLenum kept = blend == HW_BLEND_ADD ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA;
    gl->Enablei(GL_BLEND, 0);
    gl->BlendFuncSeparate(source, kept, blend == HW_BLEND_ADD ? GL_ZERO : GL_ONE, kept);
}

void hw__gl_set_pipeline(hw__gl_device *device, const hw__material_state *state) {
    hw__gl_bindings *bound = &device->bound;
    hw__gl_set_depth(device, state->depth);
    if (bound->blend != state->blend) {
        bound->blend = state->blend;
        set_blend(device->gl, state->blend);
    }
    const float bias = bound->reversed_depth ? -state->depth_bias : state->depth_bias;
    if (bound->depth_bias != bias) {
        bound->depth_bias = bias;
        set_switch(device, GL_POLYGON_OFFSET_FILL, bias != 0);
        device->gl->PolygonOffset(bias, bias);
    }
    if (bound->cull != state->cull) {
        bound->cull = state->cull;
        set_switch(device, GL_CULL_FACE, state->cull != HW_CULL_NONE);
        device->gl->CullFace(state->cull == HW_CULL_FRONT ? GL_FRONT : GL_BACK);
    }
}

void hw__gl_set_scissor(hw__gl_device *device, const hw_rect *rect) {
    hw__gl_bindings *bound = &device->bound;
    if (bound->scissored != (rect != NULL)) {
        bound->scissored = rect != NULL;
        set_switch(device, GL_SCISSOR_TEST, bound->scissored);
    }
    if (rect && memcmp(&bound->scissor, rect, sizeof *rect) != 0) {
        bound->scissor = *rect;
        device->gl->Scissor(rect->x, rect->y, rect->width, rect->height);
    }
}

/* Changes GL state, unless it is already so. */
#pragma once

#include "render/gl/device.h"

/** Sets the baseline, whatever was there. */
void hw__gl_reset(hw__gl_device *device);
void hw__gl_use_program(hw__gl_device *device, GLuint program);
void hw__gl_bind_vertex_array(hw__gl_device *device, GLuint vertex_array);
/** Makes `texture` the only one of its unit. With `edit`, that is also the active unit. */
void hw__gl_bind_texture(hw__gl_device *device, uint32_t unit, const hw__gl_texture *texture,
                         bool edit);
void hw__gl_set_depth(hw__gl_device *device, hw_depth depth);
void hw__gl_set_reversed_depth(hw__gl_device *device, bool reversed);
/** Blending, depth and culling. */
void hw__gl_set_pipeline(hw__gl_device *device, const hw__material_state *state);
/** `rect` counts from the bottom. NULL: none. */
void hw__gl_set_scissor(hw__gl_device *device, const hw_rect *rect);

/* The stream of uniform blocks. A block is always bound at the size that shaders read, with zeros
 * where the host gave too little. */
#pragma once

#include "render/gl/device.h"

/** Writes exactly `size` bytes to the bound uniform buffer. */
void hw__gl_write_padded(const GladGLContext *gl, size_t offset, hw_bytes bytes, size_t size);
/** Sends the blocks of every pass to the GPU. */
void hw__gl_stream_passes(hw__gl_device *device, const hw__pass *passes, uint32_t count);
/** Binds those of one of the passes, with its matrices for the world or for pixels. */
void hw__gl_bind_pass(hw__gl_device *device, uint32_t index, bool screen_space);
/** Sends and binds the block of one draw, if its program reads one. */
void hw__gl_bind_draw_uniforms(hw__gl_device *device, const hw__gl_program *program,
                               hw_bytes uniforms);

/** Sets where the batch that comes next is, for the program that is in use. NULL: no batch. */
void hw__gl_set_placement(const hw__gl_device *device, hw__gl_program *program,
                          const hw__placement *placement);

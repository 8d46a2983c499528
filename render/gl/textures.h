/* Textures: their storage, sampling and pixels. */
#pragma once

#include "render/gl/device.h"

typedef struct hw__gl_format {
    GLint internal;
    GLenum channels, type; /* of its pixels in memory */
} hw__gl_format;

const hw__gl_format *hw__gl_format_of(hw_pixel_format format);
hw_gpu_info hw__gl_find_abilities(const GladGLContext *gl);
/** What GL calls a layer of a texture that is not an array. */
GLenum hw__gl_image_of(const hw__texture_spec *spec, uint32_t layer);

hw_result hw__gl_define_texture(hw__backend *backend, uint32_t slot, const hw__texture_spec *spec,
                                hw__reporter *reporter);
void hw__gl_write_texture(hw__backend *backend, uint32_t slot, const hw__texture_region *region,
                          hw_bytes pixels);
void hw__gl_release_texture(hw__gl_device *device, uint32_t slot);
/** NULL if the slot is not defined. */
hw__gl_texture *hw__gl_find_texture(hw__gl_device *device, uint32_t slot);

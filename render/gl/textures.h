/* Textures: their storage, sampling and pixels. */
#pragma once

#include "render/gl/device.h"

hw_result hw__gl_define_texture(hw__backend *backend, uint32_t slot, const hw__texture_spec *spec,
                                hw__reporter *reporter);
void hw__gl_write_texture(hw__backend *backend, uint32_t slot, const hw__texture_region *region,
                          hw_bytes pixels);
void hw__gl_release_texture(hw__gl_device *device, uint32_t slot);
/** NULL if the slot is not defined. */
hw__gl_texture *hw__gl_find_texture(hw__gl_device *device, uint32_t slot);

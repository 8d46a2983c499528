/* Compiles a host's shader behind the prelude, and connects its blocks and samplers. */
#pragma once

#include "render/gl/device.h"

hw_result hw__gl_define_shader(hw__backend *backend, uint32_t slot, const hw_shader_desc *desc,
                               hw__reporter *reporter);
void hw__gl_release_shader(hw__gl_device *device, uint32_t slot);
/** NULL if the slot is not defined. */
hw__gl_program *hw__gl_find_program(const hw__gl_device *device, uint32_t slot);

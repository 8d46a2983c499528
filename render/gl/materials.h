/* Materials: their state, and a buffer for the uniforms of each. */
#pragma once

#include "render/gl/device.h"

hw_result hw__gl_define_material(hw__backend *backend, uint32_t slot,
                                 const hw__material_state *state, hw__reporter *reporter);
void hw__gl_write_uniforms(hw__backend *backend, uint32_t slot, hw_bytes uniforms);
void hw__gl_release_material(hw__gl_device *device, uint32_t slot);
/** For when a shader has been linked anew. */
void hw__gl_refit_materials(hw__gl_device *device, uint32_t shader);

/* Gives a program's samplers their textures, and explains pairs that GL would get wrong in silence.
 */
#pragma once

#include "render/gl/device.h"

/** False if the driver has refused a texture that the program reads. */
bool hw__gl_bind_samplers(hw__gl_device *device, hw__gl_program *program, const hw__pass *pass,
                          const uint32_t slots[HW_MAX_TEXTURES]);

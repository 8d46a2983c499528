/* Turns a draw list into GL calls. */
#pragma once

#include "render/gl/device.h"

void hw__gl_draw(hw__backend *backend, const hw__draw_list *list, hw__passes which);
/** Draws no pixel with a material, which makes the driver finish compiling its shader. */
void hw__gl_warm(hw__gl_device *device, uint32_t material);

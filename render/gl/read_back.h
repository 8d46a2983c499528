/* Pixels on their way back from the GPU, through a buffer and a fence so that nothing waits. */
#pragma once

#include "render/gl/device.h"

void hw__gl_begin_read(hw__backend *backend, uint32_t read_slot, const hw__read_source *source);
bool hw__gl_end_read(hw__backend *backend, uint32_t read_slot, bool wait, uint8_t *pixels);
void hw__gl_release_reads(hw__gl_device *device);

/* Showing a frame, and the fences that limit how many the GPU has yet to finish. */
#pragma once

#include "render/gl/device.h"

void hw__gl_present(hw__backend *backend, bool vsync, uint32_t max_gpu_frames);
void hw__gl_release_frames(hw__gl_device *device);
/** Whether the GPU has passed a fence. With `wait`, that is always so. */
bool hw__gl_fence_passed(const hw__gl_device *device, GLsync fence, bool wait);

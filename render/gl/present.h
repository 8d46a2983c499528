/* Showing a frame, and the fences that limit how many the GPU has yet to finish. */
#pragma once

#include "render/gl/device.h"

void hw__gl_throttle(hw__backend *backend, uint32_t frames);
void hw__gl_swap(hw__backend *backend, bool vsync);
void hw__gl_acquire(hw__backend *backend);
void hw__gl_release_frames(hw__gl_device *device);
/** Whether the GPU has passed a fence. With `wait`, that is always so. */
bool hw__gl_fence_passed(const hw__gl_device *device, GLsync fence, bool wait);

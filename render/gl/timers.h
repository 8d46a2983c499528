/* Timing passes on the GPU. Timestamps are used because, unlike a query of elapsed time, they may
 * fall inside a query of the host's. */
#pragma once

#include "render/gl/device.h"

/** Leaves the frame untimed if the times of too many earlier ones have yet to arrive. */
void hw__gl_begin_timing(hw__gl_device *device, uint64_t frame);
/** After each pass. These two do nothing unless a frame is being timed. */
void hw__gl_time_pass(hw__gl_device *device);
void hw__gl_end_timing(hw__gl_device *device);

bool hw__gl_take_times(hw__backend *backend, hw_gpu_times *times);
void hw__gl_release_timers(hw__gl_device *device);

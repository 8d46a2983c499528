/* What passes draw to: the window or what stands in for it, and textures. */
#pragma once

#include "render/gl/device.h"

/** Come before and after all the passes of a frame. */
void hw__gl_begin_picture(hw__gl_device *device, const hw__draw_list *list);
void hw__gl_end_picture(hw__gl_device *device, const hw__draw_list *list);

/** Clears one pixel of the window. */
void hw__gl_touch_window(hw__gl_device *device);

/** Binds a pass's targets and viewport. False if they cannot be drawn to. */
bool hw__gl_bind_target(hw__gl_device *device, const hw__pass *pass);
/** Clears the bound targets as their pass asks. */
void hw__gl_clear_target(hw__gl_device *device, const hw__pass *pass);
/** Takes the mean of the samples of a pass's bound targets, if they have any. */
void hw__gl_resolve_target(hw__gl_device *device, const hw__pass *pass);

/** Copies pixels to the bound pack buffer, with rows from the bottom. False if it cannot. */
bool hw__gl_read_target(hw__gl_device *device, const hw__read_source *source);

void hw__gl_release_targets(hw__gl_device *device);

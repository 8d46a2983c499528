/* Framebuffers: the window or what stands in for it, and textures that are drawn to or read. */
#pragma once

#include "render/gl/device.h"

/** Each binds a framebuffer to draw to, and returns false if it cannot be used. */
bool hw__gl_bind_window(hw__gl_device *device);
bool hw__gl_bind_target(hw__gl_device *device, const hw__pass *pass);
/** Lets go of the textures that were drawn to or read. */
void hw__gl_detach_textures(hw__gl_device *device);
/** Copies `rect` of a texture or the window (slot 0) to the bound pack buffer, as RGBA8. */
bool hw__gl_read_target(hw__gl_device *device, uint32_t texture, hw_rect rect);
void hw__gl_release_targets(hw__gl_device *device);

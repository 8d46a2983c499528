#include "render/gl/present.h"

#include "base/common.h"
#include "render/gl/targets.h"

#include <string.h>

bool hw__gl_fence_passed(const hw__gl_device *device, GLsync fence, bool wait) {
    const GLuint64 timeout_ns = wait ? HW_SECONDS(1) : 0;
    while (device->gl->ClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, timeout_ns) ==
           GL_TIMEOUT_EXPIRED) {
        if (!wait) {
            return false;
        }
    }
    return true;
}

static void forget_oldest_frame(hw__gl_device *device) {
    device->gl->DeleteSync(device->frames[0]);
    device->frame_count--;
    memmove(device->frames, device->frames + 1, device->frame_count * sizeof(GLsync));
}

void hw__gl_throttle(hw__backend *backend, uint32_t frames) {
    hw__gl_device *device = hw__gl_device_of(backend);
    GLsync fence = device->gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) {
        device->frames[device->frame_count++] = fence;
    }
    while (device->frame_count >= HW__CLAMP(frames, 1, HW__GL_MOST_FRAMES)) {
        hw__gl_fence_passed(device, device->frames[0], true);
        forget_oldest_frame(device);
    }
}

void hw__gl_swap(hw__backend *backend, bool vsync) {
    hw__gl_context *context = hw__gl_device_of(backend)->context;
    if (context->ops->swap) {
        context->ops->swap(context, vsync);
    }
}

/* Mesa's swap returns at once, and it looks for a free buffer at the first call that draws. */
void hw__gl_acquire(hw__backend *backend) {
    hw__gl_device *device = hw__gl_device_of(backend);
    if (device->context->ops->swap && !backend->software) {
        hw__gl_touch_window(device);
    }
}

void hw__gl_release_frames(hw__gl_device *device) {
    while (device->frame_count > 0) {
        forget_oldest_frame(device);
    }
}

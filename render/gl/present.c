#include "render/gl/present.h"

#include "base/common.h"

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

void hw__gl_present(hw__backend *backend, bool vsync, uint32_t max_gpu_frames) {
    hw__gl_device *device = hw__gl_device_of(backend);
    if (device->context->ops->swap) {
        device->context->ops->swap(device->context, vsync);
    }
    GLsync fence = device->gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    if (fence) {
        device->frames[device->frame_count++] = fence;
    }
    while (device->frame_count >= HW__CLAMP(max_gpu_frames, 1, HW__GL_MOST_FRAMES)) {
        hw__gl_fence_passed(device, device->frames[0], true);
        forget_oldest_frame(device);
    }
}

void hw__gl_release_frames(hw__gl_device *device) {
    while (device->frame_count > 0) {
        forget_oldest_frame(device);
    }
}

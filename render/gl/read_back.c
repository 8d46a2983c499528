#include "render/gl/read_back.h"

#include "render/gl/present.h"
#include "render/gl/targets.h"

#include <string.h>

enum { PIXEL_BYTES = 4 };

static size_t row_bytes(const hw__gl_read *read) {
    return (size_t)read->width * PIXEL_BYTES;
}

static size_t image_bytes(const hw__gl_read *read) {
    return row_bytes(read) * (size_t)read->height;
}

static void forget_fence(const GladGLContext *gl, hw__gl_read *read) {
    gl->DeleteSync(read->fence);
    read->fence = NULL;
}

void hw__gl_begin_read(hw__backend *backend, uint32_t read_slot, uint32_t texture, hw_rect rect,
                       int32_t source_height) {
    hw__gl_device *device = hw__gl_device_of(backend);
    const GladGLContext *gl = device->gl;
    hw__gl_read *read = &device->reads[read_slot];
    forget_fence(gl, read);
    read->width = rect.width;
    read->height = rect.height;
    read->opaque = texture == 0;
    if (!read->buffer) {
        gl->GenBuffers(1, &read->buffer);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, read->buffer);
    gl->BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)image_bytes(read), NULL, GL_STREAM_READ);
    if (hw__gl_read_target(device, texture, hw__gl_flip(rect, source_height))) {
        read->fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static void copy_upright(const hw__gl_read *read, const uint8_t *from_bottom, uint8_t *rgba) {
    const size_t row = row_bytes(read);
    const size_t size = image_bytes(read);
    for (size_t at = 0; at < size; at += row) {
        memcpy(rgba + at, from_bottom + size - row - at, row);
    }
    /* A window shows no alpha, whatever its framebuffer holds. */
    for (size_t at = PIXEL_BYTES - 1; read->opaque && at < size; at += PIXEL_BYTES) {
        rgba[at] = UINT8_MAX;
    }
}

bool hw__gl_end_read(hw__backend *backend, uint32_t read_slot, bool wait, uint8_t *rgba) {
    hw__gl_device *device = hw__gl_device_of(backend);
    const GladGLContext *gl = device->gl;
    hw__gl_read *read = &device->reads[read_slot];
    if (read->fence && !hw__gl_fence_passed(device, read->fence, wait)) {
        return false;
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, read->buffer);
    const uint8_t *pixels = read->fence ? gl->MapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY) : NULL;
    if (pixels) {
        copy_upright(read, pixels, rgba);
        gl->UnmapBuffer(GL_PIXEL_PACK_BUFFER);
    } else {
        memset(rgba, 0, image_bytes(read));
        hw__fail_once(device->reporter, HW_ERROR_GPU,
                      "hw_read_back: the driver cannot read its source, so the image is blank");
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    forget_fence(gl, read);
    return true;
}

void hw__gl_release_reads(hw__gl_device *device) {
    for (uint32_t i = 0; i < HW__READ_SLOTS; i++) {
        forget_fence(device->gl, &device->reads[i]);
        device->gl->DeleteBuffers(1, &device->reads[i].buffer);
    }
}

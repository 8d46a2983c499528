#include "render/gl/read_back.h"

#include "render/gl/present.h"
#include "render/gl/targets.h"

#include <string.h>

static size_t row_bytes(const hw__gl_read *read) {
    return (size_t)read->width * hw__format_of(read->format)->block_bytes;
}

static size_t image_bytes(const hw__gl_read *read) {
    return row_bytes(read) * (size_t)read->height;
}

static void forget_fence(const GladGLContext *gl, hw__gl_read *read) {
    gl->DeleteSync(read->fence);
    read->fence = NULL;
}

void hw__gl_begin_read(hw__backend *backend, uint32_t read_slot, const hw__read_source *source) {
    hw__gl_device *device = hw__gl_device_of(backend);
    const GladGLContext *gl = device->gl;
    hw__gl_read *read = &device->reads[read_slot];
    forget_fence(gl, read);
    read->width = source->rect.width;
    read->height = source->rect.height;
    read->format = source->format;
    read->opaque = source->texture == 0;
    if (!read->buffer) {
        gl->GenBuffers(1, &read->buffer);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, read->buffer);
    gl->BufferData(GL_PIXEL_PACK_BUFFER, (GLsizeiptr)image_bytes(read), NULL, GL_STREAM_READ);
    if (hw__gl_read_target(device, source)) {
        read->fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, 0);
}

static void copy_upright(const hw__gl_read *read, const uint8_t *from_bottom, uint8_t *pixels) {
    const size_t row = row_bytes(read);
    const size_t size = image_bytes(read);
    for (size_t at = 0; at < size; at += row) {
        memcpy(pixels + at, from_bottom + size - row - at, row);
    }
    /* A window shows no alpha, whatever its framebuffer holds. */
    for (size_t at = 3; read->opaque && at < size; at += 4) {
        pixels[at] = UINT8_MAX;
    }
}

bool hw__gl_end_read(hw__backend *backend, uint32_t read_slot, bool wait, uint8_t *pixels) {
    hw__gl_device *device = hw__gl_device_of(backend);
    const GladGLContext *gl = device->gl;
    hw__gl_read *read = &device->reads[read_slot];
    if (read->fence && !hw__gl_fence_passed(device, read->fence, wait)) {
        return false;
    }
    gl->BindBuffer(GL_PIXEL_PACK_BUFFER, read->buffer);
    const uint8_t *mapped = read->fence ? gl->MapBuffer(GL_PIXEL_PACK_BUFFER, GL_READ_ONLY) : NULL;
    if (mapped) {
        copy_upright(read, mapped, pixels);
        gl->UnmapBuffer(GL_PIXEL_PACK_BUFFER);
    } else {
        memset(pixels, 0, image_bytes(read));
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

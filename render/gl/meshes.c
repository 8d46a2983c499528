#include "render/gl/meshes.h"

#include "render/gl/vertex_arrays.h"

#include <string.h>

enum {
    /* Asking for errors makes a threaded driver catch up, which is too dear for the small meshes
     * that are replaced every frame. */
    UNCHECKED_BYTES = 1 << 20,
};

static bool allocate_storage(const hw__gl_device *device, const hw__gl_mesh *mesh) {
    const size_t bytes = hw__mesh_bytes(&mesh->spec);
    const bool checked = !mesh->spec.changes || bytes > UNCHECKED_BYTES;
    if (checked) {
        hw__gl_take_error(device->gl);
    }
    device->gl->BindBuffer(GL_ARRAY_BUFFER, mesh->buffer);
    device->gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)bytes, NULL,
                           mesh->spec.changes ? GL_STREAM_DRAW : GL_STATIC_DRAW);
    return !checked || hw__gl_take_error(device->gl) == GL_NO_ERROR;
}

hw_result hw__gl_define_mesh(hw__backend *backend, uint32_t slot, const hw__mesh_spec *spec,
                             hw__reporter *reporter) {
    hw__gl_device *device = hw__gl_device_of(backend);
    if (!HW__ARRAY_RESERVE(device->allocator, &device->meshes, slot + 1)) {
        return hw__fail_memory(reporter, "mesh");
    }
    hw__gl_mesh *mesh = &device->meshes.items[slot];
    if (!mesh->buffer) {
        device->gl->GenBuffers(1, &mesh->buffer);
    }
    if (memcmp(&mesh->spec.layout, &spec->layout, sizeof spec->layout) != 0) {
        mesh->edition = ++device->mesh_editions;
        for (size_t i = 0; i < HW__GL_COPY_ARRAYS; i++) {
            mesh->copy_arrays[i].mesh_edition = 0;
        }
    }
    mesh->spec = *spec;
    mesh->defined = true;
    if (!allocate_storage(device, mesh)) {
        hw__gl_release_mesh(device, slot, false);
        return hw__fail(reporter, HW_ERROR_GPU, "mesh: the driver has no room for its %zu bytes",
                        hw__mesh_bytes(spec));
    }
    return HW_OK;
}

void hw__gl_write_mesh(hw__backend *backend, uint32_t slot, size_t offset, hw_bytes bytes) {
    hw__gl_device *device = hw__gl_device_of(backend);
    const hw__gl_mesh *mesh = HW__GL_SLOT(device->meshes, slot);
    if (mesh && mesh->defined && bytes.size > 0) {
        device->gl->BindBuffer(GL_ARRAY_BUFFER, mesh->buffer);
        device->gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)offset, (GLsizeiptr)bytes.size,
                                  bytes.data);
    }
}

void hw__gl_release_mesh(hw__gl_device *device, uint32_t slot, bool recycle) {
    hw__gl_mesh *mesh = HW__GL_SLOT(device->meshes, slot);
    if (!mesh || !mesh->buffer) {
        return;
    }
    /* Emptied first, since another mesh's vertex array may still hold on to the buffer. */
    device->gl->BindBuffer(GL_ARRAY_BUFFER, mesh->buffer);
    device->gl->BufferData(GL_ARRAY_BUFFER, 0, NULL, GL_STREAM_DRAW);
    mesh->defined = false;
    if (!recycle || !mesh->spec.changes) {
        hw__gl_release_vertex_arrays(device, mesh);
        device->gl->DeleteBuffers(1, &mesh->buffer);
        *mesh = (hw__gl_mesh){0};
    }
}

void hw__gl_stream_renew(hw__gl_device *device, hw__gl_stream *stream, GLenum target, size_t size) {
    /* A size that seldom changes lets the driver hand the same few blocks round. */
    if (size > stream->capacity) {
        stream->capacity = size + size / 2;
    }
    device->gl->BindBuffer(target, stream->buffer);
    device->gl->BufferData(target, (GLsizeiptr)stream->capacity, NULL, GL_STREAM_DRAW);
}

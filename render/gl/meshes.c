#include "render/gl/meshes.h"

#include "render/gl/bindings.h"

#include <string.h>

enum {
    INSTANCE_VECTORS = HW__GL_ATTRIBUTES - HW_MAX_ATTRIBUTES,
    /* Asking for errors makes a threaded driver catch up, which is too dear for the small meshes
     * that are replaced every frame. */
    UNCHECKED_BYTES = 1 << 20,
};

_Static_assert(sizeof(hw__instance) == INSTANCE_VECTORS * sizeof(float[4]), "one vec4 a location");

static const struct {
    GLint size;
    GLenum type;
} FORMATS[] = {
    [HW_ATTRIBUTE_FLOAT] = {1, GL_FLOAT},
    [HW_ATTRIBUTE_FLOAT2] = {2, GL_FLOAT},
    [HW_ATTRIBUTE_FLOAT3] = {3, GL_FLOAT},
    [HW_ATTRIBUTE_FLOAT4] = {4, GL_FLOAT},
    [HW_ATTRIBUTE_UNORM8X4] = {4, GL_UNSIGNED_BYTE},
    [HW_ATTRIBUTE_SNORM8X4] = {4, GL_BYTE},
    [HW_ATTRIBUTE_UNORM16X2] = {2, GL_UNSIGNED_SHORT},
    [HW_ATTRIBUTE_SNORM16X4] = {4, GL_SHORT},
    [HW_ATTRIBUTE_UINT] = {1, GL_UNSIGNED_INT},
};

/* Feeds a location of the bound vertex array from `mesh`, if that has such an attribute. */
static void point_attribute(const GladGLContext *gl, GLuint location, const hw__gl_mesh *mesh) {
    const hw_attribute attribute = mesh->spec.layout.attributes[location];
    if (attribute.format == HW_ATTRIBUTE_NONE) {
        gl->DisableVertexAttribArray(location);
        return;
    }
    const GLint size = FORMATS[attribute.format].size;
    const GLenum type = FORMATS[attribute.format].type;
    const GLsizei stride = (GLsizei)mesh->spec.layout.stride;
    const void *offset = hw__gl_offset(attribute.offset);
    gl->BindBuffer(GL_ARRAY_BUFFER, mesh->buffer);
    gl->EnableVertexAttribArray(location);
    if (attribute.format == HW_ATTRIBUTE_UINT) {
        gl->VertexAttribIPointer(location, size, type, stride, offset);
    } else {
        gl->VertexAttribPointer(location, size, type, type != GL_FLOAT, stride, offset);
    }
}

/* GL 3.3 has no base instance, so the pointers move instead. */
static void point_instances(hw__gl_device *device, hw__gl_mesh *mesh, uint32_t first_instance) {
    mesh->first_instance = first_instance;
    device->gl->BindBuffer(GL_ARRAY_BUFFER, device->instances.buffer);
    for (GLuint i = 0; i < INSTANCE_VECTORS; i++) {
        const size_t offset = first_instance * sizeof(hw__instance) + i * sizeof(float[4]);
        device->gl->VertexAttribPointer(HW_MAX_ATTRIBUTES + i, 4, GL_FLOAT, GL_FALSE,
                                        sizeof(hw__instance), hw__gl_offset(offset));
    }
}

static void create_objects(hw__gl_device *device, hw__gl_mesh *mesh) {
    const GladGLContext *gl = device->gl;
    gl->GenBuffers(1, &mesh->buffer);
    gl->GenVertexArrays(1, &mesh->vertex_array);
    hw__gl_bind_vertex_array(device, mesh->vertex_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffer);
    for (GLuint location = HW_MAX_ATTRIBUTES; location < HW__GL_ATTRIBUTES; location++) {
        gl->EnableVertexAttribArray(location);
        gl->VertexAttribDivisor(location, 1);
    }
    point_instances(device, mesh, 0);
}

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
        create_objects(device, mesh);
    }
    const bool new_layout = memcmp(&mesh->spec.layout, &spec->layout, sizeof spec->layout) != 0;
    mesh->spec = *spec;
    mesh->defined = true;
    if (!allocate_storage(device, mesh)) {
        hw__gl_release_mesh(device, slot, false);
        return hw__fail(reporter, HW_ERROR_GPU, "mesh: the driver has no room for its %zu bytes",
                        hw__mesh_bytes(spec));
    }
    if (new_layout) {
        hw__gl_bind_vertex_array(device, mesh->vertex_array);
        for (GLuint location = 0; location < HW_MAX_ATTRIBUTES; location++) {
            point_attribute(device->gl, location, mesh);
        }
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
    /* Emptied first, since the vertex array of the copies may still hold on to the buffer. */
    device->gl->BindBuffer(GL_ARRAY_BUFFER, mesh->buffer);
    device->gl->BufferData(GL_ARRAY_BUFFER, 0, NULL, GL_STREAM_DRAW);
    mesh->defined = false;
    if (!recycle || !mesh->spec.changes) {
        hw__gl_bind_vertex_array(device, 0);
        device->gl->DeleteVertexArrays(1, &mesh->vertex_array);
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

void hw__gl_bind_mesh(hw__gl_device *device, hw__gl_mesh *mesh, uint32_t first_instance) {
    hw__gl_bind_vertex_array(device, mesh->vertex_array);
    if (mesh->first_instance != first_instance) {
        point_instances(device, mesh, first_instance);
    }
}

void hw__gl_bind_copies(hw__gl_device *device, const hw__gl_mesh *mesh, const hw__gl_mesh *copies,
                        const hw__instance *instance) {
    const GladGLContext *gl = device->gl;
    hw__gl_bind_vertex_array(device, device->copies_array);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffer);
    for (GLuint location = 0; location < HW_MAX_ATTRIBUTES; location++) {
        const bool is_free = mesh->spec.layout.attributes[location].format == HW_ATTRIBUTE_NONE;
        point_attribute(gl, location, is_free ? copies : mesh);
        gl->VertexAttribDivisor(location, is_free);
    }
    const float *vectors[INSTANCE_VECTORS] = {instance->rows[0], instance->rows[1],
                                              instance->rows[2], instance->color, instance->params};
    for (GLuint i = 0; i < INSTANCE_VECTORS; i++) {
        gl->VertexAttrib4fv(HW_MAX_ATTRIBUTES + i, vectors[i]);
    }
}

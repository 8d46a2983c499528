#include "render/gl/vertex_arrays.h"

#include "render/gl/bindings.h"

#include <string.h>

enum {
    INSTANCE_VECTORS = HW__GL_ATTRIBUTES - HW_MAX_ATTRIBUTES,
    INSTANCE_BINDING = HW_MAX_ATTRIBUTES, /* each location below it has the binding of its number */
    NEVER_ADVANCE = 1 << 30,              /* as a divisor: more copies than a mesh can hold */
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

/* Binds an array, which is made if need be, with its instances advancing every `divisor`. */
static void bind_array(hw__gl_device *device, hw__gl_vertex_array *array, GLuint divisor) {
    const GladGLContext *gl = device->gl;
    if (array->name) {
        hw__gl_bind_vertex_array(device, array->name);
        return;
    }
    gl->GenVertexArrays(1, &array->name);
    hw__gl_bind_vertex_array(device, array->name);
    for (GLuint i = 0; i < INSTANCE_VECTORS; i++) {
        const GLuint location = HW_MAX_ATTRIBUTES + i;
        gl->EnableVertexAttribArray(location);
        gl->VertexAttribDivisor(location, divisor);
        if (gl->ARB_vertex_attrib_binding) {
            gl->VertexAttribFormat(location, 4, GL_FLOAT, GL_FALSE, i * (GLuint)sizeof(float[4]));
            gl->VertexAttribBinding(location, INSTANCE_BINDING);
        }
    }
    array->first_instance = UINT32_MAX;
}

/* One call, except on a driver that has only GL 3.3's way: a pointer for each attribute. */
static void point_instances(const GladGLContext *gl, hw__gl_vertex_array *array,
                            hw__gl_instances instances) {
    if (array->first_instance == instances.first && array->instances_edition == instances.edition) {
        return;
    }
    array->first_instance = instances.first;
    array->instances_edition = instances.edition;
    const size_t start = instances.first * sizeof(hw__instance);
    if (gl->ARB_vertex_attrib_binding) {
        gl->BindVertexBuffer(INSTANCE_BINDING, instances.buffer, (GLintptr)start,
                             sizeof(hw__instance));
        return;
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, instances.buffer);
    for (GLuint i = 0; i < INSTANCE_VECTORS; i++) {
        gl->VertexAttribPointer(HW_MAX_ATTRIBUTES + i, 4, GL_FLOAT, GL_FALSE, sizeof(hw__instance),
                                hw__gl_offset(start + i * sizeof(float[4])));
    }
}

void hw__gl_bind_mesh(hw__gl_device *device, hw__gl_mesh *mesh, hw__gl_instances instances) {
    hw__gl_vertex_array *array = &mesh->own_array;
    bind_array(device, array, 1);
    if (array->mesh_edition != mesh->edition) {
        array->mesh_edition = mesh->edition;
        device->gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffer);
        for (GLuint location = 0; location < HW_MAX_ATTRIBUTES; location++) {
            point_attribute(device->gl, location, mesh);
        }
    }
    point_instances(device->gl, array, instances);
}

/* Brings the array that is set up for `mesh` to the front, or else the one longest unused. */
static hw__gl_vertex_array *choose_array(hw__gl_mesh *copies, const hw__gl_mesh *mesh) {
    hw__gl_vertex_array *arrays = copies->copy_arrays;
    size_t found = 0;
    while (found + 1 < HW__GL_COPY_ARRAYS && arrays[found].mesh_edition != mesh->edition) {
        found++;
    }
    const hw__gl_vertex_array chosen = arrays[found];
    memmove(&arrays[1], &arrays[0], found * sizeof *arrays);
    arrays[0] = chosen;
    return arrays;
}

void hw__gl_bind_copies(hw__gl_device *device, const hw__gl_mesh *mesh, hw__gl_mesh *copies,
                        hw__gl_instances instances) {
    const GladGLContext *gl = device->gl;
    hw__gl_vertex_array *array = choose_array(copies, mesh);
    bind_array(device, array, NEVER_ADVANCE);
    if (array->mesh_edition != mesh->edition) {
        array->mesh_edition = mesh->edition;
        gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, mesh->buffer);
        for (GLuint location = 0; location < HW_MAX_ATTRIBUTES; location++) {
            const bool is_free = mesh->spec.layout.attributes[location].format == HW_ATTRIBUTE_NONE;
            point_attribute(gl, location, is_free ? copies : mesh);
            gl->VertexAttribDivisor(location, is_free);
        }
    }
    point_instances(gl, array, instances);
}

void hw__gl_release_vertex_arrays(hw__gl_device *device, hw__gl_mesh *mesh) {
    hw__gl_bind_vertex_array(device, 0);
    device->gl->DeleteVertexArrays(1, &mesh->own_array.name);
    for (size_t i = 0; i < HW__GL_COPY_ARRAYS && mesh->copy_arrays[i].name; i++) {
        device->gl->DeleteVertexArrays(1, &mesh->copy_arrays[i].name);
    }
}

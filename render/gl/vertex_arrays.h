/* Feeding a draw's attributes. A vertex array is set up once for a mesh's layout; from draw to draw
 * only the place of its instances changes. */
#pragma once

#include "render/gl/device.h"

/** Where a draw's instances are: in the frame's stream, or in the mesh of a batch. */
typedef struct hw__gl_instances {
    GLuint buffer;
    uint64_t edition; /* of that mesh; zero for the stream */
    uint32_t first;
} hw__gl_instances;

void hw__gl_bind_mesh(hw__gl_device *device, hw__gl_mesh *mesh, hw__gl_instances instances);

/** Binds a mesh to be drawn once for each vertex of `copies`, all as the first of `instances`. */
void hw__gl_bind_copies(hw__gl_device *device, const hw__gl_mesh *mesh, hw__gl_mesh *copies,
                        hw__gl_instances instances);

void hw__gl_release_vertex_arrays(hw__gl_device *device, hw__gl_mesh *mesh);

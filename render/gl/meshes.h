/* Vertex data: each mesh's buffer, and the stream of instances. */
#pragma once

#include "render/gl/device.h"

hw_result hw__gl_define_mesh(hw__backend *backend, uint32_t slot, const hw__mesh_spec *spec,
                             hw__reporter *reporter);
void hw__gl_write_mesh(hw__backend *backend, uint32_t slot, size_t offset, hw_bytes bytes);
/** With `recycle`, a mesh that changes gives up its storage and keeps its objects. */
void hw__gl_release_mesh(hw__gl_device *device, uint32_t slot, bool recycle);
/** Binds a stream to `target` with fresh storage, so that writing never waits for the GPU. */
void hw__gl_stream_renew(hw__gl_device *device, hw__gl_stream *stream, GLenum target, size_t size);

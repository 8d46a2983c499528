/* A mesh or a texture on its way to the GPU, which can be sent whole or in slices. */
#pragma once

#include "render/device/backend.h"

typedef struct hw__transfer {
    hw__resource_kind kind;
    uint64_t id;
    union {
        hw__mesh_spec mesh;
        hw__texture_spec texture;
    };
    bool is_transient;
    bool is_in_place; /* of a texture: its maker writes its pixels to `bytes` */
    bool is_measured; /* of a mesh: it has `bounds` */
    hw__box bounds;
    struct hw__batch *batch; /* the plan of a batch, whose instances this mesh holds */
    unsigned char *bytes;    /* laid out as the spec says; its maker frees them */
    size_t size;             /* zero for a texture with no pixels */

    /* How far it has come. */
    bool defined;
    size_t sent;
    uint32_t level, layer;
    int32_t row;
} hw__transfer;

/** Checks a descriptor, and fills in all of `transfer` but its id and its bytes. */
hw_result hw__transfer_plan_mesh(hw__transfer *transfer, const hw_mesh_desc *desc,
                                 hw__reporter *reporter, const char *where);
hw_result hw__transfer_plan_texture(hw__transfer *transfer, const hw_texture_desc *desc,
                                    hw__reporter *reporter, const char *where);

/** For a texture whose maker fills `bytes`, and so gives only the size of its pixels. */
hw_result hw__transfer_plan_in_place(hw__transfer *transfer, const hw_texture_desc *desc,
                                     hw__reporter *reporter, const char *where);

/** Fills `bytes` from the descriptor that the transfer was planned from, and measures a mesh that
 *  is not transient. */
void hw__transfer_pack(hw__transfer *transfer, const void *desc);

/** Builds the mipmaps of a texture in place, once its maker has written it. */
void hw__transfer_finish(hw__transfer *transfer);

/** What it will occupy on the GPU. */
size_t hw__transfer_gpu_bytes(const hw__transfer *transfer);

/** Render thread: sends about `slice_bytes` more. An error has been reported, and is final. */
hw_result hw__transfer_advance(hw__transfer *transfer, hw__backend *backend, size_t slice_bytes,
                               hw__reporter *reporter);

static inline bool hw__transfer_is_done(const hw__transfer *transfer) {
    return transfer->defined && transfer->sent == transfer->size;
}

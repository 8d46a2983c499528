#include "render/resources/transfer.h"

#include "base/common.h"
#include "base/pool.h"
#include "render/resources/batch.h"
#include "render/resources/mipmap.h"

hw_result hw__transfer_plan_mesh(hw__transfer *transfer, const hw_mesh_desc *desc,
                                 hw__reporter *reporter, const char *where) {
    *transfer = (hw__transfer){.kind = HW__MESH};
    const hw_result result = hw__mesh_spec_of(desc, &transfer->mesh, reporter, where);
    transfer->size = result == HW_OK ? hw__mesh_bytes(&transfer->mesh) : 0;
    return result;
}

hw_result hw__transfer_plan_texture(hw__transfer *transfer, const hw_texture_desc *desc,
                                    hw__reporter *reporter, const char *where) {
    *transfer = (hw__transfer){.kind = HW__TEXTURE};
    const hw_result result = hw__texture_spec_of(desc, &transfer->texture, reporter, where);
    transfer->size =
        result == HW_OK && desc->pixels.data ? hw__texture_bytes(&transfer->texture) : 0;
    return result;
}

hw_result hw__transfer_plan_in_place(hw__transfer *transfer, const hw_texture_desc *desc,
                                     hw__reporter *reporter, const char *where) {
    const bool is_reordered = desc->levels > 1 && (desc->layers > 1 || desc->cube);
    if (desc->pixels.data || is_reordered) {
        return hw__fail(reporter, HW_ERROR_ARGUMENT,
                        "%s: pixels.data, and levels of several layers or a cube, need "
                        "a copy; use hw_load_texture",
                        where);
    }
    hw_texture_desc filled = *desc;
    filled.pixels.data = ""; /* planning asks only whether there are any */
    const hw_result result = hw__transfer_plan_texture(transfer, &filled, reporter, where);
    transfer->is_in_place = true;
    return result;
}

void hw__transfer_pack(hw__transfer *transfer, const void *desc) {
    if (transfer->batch) {
        hw__batch_pack(transfer);
    } else if (transfer->kind == HW__MESH) {
        transfer->is_measured =
            !transfer->is_transient && hw__mesh_measure(desc, &transfer->mesh, &transfer->bounds);
        hw__mesh_pack(desc, &transfer->mesh, transfer->bytes);
    } else if (transfer->size > 0 && !transfer->is_in_place) {
        const hw_texture_desc *texture = desc;
        hw__texture_pack(texture->pixels.data, &transfer->texture, transfer->bytes);
    }
}

void hw__transfer_finish(hw__transfer *transfer) {
    if (transfer->is_in_place && transfer->texture.builds_levels) {
        hw__texture_build_levels(&transfer->texture, transfer->bytes);
    }
}

size_t hw__transfer_gpu_bytes(const hw__transfer *transfer) {
    return transfer->kind == HW__MESH
               ? transfer->size
               : hw__texture_bytes(&transfer->texture) * (1 + transfer->texture.samples);
}

static void send_mesh_bytes(hw__transfer *transfer, hw__backend *backend, size_t slice_bytes) {
    const hw_bytes slice = {transfer->bytes + transfer->sent,
                            HW__MIN(slice_bytes, transfer->size - transfer->sent)};
    backend->ops->write_mesh(backend, hw__id_index(transfer->id), transfer->sent, slice);
    transfer->sent += slice.size;
}

/* Sends at least one row of blocks, and never crosses into the next layer. */
static void send_texture_rows(hw__transfer *transfer, hw__backend *backend, size_t slice_bytes) {
    const hw__texture_spec *spec = &transfer->texture;
    const hw_rect whole = hw__texture_level_rect(spec, transfer->level);
    const size_t row_bytes =
        hw__texture_rect_bytes(spec, (hw_rect){.width = whole.width, .height = 1});
    const size_t wanted_rows =
        HW__MAX(slice_bytes / row_bytes, 1) * hw__format_of(spec->format)->block_px;
    const int32_t rows = (int32_t)HW__MIN(wanted_rows, (size_t)(whole.height - transfer->row));
    const hw__texture_region region = {
        transfer->level, transfer->layer, {0, transfer->row, whole.width, rows}};
    const hw_bytes slice = {transfer->bytes + transfer->sent,
                            hw__texture_rect_bytes(spec, region.rect)};
    backend->ops->write_texture(backend, hw__id_index(transfer->id), &region, slice);

    transfer->sent += slice.size;
    transfer->row += rows;
    if (transfer->row == whole.height) {
        transfer->row = 0;
        transfer->layer = (transfer->layer + 1) % spec->layers;
        transfer->level += transfer->layer == 0;
    }
}

hw_result hw__transfer_advance(hw__transfer *transfer, hw__backend *backend, size_t slice_bytes,
                               hw__reporter *reporter) {
    const bool is_mesh = transfer->kind == HW__MESH;
    if (!transfer->defined) {
        const uint32_t slot = hw__id_index(transfer->id);
        const hw_result result =
            is_mesh ? backend->ops->define_mesh(backend, slot, &transfer->mesh, reporter)
                    : backend->ops->define_texture(backend, slot, &transfer->texture, reporter);
        if (result != HW_OK) {
            return result;
        }
        transfer->defined = true;
    }
    const size_t start = transfer->sent;
    if ((transfer->size - start) * 2 / 3 < slice_bytes) {
        slice_bytes = transfer->size - start; /* a sliver left over could wait a whole frame */
    }
    while (transfer->sent < transfer->size && transfer->sent - start < slice_bytes) {
        (is_mesh ? send_mesh_bytes : send_texture_rows)(transfer, backend,
                                                        slice_bytes - (transfer->sent - start));
    }
    return HW_OK;
}

#include "loader/load.h"

#include "base/common.h"
#include "loader/loaders.h"
#include "render/resources/batch.h"

#include <string.h>

static const hw_allocator *allocator_of(const hw__loader *loader) {
    return loader->team->resources->allocator;
}

static void keep_message(hw_load *load, const hw_error *error) {
    const size_t size = strlen(error->message) + 1;
    load->message = hw__allocate(allocator_of(load->loader), size);
    if (load->message) {
        memcpy(load->message, error->message, size);
    }
}

void hw__load_run(hw_load *load, hw__loader *loader) {
    const hw_content_type_desc *type = &load->type->desc;
    const hw__scope scope = hw__activity_enter(&loader->activity, HW__DOING_LOAD, type->name);
    loader->reporter.error.code = HW_OK;
    load->loader = loader;
    load->bytes = type->data_size;
    load->request.loader = loader->index;
    load->request.data = hw__allocate_zeroed(allocator_of(loader), 1, type->data_size);

    const hw_result result = load->request.data
                                 ? type->load(load, &load->request, type->user)
                                 : hw__fail_memory(&loader->reporter, "the content's data");
    load->needs_unload = result == HW_OK;
    if (result != HW_OK) {
        hw__fail(&loader->reporter, result, "its load function returned error %d", (int)result);
    }
    load->upload.result = loader->reporter.error.code;
    if (load->upload.result != HW_OK) {
        keep_message(load, &loader->reporter.error);
    }
    hw__activity_leave(&loader->activity, scope);
}

void hw__load_undo(hw_load *load, hw__loader *loader) {
    const hw_content_type_desc *type = &load->type->desc;
    if (load->needs_unload && type->unload) {
        const hw__scope scope = hw__activity_enter(&loader->activity, HW__DOING_UNLOAD, type->name);
        type->unload(load->request.data, type->user);
        hw__activity_leave(&loader->activity, scope);
    }
    while (load->batches) {
        hw__batch_free(HW__CONTAINER(hw__chain_pop(&load->batches), hw__batch, node));
    }
    hw__free(allocator_of(loader), load->request.data);
    hw__free(allocator_of(loader), load->message);
    load->message = NULL;
}

const char *hw__load_message(const hw_load *load) {
    if (load->message) {
        return load->message;
    }
    return load->upload.result == HW_ERROR_GPU ? "the driver refused its upload" : "out of memory";
}

/* ---- What `load` may call ---- */

static bool on_its_loader(const hw_load *load, const char *function) {
    if (load->loader->id == hw__this_thread()) {
        return true;
    }
    hw__log(&load->loader->team->logger, HW_LOG_ERROR,
            "%s: called from a thread other than the load's own", function);
    return false;
}

static uint64_t stage(hw_load *load, hw__transfer *transfer, const void *desc, const char *where) {
    hw__loader *loader = load->loader;
    const hw_allocator *allocator = allocator_of(loader);
    hw__upload *upload = &load->upload;
    hw__staging_block *block =
        HW__ARRAY_RESERVE(allocator, &upload->transfers, upload->transfers.count + 1)
            ? hw__staging_take(&loader->staging, allocator, transfer->size)
            : NULL;
    if (!block) {
        hw__fail_memory(&loader->reporter, where);
        return 0;
    }
    hw__chain_push(&load->staging, &block->node);
    transfer->bytes = block->bytes;
    transfer->id =
        hw__resource_reserve(loader->team->resources, transfer->kind, &loader->reporter, where);
    if (transfer->id != 0) {
        hw__transfer_pack(transfer, desc);
        upload->transfers.items[upload->transfers.count++] = *transfer;
        load->bytes += hw__transfer_gpu_bytes(transfer);
    }
    hw__activity_beat(&loader->activity);
    return transfer->id;
}

hw_mesh hw_load_mesh(hw_load *load, const hw_mesh_desc *desc) {
    hw__transfer transfer;
    if (!on_its_loader(load, __func__) ||
        hw__transfer_plan_mesh(&transfer, desc, &load->loader->reporter, __func__) != HW_OK) {
        return (hw_mesh){0};
    }
    return (hw_mesh){stage(load, &transfer, desc, __func__)};
}

hw_texture hw_load_texture(hw_load *load, const hw_texture_desc *desc) {
    hw__transfer transfer;
    if (!on_its_loader(load, __func__) ||
        hw__transfer_plan_texture(&transfer, desc, &load->loader->reporter, __func__) != HW_OK) {
        return (hw_texture){0};
    }
    return (hw_texture){stage(load, &transfer, desc, __func__)};
}

hw_batch hw_load_batch(hw_load *load, const hw_batch_desc *desc) {
    hw__transfer transfer;
    if (!on_its_loader(load, __func__) ||
        hw__batch_plan(&transfer, desc, load->loader->team->resources, &load->loader->reporter,
                       __func__) != HW_OK) {
        return (hw_batch){0};
    }
    hw__chain_push(&load->batches, &transfer.batch->node);
    load->bytes += 2 * transfer.batch->size; /* the plan, and the updater's copy */
    return (hw_batch){stage(load, &transfer, desc, __func__)};
}

void hw_load_add_bytes(hw_load *load, uint64_t bytes) {
    const uint64_t most = UINT64_C(1) << 44; /* beyond any budget, and far from overflowing a sum */
    if (on_its_loader(load, __func__)) {
        load->bytes = HW__MIN(load->bytes + HW__MIN(bytes, most), most);
    }
}

bool hw_load_should_stop(hw_load *load) {
    if (on_its_loader(load, __func__)) {
        hw__activity_beat(&load->loader->activity);
    }
    return hw__load_is_cancelled(load);
}

void hw_load_progress(hw_load *load, float fraction) {
    if (on_its_loader(load, __func__)) {
        atomic_store_explicit(&load->progress, fraction > 0 ? HW__MIN(fraction, 1) : 0,
                              memory_order_relaxed);
        hw__activity_beat(&load->loader->activity);
    }
}

hw_result hw_load_fail(hw_load *load, const char *format, ...) {
    if (on_its_loader(load, __func__)) {
        va_list arguments;
        va_start(arguments, format);
        hw__fail_v(&load->loader->reporter, HW_ERROR_LOAD, format, arguments);
        va_end(arguments);
    }
    return HW_ERROR_LOAD;
}

#include "loader/load.h"

#include "base/common.h"
#include "loader/loaders.h"
#include "render/resources/batch.h"
#include "render/resources/edits.h"

#include <stdio.h>
#include <string.h>

static const hw_allocator *allocator_of(const hw__loader *loader) {
    return loader->team->resources->allocator;
}

bool hw__bytes_append(hw__bytes *bytes, const hw_allocator *allocator, hw_bytes more) {
    if (more.size > UINT32_MAX || !HW__ARRAY_RESERVE(allocator, bytes, bytes->count + more.size)) {
        return false;
    }
    if (more.size > 0) {
        memcpy(bytes->items + bytes->count, more.data, more.size);
        bytes->count += (uint32_t)more.size;
    }
    return true;
}

/* ---- Stages ---- */

/* A span's name must outlive the load, so a label is kept only while there is a trace. */
static hw__scope enter(const hw_load *load, hw__loader *loader, hw__doing doing) {
    const char *name = load->type->desc.name;
    if (loader->activity.spans && load->label.count > 0) {
        const size_t size = strlen(name) + 1 + load->label.count;
        char *both = hw__arena_take(&loader->traced_names, allocator_of(loader), size);
        if (both) {
            snprintf(both, size, "%s %s", name, load->label.items);
            name = both;
        }
    }
    return hw__activity_enter(&loader->activity, doing, name);
}

static void unload(hw_load *load, hw__loader *loader) {
    const hw_content_type_desc *type = &load->type->desc;
    if (load->needs_unload && type->unload) {
        const hw__scope scope = enter(load, loader, HW__DOING_UNLOAD);
        type->unload(load->request.data, type->user);
        hw__activity_leave(&loader->activity, scope);
    }
    load->needs_unload = false;
}

static void call(hw_load *load, hw_load_stage *stage, bool is_first) {
    hw__loader *loader = load->loader;
    const hw__scope scope = enter(load, loader, HW__DOING_LOAD);
    const size_t first_new = load->upload.transfers.count;
    const hw_result result = stage(load, &load->request, load->type->desc.user);
    for (size_t i = first_new;
         i < load->upload.transfers.count && result == HW_OK && !hw__load_is_cancelled(load); i++) {
        hw__transfer_finish(&load->upload.transfers.items[i]);
    }
    hw__activity_leave(&loader->activity, scope);
    load->needs_unload |= is_first && result == HW_OK;
    if (result != HW_OK) {
        hw__fail(&loader->reporter, result, "its load function returned error %d", (int)result);
    }
}

static void run_stage(hw_load *load) {
    const hw_content_type_desc *type = &load->type->desc;
    hw__loader *loader = load->loader;
    hw_load_stage *then = load->then;
    load->then = NULL;
    if (load->upload.result != HW_OK) {
        return; /* it suspended, and then failed */
    }
    if (load->fault.count > 0) {
        hw__fail(&loader->reporter, HW_ERROR_LOAD, "%s", load->fault.items);
    } else if (!then && load->stage == 0) {
        load->size = (hw__size){.bytes = type->data_size};
        load->request.data = hw__allocate_zeroed(allocator_of(loader), 1, type->data_size);
        if (load->request.data) {
            call(load, type->load, true);
        } else {
            hw__fail_memory(&loader->reporter, "the content's data");
        }
    } else if ((then || type->finish) && !hw__load_is_cancelled(load)) {
        call(load, HW__OR(then, type->finish), false);
    }
}

void hw__load_run(hw_load *load, hw__loader *loader) {
    const hw_error *error = &loader->reporter.error;
    loader->reporter.error.code = HW_OK;
    load->loader = loader;
    load->request.loader = loader->index;
    atomic_store_explicit(&load->is_running, true, memory_order_relaxed);
    run_stage(load);
    atomic_store_explicit(&load->is_running, false, memory_order_relaxed);
    if (error->code != HW_OK) {
        load->upload.result = error->code;
        const size_t size = strlen(error->message) + 1;
        load->message = hw__allocate(allocator_of(loader), size);
        if (load->message) {
            memcpy(load->message, error->message, size);
        }
        unload(load, loader); /* a failure is remembered for long, and is not in the budget */
    }
}

void hw__load_undo(hw_load *load, hw__loader *loader) {
    unload(load, loader);
    while (load->batches) {
        hw__batch_free(HW__CONTAINER(hw__chain_pop(&load->batches), hw__batch, node));
    }
    hw__free(allocator_of(loader), load->request.data);
    hw__free(allocator_of(loader), load->message);
    load->message = NULL;
}

/* ---- Suspending ---- */

static void let_go(hw_load *load) {
    hw__loaders *loaders = load->team;
    if (atomic_fetch_sub(&load->holds, 1) == 1) {
        hw__queue_push(&loaders->requests.resumed, &load->upload.node);
        hw__semaphore_post_up_to(&loaders->work, loaders->count);
    }
}

bool hw_load_resume(hw_suspension suspension) {
    hw_load *load = suspension.load;
    if (!load || suspension.id == 0 ||
        !atomic_compare_exchange_strong(&load->suspension, &suspension.id, 0)) {
        return false;
    }
    let_go(load);
    return true;
}

static void resume_to_stop(hw_load *load) {
    hw_load_resume((hw_suspension){load, atomic_load(&load->suspension)});
}

/* This and hw__load_stop each write one of `suspension` and `cancelled` and then read the other, so
 * at least one of them sees both. */
void hw__load_park(hw_load *load) {
    if (hw__load_is_cancelled(load) || load->upload.result != HW_OK) {
        resume_to_stop(load);
    }
    let_go(load);
}

void hw__load_stop(hw_load *load) {
    atomic_store(&load->upload.cancelled, true);
    resume_to_stop(load);
}

/* ---- On the updater ---- */

void hw__load_set_fault(hw_load *load, const char *format, ...) {
    hw__reporter text = {0};
    va_list arguments;
    va_start(arguments, format);
    hw__fail_v(&text, HW_ERROR_LOAD, format, arguments);
    va_end(arguments);
    if (load->fault.count == 0 &&
        !hw__bytes_append(&load->fault, load->team->resources->allocator,
                          (hw_bytes){text.error.message, strlen(text.error.message) + 1})) {
        load->upload.result = HW_ERROR_MEMORY;
    }
}

const char *hw__load_message(const hw_load *load) {
    if (load->message || load->fault.count > 0) {
        return HW__OR(load->message, load->fault.items);
    }
    return load->upload.result == HW_ERROR_GPU ? "the driver refused its upload" : "out of memory";
}

void hw__load_free(hw_load *load, const hw_allocator *allocator) {
    HW__ARRAY_FREE(allocator, &load->upload.transfers);
    HW__ARRAY_FREE(allocator, &load->params);
    HW__ARRAY_FREE(allocator, &load->label);
    HW__ARRAY_FREE(allocator, &load->fault);
    HW__ARRAY_FREE(allocator, &load->settled_needs);
    HW__ARRAY_FREE(allocator, &load->edges);
    HW__ARRAY_FREE(allocator, &load->needs);
    HW__ARRAY_FREE(allocator, &load->materials);
    HW__ARRAY_FREE(allocator, &load->copies);
    hw__free(allocator, load);
}

/* ---- What a stage may call ---- */

static bool on_its_loader(const hw_load *load, const char *function) {
    if (load->loader->id == hw__this_thread()) {
        return true;
    }
    hw__log(&load->loader->team->logger, HW_LOG_ERROR,
            "%s: called from a thread other than the load's own", function);
    return false;
}

/* What a load that is short of slots is given. It is never live. */
#define NO_SLOT (UINT64_C(1) << 32)

/* Zero if the load alone takes more slots than there are. */
static uint64_t reserve(hw_load *load, hw__resource_kind kind, const char *where) {
    hw__pool *pool = &load->team->resources->pools[kind];
    if (++load->size.slots[kind] > pool->capacity) {
        hw__resources_report_limit(load->team->resources, kind, &load->loader->reporter, where);
        return 0;
    }
    const uint64_t id = load->is_short ? 0 : hw__pool_reserve(pool);
    load->is_short = id == 0;
    return HW__OR(id, NO_SLOT);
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
    transfer->id = reserve(load, transfer->kind, where);
    load->size.bytes += hw__transfer_gpu_bytes(transfer);
    if (hw__id_index(transfer->id) != 0) {
        hw__transfer_pack(transfer, desc);
        upload->transfers.items[upload->transfers.count++] = *transfer;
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

hw_texture hw_load_texture_in_place(hw_load *load, const hw_texture_desc *desc, void **pixels) {
    hw__transfer transfer;
    *pixels = NULL;
    if (!on_its_loader(load, __func__) ||
        hw__transfer_plan_in_place(&transfer, desc, &load->loader->reporter, __func__) != HW_OK) {
        return (hw_texture){0};
    }
    const hw_texture texture = {stage(load, &transfer, desc, __func__)};
    *pixels = texture.id != 0 ? transfer.bytes : NULL;
    return texture;
}

hw_batch hw_load_batch(hw_load *load, const hw_batch_desc *desc) {
    hw__transfer transfer;
    if (!on_its_loader(load, __func__) ||
        hw__batch_plan(&transfer, desc, load->team->resources, &load->loader->reporter, __func__) !=
            HW_OK) {
        return (hw_batch){0};
    }
    hw__chain_push(&load->batches, &transfer.batch->node);
    load->size.bytes += 2 * transfer.batch->size; /* the plan, and the updater's copy */
    return (hw_batch){stage(load, &transfer, desc, __func__)};
}

hw_material hw_load_material(hw_load *load, const hw_material_desc *desc) {
    if (!on_its_loader(load, __func__) ||
        hw__material_check(desc, &load->loader->reporter, __func__) != HW_OK) {
        return (hw_material){0};
    }
    const hw_allocator *allocator = allocator_of(load->loader);
    const uint32_t uniforms_at = load->copies.count;
    if (!HW__ARRAY_RESERVE(allocator, &load->materials, load->materials.count + 1) ||
        !hw__bytes_append(&load->copies, allocator, desc->uniforms)) {
        hw__fail_memory(&load->loader->reporter, __func__);
        return (hw_material){0};
    }
    const uint64_t id = reserve(load, HW__MATERIAL, __func__);
    load->size.bytes += desc->uniforms.size;
    if (hw__id_index(id) != 0) {
        hw__material_set_layer(load->team->resources, id, hw__material_layer_of(desc));
        load->materials.items[load->materials.count++] =
            (hw__planned_material){id, *desc, uniforms_at};
    }
    return (hw_material){id};
}

uint32_t hw_load_need(hw_load *load, const hw_need_desc *need) {
    if (!on_its_loader(load, __func__)) {
        return 0;
    }
    const hw_allocator *allocator = allocator_of(load->loader);
    const hw_bytes label = {need->label, need->label ? strlen(need->label) + 1 : 0};
    const uint32_t index = load->needs.count;
    const uint32_t at = load->copies.count;
    if (need->params.size > 0 && !need->params.data) {
        hw__fail(&load->loader->reporter, HW_ERROR_ARGUMENT, "%s: params has no data", __func__);
    } else if (!HW__ARRAY_RESERVE(allocator, &load->needs, index + 1) ||
               !hw__bytes_append(&load->copies, allocator, need->params) ||
               !hw__bytes_append(&load->copies, allocator, label)) {
        hw__fail_memory(&load->loader->reporter, __func__);
    } else {
        load->needs.items[load->needs.count++] =
            (hw__need){need->type,           need->key,     at, (uint32_t)need->params.size,
                       (uint32_t)label.size, need->optional};
    }
    return index;
}

hw_suspension hw_load_suspend(hw_load *load, hw_load_stage *then) {
    if (!on_its_loader(load, __func__)) {
        return (hw_suspension){0};
    }
    if (!then || load->then) {
        hw__fail(&load->loader->reporter, HW_ERROR_ARGUMENT,
                 "%s: then is NULL, or this stage has already suspended", __func__);
        return (hw_suspension){0};
    }
    load->then = then;
    atomic_store(&load->holds, 2);
    atomic_store(&load->suspension, ++load->suspensions);
    return (hw_suspension){load, load->suspensions};
}

void hw_load_add_bytes(hw_load *load, uint64_t bytes) {
    const uint64_t most = UINT64_C(1) << 44; /* beyond any budget, and far from overflowing a sum */
    if (on_its_loader(load, __func__)) {
        load->size.bytes = HW__MIN(load->size.bytes + HW__MIN(bytes, most), most);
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

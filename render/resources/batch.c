/* A batch from its adoption on. */
#include "render/resources/batch.h"

#include "base/common.h"

#include <string.h>

void hw__batch_free(hw__batch *batch) {
    if (batch) {
        hw__free(batch->allocator, (void *)batch->draws);
        hw__free(batch->allocator, batch);
    }
}

/* Widens `bounds` to hold `mesh` under every transform that lies between the notes' extremes. */
static void enclose(hw__box *bounds, const hw__batch_notes *notes, const hw__box *mesh) {
    for (size_t row = 0; row < 3; row++) {
        const float *least = notes->least[row], *most = notes->most[row];
        float low = least[3], high = most[3];
        for (size_t i = 0; i < 3; i++) {
            const float ends[4] = {least[i] * mesh->low[i], least[i] * mesh->high[i],
                                   most[i] * mesh->low[i], most[i] * mesh->high[i]};
            low += HW__MIN(HW__MIN(ends[0], ends[1]), HW__MIN(ends[2], ends[3]));
            high += HW__MAX(HW__MAX(ends[0], ends[1]), HW__MAX(ends[2], ends[3]));
        }
        bounds->low[row] = HW__MIN(bounds->low[row], low);
        bounds->high[row] = HW__MAX(bounds->high[row], high);
    }
}

static void measure(hw__resources *resources, hw__batch *batch) {
    static const hw__box point;
    if (batch->bounding == HW__BOUNDS_GIVEN || batch->call_count == 0) {
        return;
    }
    batch->bounds = hw__empty_box();
    batch->bounding = HW__BOUNDS_MEASURED;
    for (uint32_t i = 0; i < batch->call_count; i++) {
        const hw__box *box = NULL;
        if (hw__resource_is_live(resources, HW__MESH, batch->calls[i].mesh.id)) {
            hw__mesh_facts *mesh = &resources->meshes[hw__id_index(batch->calls[i].mesh.id)];
            mesh->is_batched = true;
            box = mesh->is_measured && !batch->notes[i].instances.id ? &mesh->bounds : NULL;
        }
        batch->bounding = box ? batch->bounding : HW__BOUNDS_PARTIAL;
        enclose(&batch->bounds, &batch->notes[i], box ? box : &point);
    }
}

void hw__batches_measure(hw__resources *resources) {
    const hw__pool *pool = &resources->pools[HW__MESH];
    for (uint32_t slot = 1; slot <= pool->capacity; slot++) {
        if (pool->live_ids[slot] != 0 && resources->batches[slot]) {
            measure(resources, resources->batches[slot]);
        }
    }
}

static void *same_place_in(hw__batch *copy, const hw__batch *plan, const void *pointer) {
    return pointer ? (char *)copy + ((const char *)pointer - (const char *)plan) : NULL;
}

void hw__batch_adopt(hw__resources *resources, uint32_t slot, const hw__batch *plan) {
    hw__batch *batch = resources->batches[slot] = hw__allocate(resources->allocator, plan->size);
    if (!batch) {
        hw__fail_memory(resources->reporter, "a batch");
        return;
    }
    memcpy(batch, plan, plan->size);
    batch->runs = same_place_in(batch, plan, plan->runs);
    batch->calls = same_place_in(batch, plan, plan->calls);
    batch->notes = same_place_in(batch, plan, plan->notes);
    for (uint32_t i = 0; i < batch->call_count; i++) {
        batch->calls[i].extras = same_place_in(batch, plan, plan->calls[i].extras);
        hw_bytes *uniforms = &batch->notes[i].state.uniforms;
        uniforms->data = same_place_in(batch, plan, uniforms->data);
    }
    measure(resources, batch);
}

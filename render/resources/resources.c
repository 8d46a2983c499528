#include "render/resources/resources.h"

#include "base/common.h"
#include "render/resources/batch.h"

static const struct {
    const char *name;
    const char *limit;
} kinds[HW__RESOURCE_KINDS] = {
    [HW__MESH] = {"mesh", "max_meshes"},
    [HW__TEXTURE] = {"texture", "max_textures"},
    [HW__SHADER] = {"shader", "max_shaders"},
    [HW__MATERIAL] = {"material", "max_materials"},
};

static const char *const owner_names[] = {
    [HW__OWNED_BY_ENGINE] = "the engine",
    [HW__OWNED_BY_CONTENT] = "content, and goes when that is evicted",
    [HW__OWNED_BY_FRAME] = "the frame, and goes when that ends",
};

bool hw__resources_init(hw__resources *resources, const hw_allocator *allocator,
                        const hw_limits *limits, hw__reporter *reporter) {
    const uint32_t capacities[HW__RESOURCE_KINDS] = {
        [HW__MESH] = limits->max_meshes,
        [HW__TEXTURE] = limits->max_textures,
        [HW__SHADER] = limits->max_shaders,
        [HW__MATERIAL] = limits->max_materials,
    };
    resources->allocator = allocator;
    resources->reporter = reporter;
    for (int kind = 0; kind < HW__RESOURCE_KINDS; kind++) {
        resources->slots[kind] = HW__NEW_ARRAY(allocator, hw__resource, capacities[kind] + 1);
        if (!resources->slots[kind] ||
            !hw__pool_init(&resources->pools[kind], allocator, capacities[kind])) {
            return false;
        }
    }
    resources->meshes = HW__NEW_ARRAY(allocator, hw__mesh_facts, limits->max_meshes + 1);
    resources->textures = HW__NEW_ARRAY(allocator, hw__texture_spec, limits->max_textures + 1);
    resources->shader_outcomes =
        HW__NEW_ARRAY(allocator, hw__shader_outcome, limits->max_shaders + 1);
    resources->materials = HW__NEW_ARRAY(allocator, hw__material_facts, limits->max_materials + 1);
    resources->batches = HW__NEW_ARRAY(allocator, hw__batch *, limits->max_meshes + 1);
    resources->layers = HW__NEW_ARRAY(allocator, _Atomic uint8_t, limits->max_materials + 1);
    return resources->batches && resources->layers && resources->meshes && resources->textures &&
           resources->shader_outcomes && resources->materials;
}

void hw__resources_free(hw__resources *resources) {
    const hw_allocator *allocator = resources->allocator;
    for (uint32_t slot = 1; resources->batches && slot <= resources->pools[HW__MESH].capacity;
         slot++) {
        hw__batch_free(resources->batches[slot]);
    }
    hw__free(allocator, (void *)resources->batches);
    hw__free(allocator, (void *)resources->layers);
    for (int kind = 0; kind < HW__RESOURCE_KINDS; kind++) {
        hw__pool_free(&resources->pools[kind], allocator);
        hw__free(allocator, resources->slots[kind]);
    }
    hw__free(allocator, resources->meshes);
    hw__free(allocator, resources->textures);
    hw__free(allocator, resources->shader_outcomes);
    hw__free(allocator, resources->materials);
    HW__ARRAY_FREE(allocator, &resources->transients);
    hw__commands_free(&resources->pending, allocator);
}

void hw__resources_report_limit(const hw__resources *resources, hw__resource_kind kind,
                                hw__reporter *reporter, const char *where) {
    hw__fail(reporter, HW_ERROR_LIMIT, "%s: all %u %s slots are in use; raise limits.%s", where,
             resources->pools[kind].capacity, kinds[kind].name, kinds[kind].limit);
}

uint64_t hw__resource_reserve(hw__resources *resources, hw__resource_kind kind,
                              hw__reporter *reporter, const char *where) {
    const uint64_t id = hw__pool_reserve(&resources->pools[kind]);
    if (id == 0) {
        hw__resources_report_limit(resources, kind, reporter, where);
    }
    return id;
}

hw_result hw__resource_check(hw__resources *resources, hw__resource_kind kind, uint64_t id,
                             const char *where) {
    if (hw__resource_is_live(resources, kind, id)) {
        return HW_OK;
    }
    return hw__fail(resources->reporter, HW_ERROR_STALE, "%s: the %s is %s", where,
                    kinds[kind].name, id == 0 ? "not set" : "stale");
}

void hw__resource_adopt(hw__resources *resources, hw__resource_kind kind, uint64_t id,
                        hw__owner owner) {
    hw__pool_make_live(&resources->pools[kind], id);
    resources->slots[kind][hw__id_index(id)].owner = owner;
}

/* A mesh that is in a batch keeps the bounds of all that it has been, so that they soon settle. */
static void note_mesh(hw__resources *resources, const hw__transfer *transfer, bool is_update) {
    const hw__mesh_spec *spec = &transfer->mesh;
    hw__mesh_facts *facts = &resources->meshes[hw__id_index(transfer->id)];
    const hw__mesh_facts old = *facts;
    *facts = (hw__mesh_facts){spec->vertex_count, HW__OR(spec->index_count, spec->vertex_count),
                              transfer->is_measured, is_update && old.is_batched, transfer->bounds};
    bool has_grown = facts->is_measured != old.is_measured;
    for (size_t i = 0; facts->is_batched && facts->is_measured && old.is_measured && i < 3; i++) {
        hw__box *bounds = &facts->bounds;
        has_grown |= bounds->low[i] < old.bounds.low[i] || bounds->high[i] > old.bounds.high[i];
        bounds->low[i] = HW__MIN(bounds->low[i], old.bounds.low[i]);
        bounds->high[i] = HW__MAX(bounds->high[i], old.bounds.high[i]);
    }
    if (facts->is_batched && has_grown) {
        hw__batches_measure(resources);
    }
}

void hw__resource_adopt_transfer(hw__resources *resources, const hw__transfer *transfer,
                                 hw__owner owner) {
    const uint32_t slot = hw__id_index(transfer->id);
    const bool is_update = hw__resource_is_live(resources, transfer->kind, transfer->id);
    hw__resource_adopt(resources, transfer->kind, transfer->id, owner);
    if (transfer->kind == HW__TEXTURE) {
        resources->textures[slot] = transfer->texture;
    } else {
        note_mesh(resources, transfer, is_update);
    }
    if (transfer->batch) {
        hw__batch_adopt(resources, slot, transfer->batch);
    }
}

void hw__resource_doom(hw__resources *resources, hw__resource_kind kind, uint64_t id) {
    uint32_t *first = &resources->pending.deletions.first[kind];
    hw__pool_retire(&resources->pools[kind], id);
    resources->slots[kind][hw__id_index(id)].next_deletion = *first;
    *first = hw__id_index(id);
}

hw_result hw__resource_check_is_hosts(hw__resources *resources, hw__resource_kind kind, uint64_t id,
                                      const char *where) {
    if (hw__resource_check(resources, kind, id, where) != HW_OK) {
        return HW_ERROR_STALE;
    }
    const hw__owner owner = resources->slots[kind][hw__id_index(id)].owner;
    if (owner != HW__OWNED_BY_HOST) {
        return hw__fail(resources->reporter, HW_ERROR_ARGUMENT, "%s: the %s belongs to %s", where,
                        kinds[kind].name, owner_names[owner]);
    }
    return HW_OK;
}

hw_result hw__resource_destroy(hw__resources *resources, hw__resource_kind kind, uint64_t id,
                               const char *where) {
    if (id == 0) {
        return HW_OK;
    }
    const hw_result result = hw__resource_check_is_hosts(resources, kind, id, where);
    if (result == HW_OK) {
        hw__resource_doom(resources, kind, id);
    }
    return result;
}

uint32_t hw__resources_held(const hw__resources *resources, hw__resource_kind kind) {
    const uint32_t idle_transients =
        resources->transient_slots -
        HW__MIN(resources->transients.count, resources->transient_slots);
    return resources->pools[kind].live + (kind == HW__MESH ? idle_transients : 0);
}

void hw__resources_end_frame(hw__resources *resources, hw__commands *commands) {
    for (uint32_t i = 0; i < resources->transients.count; i++) {
        hw__pool_retire(&resources->pools[HW__MESH], resources->transients.items[i]);
    }
    resources->transient_slots = HW__MAX(resources->transient_slots, resources->transients.count);
    resources->transients.count = 0;
    resources->frames_ended++;
    HW__SWAP(hw__commands, resources->pending, *commands);
    hw__commands_reset(&resources->pending);
}

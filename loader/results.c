/* The updater's side of a load: what it counts as, its handles, and who keeps it alive. */
#include "loader/entry.h"

#include "render/resources/edits.h"

static bool copy(hw__bytes *to, const hw_allocator *allocator, const hw__bytes *from) {
    to->count = 0;
    return hw__bytes_append(to, allocator, (hw_bytes){from->items, from->count});
}

hw_load *hw__result_create(hw__content *content, const hw__entry *entry) {
    const hw_allocator *allocator = content->resources->allocator;
    hw_load *load = content->spare_loads ? hw__load_of(hw__chain_pop(&content->spare_loads))
                                         : HW__NEW(allocator, hw_load);
    if (!load) {
        return NULL;
    }
    if (!copy(&load->params, allocator, &entry->params) ||
        !copy(&load->label, allocator, &entry->label)) {
        hw__chain_push(&content->spare_loads, &load->upload.node);
        return NULL;
    }
    load->team = &content->loaders;
    load->type = entry->type;
    load->entry = hw__table_index(&content->table, entry);
    load->edition = entry->edition;
    load->request = (hw_load_request){entry->key, entry->version,
                                      .params = {load->params.items, load->params.count}};
    load->loader = NULL;
    load->users = 1;
    load->stage = load->redo_stage = load->upload.transfers_done = 0;
    load->fault.count = load->edges.count = load->needs.count = load->copies.count = 0;
    load->is_short = false;
    load->upload.result = HW_OK;
    atomic_store_explicit(&load->upload.cancelled, false, memory_order_relaxed);
    atomic_store_explicit(&load->progress, 0, memory_order_relaxed);
    entry->type->uses++;
    content->loads++;
    return load;
}

void hw__result_count(hw__content *content, hw_load *load, hw__size size) {
    hw__size_subtract(&content->taken, &load->counted);
    hw__size_add(&content->taken, &size);
    load->counted = size;
}

void hw__result_adopt(hw__content *content, hw_load *load) {
    hw__resources *resources = content->resources;
    for (uint32_t i = 0; i < load->upload.transfers.count; i++) {
        hw__resource_adopt_transfer(resources, &load->upload.transfers.items[i],
                                    HW__OWNED_BY_CONTENT);
    }
    hw__reporter unheard = {0}; /* the failure of the load is the one message */
    resources->reporter = &unheard;
    for (uint32_t i = 0; i < load->materials.count && unheard.error.code == HW_OK; i++) {
        hw__planned_material *material = &load->materials.items[i];
        hw_bytes *uniforms = &material->desc.uniforms;
        uniforms->data = uniforms->size > 0 ? load->copies.items + material->uniforms_at : NULL;
        hw__material_define(resources, material->id, &material->desc, HW__OWNED_BY_CONTENT,
                            "hw_load_material");
    }
    resources->reporter = content->reporter;
    load->upload.result = unheard.error.code;
    load->is_adopted = unheard.error.code == HW_OK;
    if (load->is_adopted) {
        hw__size_add(&content->adopted, &load->counted);
    } else {
        hw__load_set_fault(load, "%s", unheard.error.message);
    }
}

void hw__result_empty(hw__content *content, hw_load *load) {
    for (uint32_t i = 0; i < load->upload.transfers.count; i++) {
        const hw__transfer *transfer = &load->upload.transfers.items[i];
        hw__resource_doom(content->resources, transfer->kind, transfer->id);
    }
    for (uint32_t i = 0; i < load->materials.count; i++) {
        hw__resource_doom(content->resources, HW__MATERIAL, load->materials.items[i].id);
    }
    load->upload.transfers.count = load->materials.count = 0;
    if (load->is_adopted) {
        load->is_adopted = false;
        hw__size_subtract(&content->adopted, &load->counted);
        hw__size_subtract(&content->superseded, &load->counted);
    }
    hw__result_count(content, load, (hw__size){0});
}

static void send_to_undo(hw__content *content, hw_load *load) {
    if (!load->loader) {
        hw__result_recycle(content, load);
        return;
    }
    hw__queue_push(&content->loaders.requests.to_undo, &load->upload.node);
    hw__semaphore_post_up_to(&content->loaders.work, content->loaders.count);
}

/* Leaves the edge's `held` for hw__result_recycle, and adds it to `unused` if that was its last
 * user. */
static void cut_edge(hw__content *content, hw__edge *edge, hw__node **unused) {
    hw__entry *need = hw__entry_at(content, edge->entry);
    edge->entry = 0;
    content->edges--;
    if (--need->needed_by == 0 && need->type->removed) {
        hw__entry_open(content, need);
    } else if (need->needed_by == 0 && need->place == HW__PLACE_NEEDED) {
        hw__entry_shelve(content, need, false);
    }
    if (edge->held && --edge->held->users == 0) {
        hw__chain_push(unused, &edge->held->upload.node);
    }
}

/* A chain rather than recursion, since needs may be nested to any depth. */
static void discard(hw__content *content, hw__node *unused) {
    while (unused) {
        hw_load *load = hw__load_of(hw__chain_pop(&unused));
        hw__result_empty(content, load);
        for (uint32_t i = 0; i < load->edges.count; i++) {
            if (load->edges.items[i].entry != 0) {
                cut_edge(content, &load->edges.items[i], &unused);
            }
        }
        if (load->readers == 0) {
            send_to_undo(content, load);
        }
    }
}

void hw__result_keep_failed_needs(hw__content *content, hw_load *load) {
    hw__node *unused = NULL;
    for (uint32_t i = 0; i < load->edges.count; i++) {
        hw__edge *edge = &load->edges.items[i];
        if (edge->state == HW_CONTENT_FAILED) {
            continue;
        }
        cut_edge(content, edge, &unused);
        if (edge->held && !load->needs_unload) {
            edge->held->readers--;
            edge->held = NULL;
        }
    }
    discard(content, unused);
}

void hw__result_release(hw__content *content, hw_load *load) {
    if (--load->users == 0) {
        load->upload.node.next = NULL;
        discard(content, &load->upload.node);
    }
}

void hw__result_recycle(hw__content *content, hw_load *load) {
    for (uint32_t i = 0; i < load->edges.count; i++) {
        hw_load *held = load->edges.items[i].held;
        if (held && --held->readers == 0 && held->users == 0) {
            hw__queue_push(&content->loaders.requests.to_undo, &held->upload.node);
            hw__loaders_signal(&content->loaders);
        }
    }
    load->type->uses--;
    content->loads--;
    hw__chain_push(&content->spare_loads, &load->upload.node);
}

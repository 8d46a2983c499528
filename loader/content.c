#include "loader/entry.h"

hw__content *hw__content_create(const hw__content_desc *desc) {
    const hw_limits *limits = desc->limits;
    const hw_allocator *allocator = desc->resources->allocator;
    hw__content *content = HW__NEW(allocator, hw__content);
    if (!content) {
        return NULL;
    }
    *content = (hw__content){
        .resources = desc->resources,
        .reporter = desc->resources->reporter,
        .names = desc->names,
        .types = HW__NEW_ARRAY(allocator, hw__content_type, limits->max_content_types + 1),
        .max_entries = limits->max_content,
        .budget_bytes = limits->content_bytes,
        .cache_bytes = limits->cache_bytes,
        .deterministic = desc->deterministic,
        .frame = 1,
    };
    if (!hw__loaders_init(&content->loaders, desc, content->types) || !content->types ||
        !hw__pool_init(&content->type_ids, allocator, limits->max_content_types)) {
        hw__content_destroy(content);
        return NULL;
    }
    return content;
}

hw__activity *hw__content_loader_activity(hw__content *content, uint32_t loader) {
    return &content->loaders.each[loader].activity;
}

hw_result hw__content_start(hw__content *content) {
    return hw__loaders_start(&content->loaders, content->reporter);
}

/* Closing is removing every type, and then going through the motions of frames until the last load
 * has come home. */
void hw__content_close(hw__content *content) {
    for (uint32_t i = 0; i < content->open.count; i++) {
        hw__entry *entry = hw__entry_at(content, content->open.items[i]);
        if (hw__entry_is_queued(entry)) { /* first, or it would take a stopped load's place */
            hw__entry_cancel(content, entry);
        }
    }
    while (hw__pool_used(&content->type_ids) > 0) {
        for (uint32_t slot = 1; slot <= content->type_ids.capacity; slot++) {
            if (content->type_ids.live_ids[slot] != 0) {
                hw__content_type_remove(content,
                                        (hw_content_type){content->type_ids.live_ids[slot]});
            }
        }
        hw__content_end_frame(content, HW__CONTENT_HELD_FRAME);
        hw__uploads_abandon(content->loaders.uploads);
        if (content->loads > 0) {
            hw__semaphore_wait(&content->loaders.news, HW_FOREVER);
        }
        hw__content_admit(content, false);
        hw__content_begin_frame(content, HW__CONTENT_HELD_FRAME);
    }
    hw__loaders_stop(&content->loaders);
}

void hw__content_destroy(hw__content *content) {
    if (!content) {
        return;
    }
    const hw_allocator *allocator = content->resources->allocator;
    while (content->spare_loads) {
        hw__load_free(hw__load_of(hw__chain_pop(&content->spare_loads)), allocator);
    }
    hw__loaders_free(&content->loaders);
    hw__table_free(&content->table, allocator);
    hw__pool_free(&content->type_ids, allocator);
    hw__free(allocator, content->types);
    HW__ARRAY_FREE(allocator, &content->open);
    HW__ARRAY_FREE(allocator, &content->pins);
    HW__ARRAY_FREE(allocator, &content->walked);
    HW__ARRAY_FREE(allocator, &content->order);
    hw__free(allocator, content);
}

hw_progress hw__content_progress(const hw__content *content) {
    return content->progress;
}

const hw_content_stats *hw__content_stats(const hw__content *content) {
    return &content->stats;
}

bool hw__content_set_budget(hw__content *content, uint64_t bytes) {
    const bool changes = bytes != content->budget_bytes;
    content->budget_bytes = bytes;
    if (changes) {
        hw__settling_begin_era(&content->settling);
    }
    return changes;
}

bool hw__content_is_loading(const hw__content *content) {
    return atomic_load(&content->loaders.in_flight) > 0;
}

bool hw__content_has_results(const hw__content *content) {
    return !hw__queue_is_empty(&content->loaders.results);
}

hw_ns hw__content_loaders_busy_ns(const hw__content *content, hw_ns now_ns) {
    return hw__loaders_busy_ns(&content->loaders, now_ns);
}

hw_ns hw__content_loaders_cpu_ns(const hw__content *content) {
    return hw__loaders_cpu_ns(&content->loaders);
}

bool hw__content_loaders_are_runnable(const hw__content *content) {
    return hw__loaders_are_runnable(&content->loaders);
}

#include "loader/content.h"

hw__content *hw__content_create(const hw__loaders_desc *loaders, const hw_limits *limits,
                                hw__names *names) {
    const hw_allocator *allocator = loaders->resources->allocator;
    hw__content *content = HW__NEW(allocator, hw__content);
    if (!content) {
        return NULL;
    }
    *content = (hw__content){
        .resources = loaders->resources,
        .reporter = loaders->resources->reporter,
        .names = names,
        .types = HW__NEW_ARRAY(allocator, hw__content_type, limits->max_content_types + 1),
        .max_entries = limits->max_content,
        .budget_bytes = limits->content_bytes,
        .frame = 1,
    };
    if (!hw__loaders_init(&content->loaders, loaders) || !content->types ||
        !hw__pool_init(&content->type_ids, allocator, limits->max_content_types)) {
        hw__content_destroy(content);
        return NULL;
    }
    return content;
}

/* Closing is removing every type, and then going through the motions of frames until the last load
 * has come home. */
void hw__content_close(hw__content *content) {
    while (hw__pool_used(&content->type_ids) > 0) {
        for (uint32_t slot = 1; slot <= content->type_ids.capacity; slot++) {
            if (content->type_ids.live_ids[slot] != 0) {
                hw__content_type_remove(content,
                                        (hw_content_type){content->type_ids.live_ids[slot]});
            }
        }
        hw__content_end_frame(content);
        hw__uploads_abandon(&content->loaders.uploads);
        if (content->loads > 0) {
            hw__semaphore_wait(&content->loaders.news, HW_FOREVER);
        }
        hw__content_begin_frame(content, false);
    }
    hw__loaders_stop(&content->loaders);
}

void hw__content_destroy(hw__content *content) {
    if (!content) {
        return;
    }
    const hw_allocator *allocator = content->resources->allocator;
    while (content->spare_loads) {
        hw_load *load = hw__load_of(hw__chain_pop(&content->spare_loads));
        HW__ARRAY_FREE(allocator, &load->upload.transfers);
        HW__ARRAY_FREE(allocator, &load->params);
        hw__free(allocator, load);
    }
    hw__loaders_free(&content->loaders);
    hw__table_free(&content->table, allocator);
    hw__pool_free(&content->type_ids, allocator);
    hw__free(allocator, content->types);
    HW__ARRAY_FREE(allocator, &content->open);
    HW__ARRAY_FREE(allocator, &content->pins);
    HW__ARRAY_FREE(allocator, &content->claims);
    HW__ARRAY_FREE(allocator, &content->order);
    hw__free(allocator, content);
}

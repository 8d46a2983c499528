/* The register of content types. */
#include "loader/entry.h"

#include "base/common.h"

hw_content_type hw__content_type_add(hw__content *content, const hw_content_type_desc *desc) {
    const char *where = "hw_content_type_add";
    if (!desc->load) {
        hw__fail(content->reporter, HW_ERROR_ARGUMENT, "%s: load is NULL", where);
        return (hw_content_type){0};
    }
    const char *name = hw__names_keep(content->names, content->resources->allocator,
                                      HW__OR(desc->name, "content"));
    if (!name) {
        hw__fail_memory(content->reporter, where);
        return (hw_content_type){0};
    }
    const uint64_t id = hw__pool_reserve(&content->type_ids);
    if (id == 0) {
        hw__fail(content->reporter, HW_ERROR_LIMIT,
                 "%s: %s: there are already %u types; raise limits.max_content_types", where, name,
                 content->type_ids.capacity);
        return (hw_content_type){0};
    }
    hw__pool_make_live(&content->type_ids, id);

    /* Field by field: a loader with an old list may be reading `busy_loaders`. */
    hw__content_type *type = &content->types[hw__id_index(id)];
    type->desc = *desc;
    type->desc.name = name;
    type->desc.max_loaders = HW__OR(desc->max_loaders, UINT32_MAX);
    type->desc.max_suspended = HW__OR(desc->max_suspended, 256);
    type->measured = type->largest_bytes = 0;
    type->disabled = type->removed = false;
    return (hw_content_type){id};
}

hw__content_type *hw__content_type_of(hw__content *content, hw_content_type type,
                                      const char *where) {
    if (hw__pool_is_live(&content->type_ids, type.id)) {
        return &content->types[hw__id_index(type.id)];
    }
    hw__fail_once(content->reporter, HW_ERROR_STALE, "%s: the content type is not set, or is stale",
                  where);
    return NULL;
}

hw_result hw__content_type_set_enabled(hw__content *content, hw_content_type type_id, bool enabled,
                                       bool *changed) {
    hw__content_type *type = hw__content_type_of(content, type_id, "hw_content_type_set_enabled");
    if (!type) {
        return HW_ERROR_STALE;
    }
    *changed = type->disabled == enabled;
    type->disabled = !enabled;
    return HW_OK;
}

hw_result hw__content_type_remove(hw__content *content, hw_content_type type_id) {
    hw__content_type *type = hw__content_type_of(content, type_id, "hw_content_type_remove");
    if (!type) {
        return HW_ERROR_STALE;
    }
    hw__pool_retire(&content->type_ids, type_id.id);
    type->removed = true;
    content->types_leaving++;
    content->has_orphans = true;
    for (uint32_t i = 1; i < content->table.entries.count; i++) {
        if (content->table.entries.items[i].type == type) {
            hw__entry_open(content, &content->table.entries.items[i]);
        }
    }
    return HW_OK;
}

void hw__content_types_clean_up(hw__content *content) {
    for (uint32_t slot = 1; content->types_leaving > 0 && slot <= content->type_ids.capacity;
         slot++) {
        hw__content_type *type = &content->types[slot];
        if (type->removed && type->uses == 0) {
            type->removed = false;
            content->types_leaving--;
            if (type->desc.cleanup) {
                type->desc.cleanup(type->desc.user);
            }
            hw__pool_release(&content->type_ids, slot);
        }
    }
}

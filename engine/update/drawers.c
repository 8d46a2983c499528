#include "engine/update/drawers.h"

#include "base/common.h"

hw_drawer hw__drawers_add(hw__drawers *drawers, const hw_drawer_desc *desc) {
    const char *where = "hw_drawer_add";
    if (!desc->draw) {
        hw__fail(drawers->reporter, HW_ERROR_ARGUMENT, "%s: draw is NULL", where);
        return (hw_drawer){0};
    }
    if (drawers->count == drawers->limit) {
        hw__fail(drawers->reporter, HW_ERROR_LIMIT,
                 "%s: there are already %u drawers; raise limits.max_drawers", where,
                 drawers->limit);
        return (hw_drawer){0};
    }
    const char *name =
        hw__names_keep(drawers->names, drawers->allocator, HW__OR(desc->name, "drawer"));
    hw__drawer *drawer = name ? HW__ARRAY_PUSH(drawers->allocator, &drawers->list) : NULL;
    if (!drawer) {
        hw__fail_memory(drawers->reporter, where);
        return (hw_drawer){0};
    }
    *drawer = (hw__drawer){.desc = *desc, .id = ++drawers->last_id, .enabled = true};
    drawer->desc.name = name;
    drawers->count++;
    drawers->untidy = true;
    return (hw_drawer){drawer->id};
}

static hw__drawer *find(hw__drawers *drawers, hw_drawer drawer, const char *where) {
    for (uint32_t i = 0; drawer.id != 0 && i < drawers->list.count; i++) {
        if (drawers->list.items[i].id == drawer.id) {
            return &drawers->list.items[i];
        }
    }
    hw__fail(drawers->reporter, HW_ERROR_STALE, "%s: the drawer is not set, or is stale", where);
    return NULL;
}

hw_result hw__drawers_set_enabled(hw__drawers *drawers, hw_drawer drawer, bool enabled) {
    hw__drawer *found = find(drawers, drawer, "hw_drawer_set_enabled");
    if (!found) {
        return HW_ERROR_STALE;
    }
    found->enabled = enabled;
    return HW_OK;
}

hw_result hw__drawers_remove(hw__drawers *drawers, hw_drawer drawer) {
    hw__drawer *found = find(drawers, drawer, "hw_drawer_remove");
    if (!found) {
        return HW_ERROR_STALE;
    }
    *found = (hw__drawer){0};
    drawers->count--;
    drawers->untidy = true;
    return HW_OK;
}

void hw__drawers_tidy(hw__drawers *drawers) {
    if (!drawers->untidy) {
        return;
    }
    hw__drawer *list = drawers->list.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < drawers->list.count; i++) {
        const hw__drawer drawer = list[i];
        if (drawer.id == 0) {
            continue;
        }
        uint32_t place = kept++;
        for (; place > 0 && list[place - 1].desc.order > drawer.desc.order; place--) {
            list[place] = list[place - 1];
        }
        list[place] = drawer;
    }
    drawers->list.count = kept;
    drawers->untidy = false;
}

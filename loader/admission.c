/* The start of a frame: takes in what the loaders and the render thread have finished. */
#include "loader/entry.h"

#include "base/common.h"

enum { KEY_WORDS = sizeof(hw_key) / sizeof(uint32_t) };

static void collect(hw__content *content) {
    for (hw__node *chain = hw__queue_take_all(&content->loaders.undone); chain;) {
        hw__content_recycle(content, hw__load_of(hw__chain_pop(&chain)));
    }
    for (hw__node *chain = hw__queue_take_all(&content->loaders.results); chain;) {
        hw_load *load = hw__load_of(hw__chain_pop(&chain));
        if (hw__load_is_cancelled(load)) {
            hw__content_discard(content, load);
        } else {
            hw__entry_arrive(content, &content->table.entries.items[load->entry]);
        }
    }
}

/* The sort keys of an entry, from the least significant: the key's halves, then the priority. */
static uint32_t sort_key(const hw__content *content, const hw__entry *entry, uint32_t part) {
    if (part == KEY_WORDS) {
        return ~hw__sort_key_of_float(hw__entry_priority(content, entry));
    }
    const int64_t fields[] = {entry->key.w, entry->key.z, entry->key.y, entry->key.x};
    const uint64_t biased = (uint64_t)fields[part / 2] ^ UINT64_C(1) << 63;
    return (uint32_t)(biased >> part % 2 * 32);
}

static void admit_in_order(hw__content *content) {
    hw__entry *entries = content->table.entries.items;
    hw__sort_item *order = content->order.items;
    uint32_t count = 0;
    for (uint32_t i = 0; i < content->open.count; i++) {
        if (entries[content->open.items[i]].phase == HW__PHASE_ARRIVED) {
            order[count++].value = content->open.items[i];
        }
    }
    for (uint32_t part = 0; part <= KEY_WORDS && count > 1; part++) {
        for (uint32_t i = 0; i < count; i++) {
            order[i].key = sort_key(content, &entries[order[i].value], part);
        }
        hw__sort(order, order + count, count);
    }
    for (uint32_t i = 0; i < count; i++) {
        hw__entry_admit(content, &entries[order[i].value]);
    }
    content->arrivals = 0;
}

bool hw__content_admit(hw__content *content, bool together) {
    hw_content_stats *stats = &content->stats;
    collect(content);
    if (content->arrivals > 0 && (!together || content->awaited == 0)) {
        admit_in_order(content);
        if (stats->resident_bytes > content->budget_bytes) {
            hw__content_share_budget(content,
                                     HW__CONTENT_NEW_FRAME); /* by the last frame's wants */
        }
        stats->peak_bytes = HW__MAX(stats->peak_bytes, stats->resident_bytes);
    }
    return content->awaited == 0;
}

void hw__content_begin_frame(hw__content *content, hw__content_frame frame) {
    if (frame != HW__CONTENT_GATHERING) {
        content->frame++;
        content->wanted_in_frame = 0;
    }
}

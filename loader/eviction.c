/* Puts the table's entries to the budget, and carries out its answer. */
#include "loader/entry.h"

#include "base/common.h"

static uint32_t saturate(uint64_t count) {
    return (uint32_t)HW__MIN(count, UINT32_MAX);
}

/* An entry that holds no memory takes part only when entries themselves must go. */
static bool claim_of(const hw__content *content, const hw__entry *entry, bool table_is_full,
                     hw__claim *claim) {
    const bool wanted = hw__entry_is_wanted(content, entry);
    const bool resident = entry->state == HW_CONTENT_READY;
    const bool asks =
        wanted && hw__entry_size_is_known(entry) && !entry->shown && !entry->type->disabled;
    const bool has_room = resident || (asks && entry->loading);
    *claim = (hw__claim){
        .entry = hw__table_index(&content->table, entry),
        .bytes = resident ? entry->shown->bytes
                 : asks   ? entry->bytes
                          : 0,
        .wanted = wanted,
        .priority = hw__entry_priority(content, entry),
        .idle = saturate(content->frame - entry->wanted_at),
        .seniority = has_room ? saturate(content->grants - entry->granted_at + 1) : 0,
    };
    return resident || asks || (table_is_full && !wanted);
}

static void grant(hw__content *content, hw__entry *entry) {
    if (!entry->shown && !entry->loading) {
        entry->granted_at = ++content->grants;
        hw__entry_request(content, entry);
    }
}

static void refuse(hw__content *content, hw__entry *entry, bool wanted) {
    content->stats.evicted += entry->state == HW_CONTENT_READY;
    hw__entry_cancel(content, entry);
    if (!wanted || entry->shown) {
        hw__entry_clear(content, entry);
    }
    if (wanted) {
        hw__entry_defer(content, entry);
        hw__entry_open(content, entry);
    } else if (entry->open_place == 0) {
        hw__entry_forget(content, entry);
    }
}

void hw__content_share_budget(hw__content *content, hw__content_frame frame) {
    const hw__table *table = &content->table;
    const bool table_is_full = table->count > content->max_entries;
    hw__claim *claims = content->claims.items;
    uint32_t count = 0;
    uint32_t unwanted = 0;
    for (uint32_t i = 1; i < table->entries.count; i++) {
        const hw__entry *entry = &table->entries.items[i];
        if (entry->type && claim_of(content, entry, table_is_full, &claims[count])) {
            unwanted += !claims[count++].wanted;
        }
    }

    /* Freeing an eighth more than is needed keeps this from running again in the next frame. */
    uint32_t surplus =
        hw__content_is_crowded(content, frame) ? (unwanted + 7) / 8 + content->awaited : 0;
    if (table_is_full) {
        surplus += table->count - content->max_entries + content->max_entries / 8;
    }
    hw__budget_share(claims, count, content->budget_bytes, surplus, content->order.items);

    for (uint32_t i = 0; i < count; i++) {
        hw__entry *entry = &table->entries.items[claims[i].entry];
        if (!claims[i].granted) {
            refuse(content, entry, claims[i].wanted);
        } else if (claims[i].wanted) {
            grant(content, entry);
        }
    }
}

/* The graph: edges from loads to the entries that they need. It never has a cycle. */
#include "loader/entry.h"

enum { MAX_FINISHES = 100 };

static void walk_edges(hw__content *content, const hw_load *load, bool skip_granted) {
    for (uint32_t i = 0; load && i < load->edges.count; i++) {
        const uint32_t index = load->edges.items[i].entry;
        hw__entry *need = hw__entry_at(content, index);
        if (index != 0 && need->walked_in != content->walks &&
            !(skip_granted && need->granted_in == content->sharings)) {
            need->walked_in = content->walks;
            content->walked.items[content->walked.count++] = index;
        }
    }
}

void hw__needs_walk(hw__content *content, hw__entry *from, bool skip_granted) {
    from->walked_in = ++content->walks;
    content->walked.items[0] = hw__table_index(&content->table, from);
    content->walked.count = 1;
    for (uint32_t i = 0; content->edges > 0 && i < content->walked.count; i++) {
        const hw__entry *entry = hw__entry_at(content, content->walked.items[i]);
        walk_edges(content, entry->shown, skip_granted);
        walk_edges(content, entry->loading, skip_granted);
    }
}

/* ---- Linking ---- */

static bool closes_cycle(hw__content *content, const hw__entry *parent, hw__entry *need) {
    if (parent->needed_by == 0) {
        return need == parent;
    }
    hw__needs_walk(content, need, false);
    return parent->walked_in == content->walks;
}

/* NULL if it has set the load's fault. */
static hw__entry *entry_for(hw__content *content, hw_load *load, const hw__need *need) {
    if (!hw__pool_is_live(&content->type_ids, need->type.id)) {
        hw__load_set_fault(load, "hw_load_need: the content type is not set, or is stale");
        return NULL;
    }
    hw__content_type *type = &content->types[hw__id_index(need->type.id)];
    hw__entry *entry = hw__table_find(&content->table, type, &need->key);
    if (!entry && hw__content_table_is_full(content)) {
        hw__load_set_fault(load, "hw_load_need: too many keys; raise limits.max_content");
        return NULL;
    }
    entry = entry ? entry : hw__entry_add(content, type, &need->key);
    const char *copies = need->params_size + need->label_size ? load->copies.items + need->at : "";
    if (!entry || !hw__entry_describe(content, entry, (hw_bytes){copies, need->params_size},
                                      need->label_size ? copies + need->params_size : NULL)) {
        hw__load_set_fault(load, "hw_load_need: out of memory");
        return NULL;
    }
    if (closes_cycle(content, hw__entry_at(content, load->entry), entry)) {
        hw__load_set_fault(load, "a cycle: it needs %s, which needs it",
                           hw__entry_name_of(entry).text);
        return NULL;
    }
    return entry;
}

void hw__needs_link(hw__content *content, uint32_t index) {
    const hw_allocator *allocator = content->resources->allocator;
    hw_load *load = hw__entry_at(content, index)->loading;
    content->needs_sharing = true;
    if (load->stage >= MAX_FINISHES) {
        hw__load_set_fault(load,
                           "its finish has run %d times, and names more needs in each; "
                           "request->need_count tells which it has",
                           MAX_FINISHES);
        return;
    }
    if (!HW__ARRAY_RESERVE(allocator, &load->edges, load->needs.count) ||
        !HW__ARRAY_RESERVE(allocator, &load->settled_needs, load->needs.count)) {
        hw__load_set_fault(load, "hw_load_need: out of memory");
        return;
    }
    while (load->edges.count < load->needs.count) {
        const hw__need *need = &load->needs.items[load->edges.count];
        hw__entry *entry = entry_for(content, load, need);
        if (!entry) {
            return;
        }
        entry->needed_by++;
        content->edges++;
        load->edges.items[load->edges.count++] =
            (hw__edge){hw__table_index(&content->table, entry), .optional = need->optional};
    }
}

/* ---- Settling ---- */

hw__needs_state hw__needs_state_of(const hw__content *content, const hw_load *load) {
    hw__needs_state state = HW__NEEDS_SETTLED;
    for (uint32_t i = load->request.need_count; i < load->edges.count && !load->fault.count; i++) {
        const hw__edge *edge = &load->edges.items[i];
        const hw__entry *need = hw__entry_at(content, edge->entry);
        if (need->phase != HW__PHASE_CURRENT && !need->is_stalled) {
            return HW__NEEDS_PENDING;
        }
        if (!need->shown && !edge->optional) {
            state = HW__NEEDS_STALLED;
        }
    }
    return state;
}

void hw__needs_deliver(hw__content *content, hw_load *load) {
    for (uint32_t i = load->request.need_count; i < load->edges.count; i++) {
        hw__edge *edge = &load->edges.items[i];
        const hw__entry *need = hw__entry_at(content, edge->entry);
        edge->state = need->state;
        load->settled_needs.items[i] = hw__entry_answer(need);
        if (need->shown && load->type->desc.finish) {
            edge->held = need->shown;
            edge->held->users++;
            edge->held->readers++;
        }
        if (need->state == HW_CONTENT_FAILED && !edge->optional) {
            hw__load_set_fault(load, "it needs %s, which failed: %s", hw__entry_name_of(need).text,
                               hw__load_message(need->shown));
        }
    }
    load->request.needs = load->settled_needs.items;
    load->request.need_count = load->edges.count;
}

bool hw__needs_have_changed(const hw__content *content, const hw_load *load) {
    for (uint32_t i = 0; i < load->edges.count; i++) {
        const hw__edge *edge = &load->edges.items[i];
        const hw__entry *need = hw__entry_at(content, edge->entry);
        if (edge->entry != 0 && need->phase == HW__PHASE_CURRENT &&
            (load->type->desc.finish ? need->shown != edge->held
                                     : !edge->optional && need->state != edge->state)) {
            return true;
        }
    }
    return false;
}

/* ---- Orphans ---- */

static bool is_orphan(const hw__content *content, const hw_load *load) {
    for (uint32_t i = 0; load && i < load->edges.count; i++) {
        const hw__edge *edge = &load->edges.items[i];
        const hw__entry *need = hw__entry_at(content, edge->entry);
        if (edge->entry == 0
                ? edge->held && edge->held->type->removed
                : need->type->removed || (edge->state == HW_CONTENT_READY && !need->shown)) {
            return true;
        }
    }
    return false;
}

/* Edges lead only one way, so this looks at the whole table. It is rare: a type has been removed,
 * or wanted content that cached content also needs has lost its room. */
void hw__needs_drop_orphans(hw__content *content) {
    while (content->has_orphans) {
        content->has_orphans = false;
        for (uint32_t i = 1; i < content->table.entries.count; i++) {
            hw__entry *entry = hw__entry_at(content, i);
            if (entry->type && is_orphan(content, entry->loading)) {
                hw__entry_cancel(content, entry);
            }
            if (entry->type && is_orphan(content, entry->shown)) {
                content->stats.evicted += entry->state == HW_CONTENT_READY;
                content->has_orphans |= entry->needed_by > 0;
                hw__entry_clear(content, entry);
                hw__entry_open(content, entry);
            }
        }
    }
}

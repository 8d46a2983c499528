/* The start of a frame: takes in what the loaders and the render thread have finished. */
#include "loader/entry.h"

static bool has_another_stage(const hw_load *load) {
    return load->upload.result == HW_OK &&
           (load->needs.count > load->edges.count || (load->stage == 0 && load->type->desc.finish));
}

/* Slots run short by the threads' timing, so a second attempt goes straight on to where the first
 * one ended, and nothing else can tell that there were two. */
static void catch_up(hw__content *content, const hw_load *load) {
    const bool needed_sharing = content->needs_sharing;
    hw__needs_link(content, load->entry);
    content->needs_sharing = needed_sharing;
    hw__entry *entry = hw__entry_at(content, load->entry);
    hw__entry_wait(content, entry);
    if (hw__needs_state_of(content, load) == HW__NEEDS_SETTLED) {
        hw__entry_continue(content, entry);
    }
}

static void collect(hw__content *content) {
    for (hw__node *chain = hw__queue_take_all(&content->loaders.undone); chain;) {
        hw__result_recycle(content, hw__load_of(hw__chain_pop(&chain)));
    }
    for (hw__node *chain = hw__queue_take_all(&content->loaders.results); chain;) {
        hw_load *load = hw__load_of(hw__chain_pop(&chain));
        if (hw__load_is_cancelled(load)) {
            hw__result_release(content, load);
        } else if (load->stage < load->redo_stage && !load->is_short && has_another_stage(load)) {
            catch_up(content, load);
        } else {
            hw__entry_arrive(content, hw__entry_at(content, load->entry));
        }
    }
}

/* Those that the budget has left their room. */
static void retry_short_loads(hw__content *content) {
    for (uint32_t i = 0; i < content->open.count; i++) {
        hw__entry *entry = hw__entry_at(content, content->open.items[i]);
        if (entry->phase == HW__PHASE_ARRIVED && entry->loading->is_short &&
            entry->loading->upload.result == HW_OK) {
            hw__entry_retry(content, entry);
        }
    }
}

/* A second attempt that is short again before it has caught up has nothing new to tell. */
static bool is_any_behind(hw__content *content) {
    bool any = false;
    for (uint32_t i = 0; i < content->open.count; i++) {
        hw__entry *entry = hw__entry_at(content, content->open.items[i]);
        if (entry->phase == HW__PHASE_ARRIVED && entry->loading->is_short &&
            entry->loading->stage < entry->loading->redo_stage) {
            hw__entry_retry(content, entry);
            any = true;
        }
    }
    return any;
}

static void admit(hw__content *content, uint32_t index) {
    hw__entry *entry = hw__entry_at(content, index);
    const hw_load *load = entry->loading;
    load->type->measured++;
    load->type->largest_bytes = HW__MAX(load->type->largest_bytes, load->counted.bytes);
    if (has_another_stage(load)) {
        hw__entry_wait(content, entry);
        hw__needs_link(content, index);
    } else {
        hw__settling_count_load(&content->settling, entry);
        hw__entry_admit(content, entry);
    }
}

static void admit_in_order(hw__content *content) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < content->open.count; i++) {
        if (hw__entry_at(content, content->open.items[i])->phase == HW__PHASE_ARRIVED) {
            content->order.items[count++].value = content->open.items[i];
        }
    }
    hw__entries_sort(content, count);
    for (uint32_t i = 0; i < count; i++) {
        admit(content, content->order.items[i].value);
    }
}

bool hw__content_admit(hw__content *content, bool together) {
    collect(content);
    if (content->arrivals == 0 || (together && (content->awaited > 0 || is_any_behind(content)))) {
        return content->awaited == 0;
    }
    if (!content->is_retrying && hw__budget_is_due(content)) {
        hw__budget_share(content); /* by the last frame's wants */
    }
    retry_short_loads(content);
    content->is_retrying = together && content->awaited > 0;
    if (!content->is_retrying) {
        admit_in_order(content);
        hw__cache_trim(content);
        content->stats.peak_bytes =
            HW__MAX(content->stats.peak_bytes, content->stats.resident_bytes);
    }
    return content->awaited == 0;
}

void hw__content_begin_frame(hw__content *content, hw__content_frame frame) {
    content->is_gathering = frame == HW__CONTENT_GATHERING;
    if (!content->is_gathering) {
        content->frame++;
        content->is_retrying = false;
        content->wanted_in_frame = 0;
    }
}

#include "engine/tasks/inbox.h"

#include <string.h>

bool hw__inbox_init(hw__inbox *inbox, const hw_allocator *allocator, uint32_t max_types) {
    inbox->max_types = max_types;
    inbox->gathered_end = &inbox->gathered;
    inbox->types = HW__NEW_ARRAY(allocator, hw__event_type *, max_types);
    return inbox->types != NULL;
}

static void free_type(hw__event_type *type, const hw_allocator *allocator) {
    hw__lanes_free(&type->lanes, allocator);
    hw__pool_free(&type->pool, allocator);
    hw__free(allocator, type->slots);
    hw__free(allocator, type);
}

void hw__inbox_free(hw__inbox *inbox, const hw_allocator *allocator) {
    for (uint32_t i = 0; i < atomic_load(&inbox->type_count); i++) {
        free_type(inbox->types[i], allocator);
    }
    hw__free(allocator, inbox->types);
}

hw_event_type hw__inbox_add_type(hw__inbox *inbox, const hw_allocator *allocator,
                                 const hw_event_type_desc *desc) {
    hw__event_type *type = HW__NEW(allocator, hw__event_type);
    if (!type) {
        return (hw_event_type){0};
    }
    type->desc = *desc;
    type->code = *desc->handler.task();
    type->code.name = desc->name;
    type->slot_size = sizeof(hw__event) + hw__aligned_size(desc->data_size);
    if (desc->max_events <= SIZE_MAX / 2 / type->slot_size) {
        type->slots = hw__allocate(allocator, 2 * type->slot_size * desc->max_events);
    }
    if (!type->slots || !hw__pool_init(&type->pool, allocator, desc->max_events) ||
        !hw__lanes_init(&type->lanes, allocator, desc->max_events)) {
        free_type(type, allocator);
        return (hw_event_type){0};
    }
    const uint32_t count = atomic_load(&inbox->type_count);
    type->handle.id = count + 1;
    inbox->types[count] = type;
    atomic_store_explicit(&inbox->type_count, count + 1, memory_order_release);
    return type->handle;
}

static hw__event *slot_at(const hw__event_type *type, size_t index) {
    return (hw__event *)(void *)(type->slots + index * type->slot_size);
}

static inline void fill(hw__event *event, hw__event_type *type, uint32_t slot,
                        const hw_event *fired) {
    void *data = event + 1;
    const size_t size = type->desc.data_size;
    event->fired = (hw_event){type->handle, fired->key, fired->policy, {data, size}};
    event->type = type;
    event->slot = slot;
    if (fired->data.size > 0) {
        memcpy(data, fired->data.data, size);
    } else if (size > 0) {
        memset(data, 0, size);
    }
}

static bool is_closed(const hw__inbox *inbox) {
    return atomic_load(&inbox->newest) == &inbox->closed;
}

static bool others_have_fired(const hw__inbox *inbox) {
    const hw__node *newest = atomic_load(&inbox->newest);
    return newest && newest != &inbox->closed;
}

static void gather(hw__inbox *inbox, hw__node *replacement) {
    hw__node *newest_first = atomic_exchange(&inbox->newest, replacement);
    hw__node **const old_end = inbox->gathered_end;
    inbox->gathered_end = newest_first ? &newest_first->next : old_end;
    while (newest_first) {
        hw__chain_push(old_end, hw__chain_pop(&newest_first));
    }
}

static hw__firing fire_on_updater(hw__inbox *inbox, hw__event_type *type, const hw_event *fired) {
    const uint32_t max_events = type->desc.max_events;
    if (is_closed(inbox)) {
        return HW__FIRING_CLOSED;
    }
    if (!type->free_own_slots && type->own_slots_used == max_events) {
        return HW__FIRING_FULL;
    }
    if (others_have_fired(inbox)) {
        gather(inbox, NULL);
    }
    hw__event *event = type->free_own_slots
                           ? HW__CONTAINER(hw__chain_pop(&type->free_own_slots), hw__event, node)
                           : slot_at(type, (size_t)max_events + type->own_slots_used++);
    fill(event, type, 0, fired);
    event->node.next = NULL;
    *inbox->gathered_end = &event->node;
    inbox->gathered_end = &event->node.next;
    return HW__FIRING_ACCEPTED;
}

static hw__firing fire_elsewhere(hw__inbox *inbox, hw__event_type *type, const hw_event *fired) {
    const uint32_t slot = hw__id_index(hw__pool_reserve(&type->pool));
    if (slot == 0) {
        return is_closed(inbox) ? HW__FIRING_CLOSED : HW__FIRING_FULL;
    }
    hw__event *event = slot_at(type, slot - 1);
    fill(event, type, slot, fired);
    hw__node *newest = atomic_load_explicit(&inbox->newest, memory_order_relaxed);
    while (newest != &inbox->closed) {
        event->node.next = newest;
        if (atomic_compare_exchange_weak(&inbox->newest, &newest, &event->node)) {
            return HW__FIRING_ACCEPTED;
        }
    }
    hw__pool_release(&type->pool, slot);
    return HW__FIRING_CLOSED;
}

static hw__firing fire(hw__inbox *inbox, hw__event_type *type, const hw_event *fired,
                       bool on_updater) {
    if ((uint32_t)fired->policy > HW_POLICY_LATEST) {
        return HW__FIRING_BAD_POLICY;
    }
    if (fired->data.size > 0 && (fired->data.size != type->desc.data_size || !fired->data.data)) {
        return HW__FIRING_BAD_DATA;
    }
    return on_updater ? fire_on_updater(inbox, type, fired) : fire_elsewhere(inbox, type, fired);
}

hw__firing hw__inbox_fire(hw__inbox *inbox, const hw_event *event, bool on_updater) {
    if (!event) {
        return HW__FIRING_NO_EVENT;
    }
    hw__event_type *type = hw__inbox_type(inbox, event->type);
    if (!type) {
        return HW__FIRING_NO_TYPE;
    }
    const hw__firing firing = fire(inbox, type, event, on_updater);
    if (firing != HW__FIRING_ACCEPTED) {
        atomic_fetch_add_explicit(&type->refused, 1, memory_order_relaxed);
    }
    return firing;
}

hw__node *hw__inbox_take(hw__inbox *inbox) {
    if (others_have_fired(inbox)) {
        gather(inbox, NULL);
    }
    hw__node *chain = inbox->gathered;
    inbox->gathered = NULL;
    inbox->gathered_end = &inbox->gathered;
    return chain;
}

hw__node *hw__inbox_close(hw__inbox *inbox) {
    if (!is_closed(inbox)) {
        gather(inbox, &inbox->closed);
    }
    return hw__inbox_take(inbox);
}

bool hw__inbox_has_events(const hw__inbox *inbox) {
    return inbox->gathered || others_have_fired(inbox);
}

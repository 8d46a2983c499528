#include "engine/tasks/inbox.h"

#include <string.h>

bool hw__inbox_init(hw__inbox *inbox, const hw_allocator *allocator, uint32_t max_types) {
    inbox->max_types = max_types;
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
    if (desc->max_events <= SIZE_MAX / type->slot_size) {
        type->slots = hw__allocate(allocator, desc->max_events * type->slot_size);
    }
    if (!type->slots || !hw__pool_init(&type->pool, allocator, desc->max_events) ||
        !hw__lanes_init(&type->lanes, allocator, desc->max_events)) {
        free_type(type, allocator);
        return (hw_event_type){0};
    }
    const uint32_t count = atomic_load(&inbox->type_count);
    inbox->types[count] = type;
    atomic_store_explicit(&inbox->type_count, count + 1, memory_order_release);
    return (hw_event_type){count + 1};
}

static hw__event *fill_slot(hw__event_type *type, uint32_t slot, const hw_event *fired) {
    hw__event *event = (hw__event *)(void *)(type->slots + (slot - 1) * type->slot_size);
    void *data = event + 1;
    const size_t size = type->desc.data_size;
    event->fired = (hw_event){fired->type, fired->key, fired->policy, {data, size}};
    event->type = type;
    event->slot = slot;
    if (fired->data.size > 0) {
        memcpy(data, fired->data.data, size);
    } else if (size > 0) {
        memset(data, 0, size);
    }
    return event;
}

static bool is_closed(const hw__inbox *inbox) {
    return atomic_load(&inbox->newest) == &inbox->closed;
}

static bool push(hw__inbox *inbox, hw__node *node) {
    hw__node *newest = atomic_load_explicit(&inbox->newest, memory_order_relaxed);
    do {
        if (newest == &inbox->closed) {
            return false;
        }
        node->next = newest;
    } while (!atomic_compare_exchange_weak(&inbox->newest, &newest, node));
    return true;
}

static hw__firing fire(hw__inbox *inbox, hw__event_type *type, const hw_event *fired) {
    if ((uint32_t)fired->policy > HW_POLICY_LATEST) {
        return HW__FIRING_BAD_POLICY;
    }
    if (fired->data.size > 0 && (fired->data.size != type->desc.data_size || !fired->data.data)) {
        return HW__FIRING_BAD_DATA;
    }
    const uint32_t slot = hw__id_index(hw__pool_reserve(&type->pool));
    if (slot == 0) {
        return is_closed(inbox) ? HW__FIRING_CLOSED : HW__FIRING_FULL;
    }
    if (!push(inbox, &fill_slot(type, slot, fired)->node)) {
        hw__pool_release(&type->pool, slot);
        return HW__FIRING_CLOSED;
    }
    return HW__FIRING_ACCEPTED;
}

hw__firing hw__inbox_fire(hw__inbox *inbox, const hw_event *event) {
    if (!event) {
        return HW__FIRING_NO_EVENT;
    }
    hw__event_type *type = hw__inbox_type(inbox, event->type);
    if (!type) {
        return HW__FIRING_NO_TYPE;
    }
    const hw__firing firing = fire(inbox, type, event);
    if (firing != HW__FIRING_ACCEPTED) {
        atomic_fetch_add_explicit(&type->refused, 1, memory_order_relaxed);
    }
    return firing;
}

static hw__node *take_and_leave(hw__inbox *inbox, hw__node *replacement) {
    hw__node *newest_first = atomic_exchange(&inbox->newest, replacement);
    hw__node *oldest_first = NULL;
    while (newest_first) {
        hw__chain_push(&oldest_first, hw__chain_pop(&newest_first));
    }
    return oldest_first;
}

hw__node *hw__inbox_take(hw__inbox *inbox) {
    return hw__inbox_has_events(inbox) ? take_and_leave(inbox, NULL) : NULL;
}

hw__node *hw__inbox_close(hw__inbox *inbox) {
    return is_closed(inbox) ? NULL : take_and_leave(inbox, &inbox->closed);
}

bool hw__inbox_has_events(const hw__inbox *inbox) {
    const hw__node *newest = atomic_load(&inbox->newest);
    return newest && newest != &inbox->closed;
}

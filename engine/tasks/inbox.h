/* Types of event, and the way from any thread to the updater.
 *
 * A firing takes a slot of its type, fills it, and only then links it in with one atomic step. So a
 * thread that is preempted anywhere holds up nobody: it has a slot, and nothing more. The updater
 * has slots and a chain of its own, and needs no atomic step at all. */
#pragma once

#include "base/pool.h"
#include "engine/tasks/lanes.h"

typedef struct hw__event_type {
    /* Fixed before the type is published. */
    hw_event_type handle;
    hw__task_code code; /* the handler's, under the type's name */
    hw_event_type_desc desc;
    size_t slot_size;
    char *slots; /* `max_events` that the pool hands out, then as many for the updater */

    /* Any thread. */
    hw__pool pool;
    _Atomic uint64_t refused;    /* orders nothing */
    _Atomic uint32_t unreported; /* a bit for each hw__firing that another thread has met */

    /* The updater's. */
    uint32_t own_slots_used; /* ever */
    hw__node *free_own_slots;
    hw__lanes lanes;
    hw_event_stats stats;
} hw__event_type;

typedef enum hw__firing {
    HW__FIRING_ACCEPTED,
    HW__FIRING_NO_EVENT,
    HW__FIRING_NO_TYPE,
    HW__FIRING_BAD_POLICY,
    HW__FIRING_BAD_DATA,
    HW__FIRING_FULL,
    HW__FIRING_CLOSED,
    HW__FIRING_KINDS,
} hw__firing;

typedef struct hw__inbox {
    hw__event_type **types; /* a type's id is its index plus one */
    uint32_t max_types;
    _Atomic uint32_t type_count; /* publishes the types before it */
    _Atomic(hw__node *) newest;  /* a push publishes its event; `&closed` refuses it */
    hw__node closed;

    /* The updater's: events that were all fired before any of `newest`, oldest first. */
    hw__node *gathered;
    hw__node **gathered_end;
} hw__inbox;

/** False if there is no memory; free the inbox either way. */
bool hw__inbox_init(hw__inbox *inbox, const hw_allocator *allocator, uint32_t max_types);
void hw__inbox_free(hw__inbox *inbox, const hw_allocator *allocator);

/** Updater: adds a type, for which there is room, from a descriptor with no field left to default
 *  and a name that lasts. Zero if there is no memory. */
hw_event_type hw__inbox_add_type(hw__inbox *inbox, const hw_allocator *allocator,
                                 const hw_event_type_desc *desc);

/** Any thread. NULL if there is no such type. */
static inline hw__event_type *hw__inbox_type(const hw__inbox *inbox, hw_event_type type) {
    const uint32_t count = atomic_load_explicit(&inbox->type_count, memory_order_acquire);
    return type.id - 1 < count ? inbox->types[type.id - 1] : NULL;
}

/** Any thread. */
hw__firing hw__inbox_fire(hw__inbox *inbox, const hw_event *event, bool on_updater);

/** Updater: the events fired since the last call, as a chain in firing order. */
hw__node *hw__inbox_take(hw__inbox *inbox);

/** Updater: hw__inbox_take, and in the same step refuses every later firing. */
hw__node *hw__inbox_close(hw__inbox *inbox);

/** Updater. */
bool hw__inbox_has_events(const hw__inbox *inbox);

/** Updater: gives an event's slot back. */
static inline void hw__inbox_release(hw__event *event) {
    if (event->slot == 0) {
        hw__chain_push(&event->type->free_own_slots, &event->node);
    } else {
        hw__pool_release(&event->type->pool, event->slot);
    }
}

#include "engine/tasks/lanes.h"

#include "base/common.h"

bool hw__lanes_init(hw__lanes *lanes, const hw_allocator *allocator, uint32_t max_events) {
    lanes->count = max_events;
    lanes->buckets = HW__NEW_ARRAY(allocator, hw__event *, max_events);
    return lanes->buckets != NULL;
}

void hw__lanes_free(hw__lanes *lanes, const hw_allocator *allocator) {
    hw__free(allocator, lanes->buckets);
}

/* The pointer to a lane's first event, or the NULL where that would go. Only the top bits of
 * the hash depend on all of the key. */
static hw__event **find_lane(const hw__lanes *lanes, uint64_t key) {
    hw__event **link = &lanes->buckets[(hw__hash_mix(0, key) >> 32) * lanes->count >> 32];
    while (*link && (*link)->fired.key != key) {
        link = &(*link)->next_lane;
    }
    return link;
}

static void put_first(hw__event **link, hw__event *event) {
    *link = event;
    if (event) {
        event->lane = link;
    }
}

bool hw__lanes_is_busy(const hw__lanes *lanes, uint64_t key) {
    return *find_lane(lanes, key) != NULL;
}

hw__event *hw__lanes_displace(hw__lanes *lanes, uint64_t key, hw__sweep sweep) {
    const hw__event *first = *find_lane(lanes, key);
    hw__event *chain = NULL;
    /* From the newest back. Having gone round the ring, it meets its own mark. */
    for (hw__event *event = first ? first->before : NULL; event && event->swept < sweep;
         event = event->before) {
        const hw__sweep needed =
            event->state == HW__EVENT_WAITING ? HW__SWEEP_WAITING : HW__SWEEP_ALL;
        if (event->swept < needed && needed <= sweep) {
            event->next_displaced = chain;
            chain = event;
        }
        event->swept = sweep;
    }
    return chain;
}

static hw__admission admit_to_busy_lane(hw__lanes *lanes, hw__event *first, hw__event *event) {
    const uint64_t key = event->fired.key;
    hw__admission admission = {.verdict = HW__VERDICT_WAIT};
    switch (event->fired.policy) {
    case HW_POLICY_CONCURRENT:
        admission.verdict = HW__VERDICT_START;
        break;
    case HW_POLICY_BLOCK:
        break;
    case HW_POLICY_OVERRIDE:
        admission.displaced = hw__lanes_displace(lanes, key, HW__SWEEP_ALL);
        break;
    case HW_POLICY_CANCEL:
        return (hw__admission){.verdict = HW__VERDICT_DISCARD};
    case HW_POLICY_LATEST:
        admission.displaced = hw__lanes_displace(lanes, key, HW__SWEEP_WAITING);
        break;
    }
    event->lane = NULL;
    event->after = first;
    event->before = first->before;
    event->before->after = event;
    first->before = event;
    return admission;
}

hw__admission hw__lanes_admit(hw__lanes *lanes, hw__event *event) {
    hw__event **lane = find_lane(lanes, event->fired.key);
    event->swept = HW__SWEEP_NONE;
    if (*lane) {
        return admit_to_busy_lane(lanes, *lane, event);
    }
    event->before = event->after = event;
    event->next_lane = NULL;
    put_first(lane, event);
    return (hw__admission){.verdict = HW__VERDICT_START};
}

hw__event *hw__lanes_leave(hw__event *event) {
    hw__event *after = event->after;
    if (after == event) {
        put_first(event->lane, event->next_lane);
        return NULL;
    }
    after->before = event->before;
    event->before->after = after;
    if (!event->lane) {
        return NULL;
    }
    put_first(event->lane, after);
    put_first(&after->next_lane, event->next_lane);
    return after->state == HW__EVENT_WAITING ? after : NULL;
}

#include "loader/priority.h"

#include "base/common.h"
#include "threads/contention.h"

#define TRUST_IDLE_NS HW_MS(250)
#define SHORTEST_STAY_NS HW_MS(100) /* so that another program's burst of work costs few frames */
#define LONGEST_STAY_NS HW_MS(1600)

void hw__priority_stay_normal(hw__priority *priority, hw_ns now_ns) {
    priority->normal_for_ns =
        HW__CLAMP(2 * priority->normal_for_ns, SHORTEST_STAY_NS, LONGEST_STAY_NS);
    priority->look_at_ns = now_ns + priority->normal_for_ns;
}

bool hw__priority_is_lowest(hw__priority *priority, bool is_lowest, bool hurried, hw_ns now_ns) {
    if (priority->policy != HW_LOADER_PRIORITY_AUTO) {
        return priority->policy == HW_LOADER_PRIORITY_LOWEST;
    }
    if (hurried || now_ns < priority->look_at_ns) {
        return !hurried && priority->normal_for_ns == 0;
    }
    if (hw__cores_are_contended(priority->cores)) {
        hw__priority_stay_normal(priority, now_ns);
        return false;
    }
    if (is_lowest) { /* a scheduler may favour a normal thread, so only this answer is trusted */
        priority->normal_for_ns = 0;
        priority->look_at_ns = now_ns + TRUST_IDLE_NS;
    }
    return true;
}

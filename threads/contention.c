#include "threads/contention.h"

#include "threads/os.h"

/* A thread that offers its core and has it straight back is alone on it. Sleeping would not tell,
 * since a thread that wakes often goes ahead of one that is busy, whatever its priority. */
#define PROMPT_NS HW_US(100)
#define ALONE_FOR_NS HW_US(200) /* a scheduler may decline the first few offers */
#define PATIENCE_NS HW_MS(20)

bool hw__cores_are_contended(uint32_t cores) {
    const hw_ns start_ns = hw__os_now();
    const hw_ns cpu_before_ns = hw__os_process_cpu_time();
    hw_ns alone_since_ns = start_ns;
    hw_ns now_ns = start_ns;
    while (alone_since_ns - start_ns < PATIENCE_NS) {
        const hw_ns offered_ns = now_ns;
        hw__os_yield();
        now_ns = hw__os_now();
        if (now_ns - offered_ns > PROMPT_NS) {
            alone_since_ns = now_ns;
        } else if (now_ns - alone_since_ns >= ALONE_FOR_NS) {
            return false;
        }
    }
    return hw__os_process_cpu_time() - cpu_before_ns < (now_ns - start_ns) * cores * 2 / 3;
}

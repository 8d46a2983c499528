#include "sim/rail/frontier.h"

#include "sim/common/memory.h"

void sim_frontier_push(sim_frontier *frontier, sim_arrival arrival) {
    if (!isfinite(arrival.cost_m)) {
        return;
    }
    size_t at = SIM_APPEND(frontier->heap, frontier->count, arrival);
    sim_arrival *heap = frontier->heap;
    for (; at > 0 && heap[(at - 1) / 2].cost_m > arrival.cost_m; at = (at - 1) / 2) {
        heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = arrival;
}

sim_arrival sim_frontier_pop(sim_frontier *frontier) {
    sim_arrival *heap = frontier->heap;
    const sim_arrival top = heap[0];
    const sim_arrival last = heap[--frontier->count];
    size_t at = 0;
    for (size_t child = 1; child < frontier->count; at = child, child = 2 * child + 1) {
        child += child + 1 < frontier->count && heap[child + 1].cost_m < heap[child].cost_m;
        if (heap[child].cost_m >= last.cost_m) {
            break;
        }
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

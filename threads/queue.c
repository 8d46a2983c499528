#include "threads/queue.h"

#include <stddef.h>

void hw__queue_push(hw__queue *queue, hw__node *node) {
    hw__node *newest = atomic_load_explicit(&queue->newest, memory_order_relaxed);
    do {
        node->next = newest;
    } while (!atomic_compare_exchange_weak(&queue->newest, &newest, node));
}

hw__node *hw__queue_take_all(hw__queue *queue) {
    if (hw__queue_is_empty(queue)) {
        return NULL; /* the usual case, which this keeps from writing to a shared cache line */
    }
    hw__node *newest_first = atomic_exchange(&queue->newest, NULL);
    hw__node *oldest_first = NULL;
    while (newest_first) {
        hw__chain_push(&oldest_first, hw__chain_pop(&newest_first));
    }
    return oldest_first;
}

bool hw__queue_is_empty(const hw__queue *queue) {
    return atomic_load(&queue->newest) == NULL;
}

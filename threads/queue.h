/* A queue of the callers' own nodes, from any number of threads, that never locks or allocates.
 * All zero is empty. */
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

typedef struct hw__node {
    struct hw__node *next;
} hw__node;

typedef struct hw__queue {
    _Atomic(hw__node *) newest; /* a push publishes its node to the thread that takes it */
} hw__queue;

void hw__queue_push(hw__queue *queue, hw__node *node);

/** Empties the queue and returns its nodes as a chain, oldest first. Any thread. */
hw__node *hw__queue_take_all(hw__queue *queue);

bool hw__queue_is_empty(const hw__queue *queue);

/** Unlinks and returns the first node of a chain, or NULL at its end. */
static inline hw__node *hw__chain_pop(hw__node **chain) {
    hw__node *first = *chain;
    if (first) {
        *chain = first->next;
    }
    return first;
}

static inline void hw__chain_push(hw__node **chain, hw__node *node) {
    node->next = *chain;
    *chain = node;
}

/* A fixed ring of equal records, from one thread to one other, that never waits. */
#pragma once

#include "base/memory.h"

#include <stdatomic.h>

typedef struct hw__ring {
    unsigned char *records;
    size_t record_size;
    uint32_t capacity;
    _Atomic uint64_t pushed;  /* publishes the records before it to the reader */
    _Atomic uint64_t popped;  /* gives the places before it back to the writer */
    _Atomic uint64_t refused; /* records that found the ring full; orders nothing */
} hw__ring;

/** False if there is no memory. */
bool hw__ring_init(hw__ring *ring, const hw_allocator *allocator, size_t record_size,
                   uint32_t capacity);
void hw__ring_free(hw__ring *ring, const hw_allocator *allocator);

/** Writer: copies a record in. False, and counted, if the ring is full. */
bool hw__ring_push(hw__ring *ring, const void *record);

/** Reader: copies the oldest record out. False if there is none. */
bool hw__ring_pop(hw__ring *ring, void *record);

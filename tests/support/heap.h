/* An allocator for hw_engine_desc that counts, and that can be made to fail. All zero is ready. */
#pragma once

#include <headway/core.h>

#include <stdatomic.h>

/* The counters order nothing, so that they hide no race from ThreadSanitizer. */
typedef struct test_heap {
    _Atomic uint64_t calls;  /* to allocate, failed ones too */
    _Atomic uint64_t bytes;  /* that they asked for */
    _Atomic uint64_t blocks; /* not yet released */
    uint64_t fail_from;      /* the first call that fails, counting from 1; zero for none */
    uint64_t fail_count;     /* how many fail from there on */
} test_heap;

hw_allocator test_heap_allocator(test_heap *heap);

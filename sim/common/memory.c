#include "sim/common/memory.h"

#include <stdio.h>
#include <string.h>

static void (*on_exhaustion)(void);

void sim_on_out_of_memory(void (*handler)(void)) {
    on_exhaustion = handler;
}

void sim_out_of_memory(void) {
    if (on_exhaustion != NULL) {
        on_exhaustion();
    }
    fputs("out of memory\n", stderr);
    _Exit(EXIT_FAILURE);
}

static void *checked(void *memory) {
    if (memory == NULL) {
        sim_out_of_memory();
    }
    return memory;
}

void *sim_allocate(size_t count, size_t size) {
    return checked(calloc(count > 0 ? count : 1, size));
}

void *sim_grow(void *array, size_t count, size_t size) {
    /* The capacity is the next power of two, so it need not be stored. */
    const int full = (count & (count - 1)) == 0;
    return checked(full ? realloc(array, (count > 0 ? 2 * count : 1) * size) : array);
}

char *sim_copy_text(const char *text) {
    return checked(strdup(text));
}

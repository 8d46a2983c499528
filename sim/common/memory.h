/* Allocation for the simulation. As in GDAL beneath it, running out of memory ends the program with
 * a message; the limits on input bound what is asked for. Release everything with free(). */
#pragma once

#include <stdlib.h>

/** Ends the program with status 1, after the handler if there is one. Any thread may call it. */
_Noreturn void sim_out_of_memory(void);

/** Set it before any thread starts. It should end the program itself. */
void sim_on_out_of_memory(void (*handler)(void));

/** Zeroed. Never NULL, even for a count of zero. */
void *sim_allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/** Makes room for one more element in an array of `count` that only this function has grown. */
void *sim_grow(void *array, size_t count, size_t size) __attribute__((returns_nonnull));

char *sim_copy_text(const char *text) __attribute__((returns_nonnull));

#define SIM_NEW(type, count) ((type *)sim_allocate(count, sizeof(type)))

/** Appends to an array that began as NULL, and counts the new element. */
#define SIM_APPEND(array, count, ...)                                                              \
    ((array) = sim_grow(array, count, sizeof *(array)), (array)[count] = (__VA_ARGS__), (count)++)

/** Just past the last element of an array, which may be NULL if it is empty. */
#define SIM_END(array, count) ((count) > 0 ? (array) + (count) : (array))

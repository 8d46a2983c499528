/* Things that the user should know about input that could still be used. */
#pragma once

#include "sim/common/error.h"
#include "sim/common/memory.h"

typedef struct sim_notices {
    char **lines;
    size_t count;
} sim_notices;

/** Adds a line, formatted as by printf. */
#define SIM_NOTE(notices, ...)                                                                     \
    do {                                                                                           \
        sim_error note;                                                                            \
        sim_error_set(&note, __VA_ARGS__);                                                         \
        SIM_APPEND((notices)->lines, (notices)->count, sim_copy_text(note.message));               \
    } while (0)

static inline void sim_notices_free(sim_notices *notices) {
    for (size_t i = 0; i < notices->count; i++) {
        free(notices->lines[i]);
    }
    free(notices->lines);
}

/* sigcfg.dat: which parts a signal's shape has, and where their lamps are. */
#pragma once

#include "sim/msts/formats/space.h"

enum { MSTS_SIGNAL_PARTS = 32, MSTS_SIGNAL_LAMPS = 32 };

typedef struct msts_lamp {
    sim_vec3 position; /* in the frame of its head */
    float radius_m;
    uint8_t colour[3]; /* sRGB */
} msts_lamp;

typedef struct msts_signal_head {
    const char *name;
    msts_lamp lamps[MSTS_SIGNAL_LAMPS];
    uint32_t lit_at_stop, lit_at_clear; /* a bit a lamp, for the two extremes of its aspects */
} msts_signal_head;

typedef struct msts_signal_shape {
    const char *file;
    struct {
        const char *node;             /* its label in the shape; NULL if there is no such part */
        const msts_signal_head *head; /* NULL if it has no lamps */
        const char *head_name;
    } parts[MSTS_SIGNAL_PARTS];
} msts_signal_shape;

typedef struct msts_signals {
    msts_signal_head *heads;
    msts_signal_shape *shapes;
    size_t head_count, shape_count;
    msts_strings strings;
} msts_signals;

/** What was read before a failure stays, so free it in any case. */
bool msts_read_signals(const msts_file *file, msts_signals *signals, sim_error *error);
void msts_signals_free(msts_signals *signals);

/** NULL if that shape is not described. */
const msts_signal_shape *msts_signal_shape_of(const msts_signals *signals, const char *file);

/* Finds the series that minimises a sum of absolute deviations in its values, slopes and bends. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum sim_l1_order {
    SIM_L1_VALUE, /* y[i] */
    SIM_L1_SLOPE, /* y[i + 1] - y[i] */
    SIM_L1_BEND,  /* y[i + 2] - 2 y[i + 1] + y[i] */
} sim_l1_order;

/** A cost for each unit by which a quantity misses its target. A very high cost on one side and
 *  none on the other makes a constraint. */
typedef struct sim_l1_term {
    uint32_t index;
    sim_l1_order order;
    double target;
    double cost_above, cost_below; /* neither negative, and not both zero */
} sim_l1_term;

/** Improves `values` from a first guess, in time proportional to the number of terms. */
void sim_l1_fit(double *values, size_t count, const sim_l1_term *terms, size_t term_count);

/* Evenly spaced values along a line: reading past their ends, and smoothing them. */
#pragma once

#include <stddef.h>

/** Past an end, the series continues as its own image turned about that end, which keeps the end's
 *  value and slope. `index` must be less than `count` from the series. */
static inline double sim_series_at(const double *values, size_t count, ptrdiff_t index) {
    const ptrdiff_t last = (ptrdiff_t)count - 1;
    if (index < 0) {
        return 2 * values[0] - values[-index];
    }
    return index > last ? 2 * values[last] - values[2 * last - index] : values[index];
}

/** A Gaussian blur, `sigma` samples wide. The ends stay put, and no slope gets steeper. */
void sim_series_blur(double *values, size_t count, double sigma);

/** Takes out the same wiggles as a blur, but does not pull a steady curve towards its centre. */
void sim_series_smooth(double *values, size_t count, double sigma);

#include "sim/common/series.h"

#include "sim/common/memory.h"

#include <math.h>
#include <string.h>

static double *copy_of(const double *values, size_t count) {
    return memcpy(SIM_NEW(double, count), values, count * sizeof *values);
}

void sim_series_blur(double *values, size_t count, double sigma) {
    const ptrdiff_t radius = (ptrdiff_t)fmin(ceil(3 * sigma), (double)count - 1);
    double *weights = SIM_NEW(double, (size_t)radius + 1);
    double total = 1;
    for (ptrdiff_t k = 1; k <= radius; k++) {
        weights[k] = exp(-(double)(k * k) / (2 * sigma * sigma));
        total += 2 * weights[k];
    }
    double *source = copy_of(values, count);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)count; i++) {
        double change = 0;
        for (ptrdiff_t k = 1; k <= radius; k++) {
            change += weights[k] * (sim_series_at(source, count, i - k) +
                                    sim_series_at(source, count, i + k) - 2 * source[i]);
        }
        values[i] += change / total;
    }
    free(source);
    free(weights);
}

/* Tukey's twicing: what the blur removed is blurred too, and put back. */
void sim_series_smooth(double *values, size_t count, double sigma) {
    double *removed = copy_of(values, count);
    sim_series_blur(values, count, sigma);
    for (size_t i = 0; i < count; i++) {
        removed[i] -= values[i];
    }
    sim_series_blur(removed, count, sigma);
    for (size_t i = 0; i < count; i++) {
        values[i] += removed[i];
    }
    free(removed);
}

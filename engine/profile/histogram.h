/* Percentiles of any number of durations, in fixed memory. All zero is empty. */
#pragma once

#include <headway/stats.h>

/* Each doubling is cut into 64 equal buckets, so a bucket's middle is within 0.8% of its ends. */
enum {
    HW__HISTOGRAM_BITS = 6,
    HW__HISTOGRAM_BUCKETS = (64 - HW__HISTOGRAM_BITS) << HW__HISTOGRAM_BITS,
};

typedef struct hw__histogram {
    uint64_t count;
    double sum_ns;
    hw_ns min_ns, max_ns;
    uint64_t buckets[HW__HISTOGRAM_BUCKETS];
} hw__histogram;

/** A negative duration counts as zero. */
void hw__histogram_add(hw__histogram *histogram, hw_ns duration_ns);

/** Each percentile is the smallest duration that at least that share of them does not exceed. */
hw_percentiles hw__histogram_percentiles(const hw__histogram *histogram);

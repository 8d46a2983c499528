#include "engine/profile/histogram.h"

#include "base/common.h"

enum { BUCKETS_PER_DOUBLING = 1 << HW__HISTOGRAM_BITS };

/* A bucket's index is a small floating-point number: an exponent above the duration's top bits. */
static uint32_t bucket_of(hw_ns duration_ns) {
    const uint64_t bits = (uint64_t)duration_ns;
    const int top_bit = 63 - __builtin_clzll(bits | BUCKETS_PER_DOUBLING);
    const uint32_t shift = (uint32_t)(top_bit - HW__HISTOGRAM_BITS);
    return shift * BUCKETS_PER_DOUBLING + (uint32_t)(bits >> shift);
}

static hw_ns middle_of(uint32_t bucket) {
    const uint32_t shift = HW__MAX(bucket / BUCKETS_PER_DOUBLING, 1) - 1;
    const hw_ns low_ns = (hw_ns)(bucket - shift * BUCKETS_PER_DOUBLING) << shift;
    return low_ns + (INT64_C(1) << shift) / 2;
}

void hw__histogram_add(hw__histogram *histogram, hw_ns duration_ns) {
    duration_ns = HW__MAX(duration_ns, 0);
    histogram->min_ns = histogram->count ? HW__MIN(histogram->min_ns, duration_ns) : duration_ns;
    histogram->max_ns = HW__MAX(histogram->max_ns, duration_ns);
    histogram->sum_ns += (double)duration_ns;
    histogram->count++;
    histogram->buckets[bucket_of(duration_ns)]++;
}

static hw_ns percentile(const hw__histogram *histogram, uint64_t percent) {
    const uint64_t rank = (histogram->count * percent + 99) / 100;
    uint32_t bucket = bucket_of(histogram->min_ns);
    for (uint64_t seen = histogram->buckets[bucket]; seen < rank;) {
        seen += histogram->buckets[++bucket];
    }
    const hw_ns middle_ns = middle_of(bucket);
    return HW__CLAMP(middle_ns, histogram->min_ns, histogram->max_ns);
}

hw_percentiles hw__histogram_percentiles(const hw__histogram *histogram) {
    if (histogram->count == 0) {
        return (hw_percentiles){0};
    }
    return (hw_percentiles){
        .mean_ns = (hw_ns)(histogram->sum_ns / (double)histogram->count),
        .p50_ns = percentile(histogram, 50),
        .p95_ns = percentile(histogram, 95),
        .p99_ns = percentile(histogram, 99),
        .max_ns = histogram->max_ns,
    };
}

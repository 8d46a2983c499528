/* Sorts what a recorder holds into the calls of its draw list. All zero is ready for use.
 *
 * It takes three steps, of which the second does nearly all the work, in jobs that any threads may
 * run at once. The result does not depend on which did. */
#pragma once

#include "base/sort.h"
#include "render/record/recorder.h"

/** Where a bucket goes, and what sorting it has found. */
typedef struct hw__sorted_bucket {
    uint32_t first_instance;
    uint32_t first_key;
} hw__sorted_bucket;

/** Space that is kept from frame to frame. */
typedef struct hw__sorter {
    uint32_t job_count;
    HW__ARRAY(uint32_t) job_starts; /* each job's first bucket, and then the end of the last */
    HW__ARRAY(hw__sorted_bucket) buckets;
    HW__ARRAY(hw__sort_item) ranking; /* of the buckets, and as much again for scratch */
    HW__ARRAY(uint32_t) group_of;     /* by instance, for buckets of many groups */
} hw__sorter;

/** Sets `job_count`. Without memory it reports that, and the frame's primitives are skipped. */
void hw__sorter_plan(hw__sorter *sorter, hw__recorder *recorder);

/** Any thread: sorts some of the buckets, and writes their instances. */
void hw__sorter_sort(const hw__sorter *sorter, const hw__recorder *recorder, uint32_t job);

/** After the last job: puts the buckets in order, and writes their calls. */
void hw__sorter_finish(hw__sorter *sorter, hw__recorder *recorder);

void hw__sorter_free(hw__sorter *sorter, const hw_allocator *allocator);

/* The parallel-for: it cuts the work into chunks, shares them with the workers, and merges them. */
#pragma once

#include <headway/parallel.h>

#include "engine/update/chunk.h"
#include "threads/workers.h"

/** The updater's. */
typedef struct hw__parallel {
    /* Set once. */
    const hw_allocator *allocator;
    hw__workers *workers;
    hw__content *content;
    hw__glyphs *glyphs;
    hw__names *names;
    hw__activity *activity;

    HW__ARRAY(hw__chunk) chunks; /* all that have been used. They never move */
    uint32_t forked;             /* the most that one call of this frame has used */
} hw__parallel;

/** hw_parallel_for, without the check of the thread. A chunk may call it too. */
hw_result hw__parallel_for(hw__parallel *parallel, hw_frame *frame, const hw_parallel_desc *desc);

/** Once the frame is sorted: takes back the memory of the chunks' primitives. */
void hw__parallel_end_frame(hw__parallel *parallel);

void hw__parallel_free(hw__parallel *parallel);

/** The chunk of this engine that the caller is running, or NULL. */
hw__chunk *hw__chunk_of_caller(const hw_engine *engine);

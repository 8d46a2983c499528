/* The trace, in Chrome's JSON format. Threads are numbered from 0, which is the render thread. */
#pragma once

#include "engine/profile/output.h"
#include "engine/profile/record.h"
#include "threads/activity.h"

typedef struct hw__trace {
    hw_ns origin_ns; /* on the system's clock: where the timeline starts */
    hw__output output;
} hw__trace;

void hw__trace_begin(hw__trace *trace);
void hw__trace_thread(hw__trace *trace, uint32_t thread, const char *name);
void hw__trace_span(hw__trace *trace, uint32_t thread, const hw__span *span);

/** Marks a frame's present, and moves the counters. */
void hw__trace_frame(hw__trace *trace, const hw__frame_record *record);

/** Marks that `count` of a thread's spans, shortly before `now_ns`, are missing. */
void hw__trace_gap(hw__trace *trace, uint32_t thread, uint64_t count, hw_ns now_ns);

void hw__trace_end(hw__trace *trace, uint64_t lost_spans, uint64_t lost_frames);

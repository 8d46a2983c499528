#include "engine/profile/files.h"

#include "engine/profile/csv.h"

#include <inttypes.h>

enum {
    RING_FRAMES = 1 << 15,
    FRAME_THREADS = 2, /* render and the updater come first */
    FRAME_THREAD_SPANS = 1 << 17,
    OTHER_SPANS = 1 << 13,
    BATCH = 4096, /* of one ring at a time, so that a busy one starves neither others nor the
                     watchdog */
};

typedef struct hw__traced_thread {
    hw__activity *activity;
    hw__ring spans;
    bool named;           /* in the trace */
    uint64_t marked_lost; /* how many of the ring's refusals the trace shows */
} traced_thread;

static void name_thread(hw__files *files, uint32_t index) {
    traced_thread *thread = &files->threads[index];
    if (!thread->named) {
        thread->named = true;
        hw__trace_thread(&files->trace, index, thread->activity->thread_name);
    }
}

static bool begin_trace(hw__files *files, const hw_allocator *allocator,
                        hw__watched_threads threads) {
    files->threads = HW__NEW_ARRAY(allocator, traced_thread, threads.count);
    if (!files->threads) {
        return false;
    }
    files->trace.origin_ns = hw__os_now();
    hw__trace_begin(&files->trace);
    for (uint32_t i = 0; i < threads.count; i++) {
        traced_thread *thread = &files->threads[i];
        const uint32_t capacity = i < FRAME_THREADS ? FRAME_THREAD_SPANS : OTHER_SPANS;
        if (!hw__ring_init(&thread->spans, allocator, sizeof(hw__span), capacity)) {
            return false;
        }
        files->thread_count++;
        thread->activity = threads.activities[i];
        thread->activity->spans = &thread->spans;
        if (i < threads.count - threads.workers) {
            name_thread(files, i);
        }
    }
    return true;
}

bool hw__files_init(hw__files *files, const hw_profile_desc *desc, const hw_allocator *allocator,
                    hw__watched_threads threads) {
    *files = (hw__files){.csv.stream = desc->csv, .trace.output.stream = desc->trace};
    if (!desc->csv && !desc->trace) {
        return true;
    }
    if (desc->csv) {
        hw__csv_header(&files->csv);
    }
    return hw__ring_init(&files->frames, allocator, sizeof(hw__frame_record), RING_FRAMES) &&
           (!desc->trace || begin_trace(files, allocator, threads));
}

static bool drain_frames(hw__files *files) {
    hw__frame_record record;
    uint32_t count = 0;
    for (; count < BATCH && hw__ring_pop(&files->frames, &record); count++) {
        if (!files->has_origin) {
            files->has_origin = true;
            files->origin_ns = record.stats.present_ns - record.stats.latency_ns;
        }
        if (files->csv.stream) {
            hw__csv_row(&files->csv, &record, files->origin_ns);
        }
        if (files->trace.output.stream) {
            hw__trace_frame(&files->trace, &record);
        }
    }
    return count == BATCH;
}

static uint64_t lost_by(const hw__ring *ring) {
    return atomic_load_explicit(&ring->refused, memory_order_relaxed);
}

static bool drain_spans(hw__files *files, uint32_t index) {
    traced_thread *thread = &files->threads[index];
    hw__span span;
    uint32_t count = 0;
    for (; count < BATCH && hw__ring_pop(&thread->spans, &span); count++) {
        name_thread(files, index);
        hw__trace_span(&files->trace, index, &span);
    }
    const uint64_t lost = lost_by(&thread->spans);
    if (lost > thread->marked_lost) {
        hw__trace_gap(&files->trace, index, lost - thread->marked_lost, hw__os_now());
        thread->marked_lost = lost;
    }
    return count == BATCH;
}

bool hw__files_drain(hw__files *files) {
    bool more = drain_frames(files);
    for (uint32_t i = 0; i < files->thread_count; i++) {
        more |= drain_spans(files, i);
    }
    hw__output_flush(&files->csv);
    hw__output_flush(&files->trace.output);
    return more;
}

static void log_loss(const hw_logger *logger, const char *field, uint64_t count, const char *what) {
    if (count > 0) {
        hw__log(logger, HW_LOG_WARNING,
                "profile.%s lacks %" PRIu64 " %s, which came faster than they could be written; "
                "limit the frame rate, or write to a faster disk",
                field, count, what);
    }
}

void hw__files_finish(hw__files *files, const hw_logger *logger) {
    while (hw__files_drain(files)) {
    }
    const uint64_t lost_frames = lost_by(&files->frames);
    uint64_t lost_spans = 0;
    for (uint32_t i = 0; i < files->thread_count; i++) {
        lost_spans += files->threads[i].marked_lost;
    }
    if (files->csv.stream) {
        log_loss(logger, "csv", lost_frames, "frames");
    }
    if (files->trace.output.stream) {
        hw__trace_end(&files->trace, lost_spans, lost_frames);
        hw__output_flush(&files->trace.output);
        log_loss(logger, "trace", lost_frames, "frames");
        log_loss(logger, "trace", lost_spans, "spans");
    }
}

void hw__files_free(hw__files *files, const hw_allocator *allocator) {
    for (uint32_t i = 0; i < files->thread_count; i++) {
        files->threads[i].activity->spans = NULL;
        hw__ring_free(&files->threads[i].spans, allocator);
    }
    hw__free(allocator, files->threads);
    hw__ring_free(&files->frames, allocator);
    *files = (hw__files){0};
}

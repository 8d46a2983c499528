/* The rings that frames and spans wait in, and their way into the CSV and the trace. */
#pragma once

#include "engine/profile/profile.h"
#include "engine/profile/trace.h"

typedef struct hw__files {
    hw__ring frames; /* of hw__frame_record, from the render thread; no records without a file */

    /* The rest belongs to the one thread that drains. */
    struct hw__traced_thread *threads; /* none without a trace */
    uint32_t thread_count;
    bool has_origin;
    hw_ns origin_ns; /* when the first frame began, on the engine's clock */
    hw__output csv;
    hw__trace trace;
} hw__files;

/** Makes the rings that `desc` needs. False if there is no memory; free the files either way. */
bool hw__files_init(hw__files *files, const hw_profile_desc *desc, const hw_allocator *allocator,
                    hw__watched_threads threads);

static inline bool hw__files_wanted(const hw__files *files) {
    return files->frames.records != NULL;
}

/** Writes what is waiting. True if so much was that more should be drained at once. */
bool hw__files_drain(hw__files *files);

/** Once no thread adds to the rings: writes the rest, and logs what was lost. */
void hw__files_finish(hw__files *files, const hw_logger *logger);

/** Takes the threads' rings back, and frees everything. Freeing twice does nothing. */
void hw__files_free(hw__files *files, const hw_allocator *allocator);

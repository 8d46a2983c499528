/* The parallel-for: work that the updater shares with the workers.
 *
 * The work is cut into *chunks*, whose bounds depend on the work alone. What each chunk draws,
 * wants and gets wrong is kept apart, and merged in the order of the chunks. So the result is the
 * same with any number of workers, or none. */
#pragma once

#include <headway/core.h>

#define HW_MAX_CHUNKS 64

/** For hw_engine_desc.workers: the updater runs every chunk itself. */
#define HW_NO_WORKERS UINT32_MAX

typedef struct hw_chunk {
    uint32_t index;      /* below HW_MAX_CHUNKS: where to leave a result, such as a partial sum */
    uint32_t first, end; /* its items are from `first` up to, but not including, `end` */
} hw_chunk;

typedef struct hw_parallel_desc {
    const char *name; /* for the trace and the watchdog. Default: "parallel" */
    /* Called once for each chunk, on any thread and at the same time as the others, so it writes
     * only what is its chunk's own. `frame` is the chunk's, and lives until this returns. */
    void (*run)(hw_frame *frame, hw_chunk chunk, void *user);
    void *user;
    uint32_t count;           /* of items */
    uint32_t min_chunk_items; /* to give each chunk some tens of microseconds of work. Default: 1 */
} hw_parallel_desc;

/** Runs every chunk, and returns when all have ended. The first call starts the workers.
 *
 *  With its own frame, a chunk may call:
 *  - hw_frame_time, hw_frame_input, hw_frame_progress and hw_frame_view;
 *  - hw_draw, hw_draw_many, hw_draw_batch, hw_draw_hook and hw_pass_select. It begins in the
 *    caller's pass, and leaves that unchanged for the caller;
 *  - hw_draw_text and hw_draw_panel, which are queued after its other primitives;
 *  - hw_want, hw_want_with and hw_peek. The wants are the caller's, and no chunk sees another's;
 *  - hw_parallel_for, whose chunks then run in turn, as part of this one.
 *  It may also call what any thread may, except hw_event_fire, and hw_engine_last_error for its own
 *  mistakes. All else fails with HW_ERROR_THREAD, even with no workers.
 *
 *  Thread: updater. HW_ERROR_ARGUMENT. A worker that cannot start is logged, and done without. */
HW_API hw_result hw_parallel_for(hw_frame *frame, const hw_parallel_desc *desc);

/* The instruments, as the rest of the engine sees them.
 *
 * The render thread records each frame into rings. The updater absorbs one into the run's summary,
 * and a thread of the profile's own drains the others into the files and runs the watchdog. So no
 * frame waits for a lock, the allocator or a disk. */
#pragma once

#include <headway/stats.h>

#include "base/report.h"
#include "threads/activity.h"

typedef struct hw__profile hw__profile;

/** The records of the threads to watch and trace, each once: render, the updater if it is a thread,
 *  then the loaders, then the workers. They have their `thread_name`, and live until
 * hw__profile_close. */
typedef struct hw__watched_threads {
    hw__activity *const *activities; /* the array is copied */
    uint32_t count;
    uint32_t workers; /* the last so many: the trace leaves out those that never work */
} hw__watched_threads;

/** Call this before the other threads start, since it gives each its ring of spans. `allocator`
 *  lives as long as the profile. NULL on failure, with the cause in `reporter`. */
hw__profile *hw__profile_create(const hw_profile_desc *desc, const hw_allocator *allocator,
                                hw_logger logger, hw__reporter *reporter,
                                hw__watched_threads threads);

/** Render thread, after present: records a frame, and calls the host's `on_frame`. */
void hw__profile_record(hw__profile *profile, const hw_frame_stats *frame);

/** Updater, at the start of each frame: takes in what has been recorded. */
void hw__profile_absorb(hw__profile *profile);

/** Updater: fills the counts of frames in `stats`, and its percentiles, for every frame that
 *  has been recorded. It still works after hw__profile_close. */
void hw__profile_summarise(hw__profile *profile, hw_stats *stats);

/** Render thread, once the other threads are joined and while the names in their spans still
 *  exist: stops the watchdog and finishes the files. Does nothing to NULL, or a second time. */
void hw__profile_close(hw__profile *profile);

/** Closes a profile and frees it. Takes NULL too. */
void hw__profile_destroy(hw__profile *profile);

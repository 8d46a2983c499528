#include "engine/profile/profile.h"

#include "base/common.h"
#include "engine/profile/files.h"
#include "engine/profile/summary.h"
#include "engine/profile/watchdog.h"
#include "threads/semaphore.h"
#include "threads/thread.h"

#define DEFAULT_WATCHDOG_NS HW_SECONDS(10)
#define DRAIN_PERIOD_NS HW_MS(10)

/* The updater takes frames in batches, which spares most frames the cache misses of reading what
 * another core wrote. Whoever reads the summary brings it up to date first. */
enum { ABSORB_EVERY_FRAMES = 32, UNABSORBED_FRAMES = 256 };

struct hw__profile {
    /* Set at creation. */
    hw_profile_desc desc;
    const hw_allocator *allocator;
    hw_logger logger;

    /* Render thread. */
    hw__thread thread;
    hw__ring unabsorbed; /* of hw__frame_record, to the updater */

    /* The profile's thread, and the render thread once it has joined that. */
    hw__semaphore stop;
    hw__watchdog watchdog; /* watches no thread if it is off */
    hw__files files;

    /* Updater. */
    uint32_t frames_begun;
    hw__summary summary;
};

static void run_in_background(void *argument) {
    hw__profile *profile = argument;
    hw_ns wait_ns = 0;
    while (!hw__semaphore_wait(&profile->stop, wait_ns)) {
        hw__watchdog_check(&profile->watchdog, hw__os_now());
        wait_ns = hw__watchdog_period_ns(&profile->watchdog);
        if (hw__files_wanted(&profile->files)) {
            wait_ns = hw__files_drain(&profile->files) ? 0 : HW__MIN(wait_ns, DRAIN_PERIOD_NS);
        }
    }
}

static bool init_watchdog(hw__profile *profile, hw__watched_threads threads) {
    hw__watchdog *watchdog = &profile->watchdog;
    watchdog->limit_ns = HW__OR(profile->desc.watchdog_ns, DEFAULT_WATCHDOG_NS);
    watchdog->logger = profile->logger;
    watchdog->thread_count = watchdog->limit_ns == HW_FOREVER ? 0 : threads.count;
    watchdog->threads = HW__NEW_ARRAY(profile->allocator, hw__watched, watchdog->thread_count);
    for (uint32_t i = 0; watchdog->threads && i < watchdog->thread_count; i++) {
        watchdog->threads[i].activity = threads.activities[i];
    }
    return watchdog->threads != NULL;
}

static hw_result start(hw__profile *profile, hw__reporter *reporter, hw__watched_threads threads) {
    if (!hw__ring_init(&profile->unabsorbed, profile->allocator, sizeof(hw__frame_record),
                       UNABSORBED_FRAMES) ||
        !init_watchdog(profile, threads) ||
        !hw__files_init(&profile->files, &profile->desc, profile->allocator, threads)) {
        return hw__fail_memory(reporter, "profile");
    }
    if (profile->watchdog.thread_count == 0 && !hw__files_wanted(&profile->files)) {
        return HW_OK;
    }
    return hw__thread_start(&profile->thread, "profile", run_in_background, profile, reporter);
}

hw__profile *hw__profile_create(const hw_profile_desc *desc, const hw_allocator *allocator,
                                hw_logger logger, hw__reporter *reporter,
                                hw__watched_threads threads) {
    if (desc->watchdog_ns < 0) {
        hw__fail(reporter, HW_ERROR_ARGUMENT,
                 "profile.watchdog_ns is negative; HW_FOREVER turns the watchdog off");
        return NULL;
    }
    if (desc->csv && desc->csv == desc->trace) {
        hw__fail(reporter, HW_ERROR_ARGUMENT,
                 "profile.csv and profile.trace are the same stream; give each its own");
        return NULL;
    }
    hw__profile *profile = HW__NEW(allocator, hw__profile);
    if (!profile) {
        hw__fail_memory(reporter, "profile");
        return NULL;
    }
    profile->desc = *desc;
    profile->allocator = allocator;
    profile->logger = logger;
    if (start(profile, reporter, threads) != HW_OK) {
        hw__profile_destroy(profile);
        return NULL;
    }
    return profile;
}

static hw_drawer_stats slowest_drawer(const hw_frame_stats *frame) {
    hw_drawer_stats slowest = {0};
    for (uint32_t i = 0; i < frame->drawer_count; i++) {
        if (i == 0 || frame->drawers[i].busy_ns > slowest.busy_ns) {
            slowest = frame->drawers[i];
        }
    }
    return slowest;
}

void hw__profile_record(hw__profile *profile, const hw_frame_stats *frame) {
    hw__frame_record record = {
        .stats = *frame,
        .slowest_drawer = slowest_drawer(frame),
        .recorded_ns = profile->desc.trace ? hw__os_now() : 0,
    };
    record.stats.drawers = NULL;
    hw__ring_push(&profile->unabsorbed, &record);
    if (hw__files_wanted(&profile->files)) {
        hw__ring_push(&profile->files.frames, &record);
    }
    if (profile->desc.on_frame) {
        profile->desc.on_frame(frame, profile->desc.user);
    }
}

const hw__summary *hw__profile_summary(hw__profile *profile) {
    hw__frame_record record;
    while (hw__ring_pop(&profile->unabsorbed, &record)) {
        hw__summary_add(&profile->summary, &record);
    }
    return &profile->summary;
}

void hw__profile_absorb(hw__profile *profile) {
    if (++profile->frames_begun % ABSORB_EVERY_FRAMES == 0) {
        hw__profile_summary(profile);
    }
}

void hw__profile_summarise(hw__profile *profile, hw_stats *stats) {
    hw__summary_fill(hw__profile_summary(profile), stats);
}

void hw__profile_close(hw__profile *profile) {
    if (!profile) {
        return;
    }
    if (profile->thread.started) {
        hw__semaphore_post(&profile->stop);
        hw__thread_join(&profile->thread);
        hw__files_finish(&profile->files, &profile->logger);
    }
    hw__files_free(&profile->files, profile->allocator);
}

void hw__profile_destroy(hw__profile *profile) {
    if (!profile) {
        return;
    }
    hw__profile_close(profile);
    hw__free(profile->allocator, profile->watchdog.threads);
    hw__ring_free(&profile->unabsorbed, profile->allocator);
    hw__free(profile->allocator, profile);
}

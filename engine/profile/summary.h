/* What the updater knows of the frames so far: totals for the run, and the latest ones whole. All
 * zero is empty. */
#pragma once

#include "engine/profile/histogram.h"
#include "engine/profile/profile.h"
#include "engine/profile/record.h"

enum { HW__RECENT_FRAMES = 112 };

typedef struct hw__summary {
    uint64_t frames, held_frames, missed_frames;
    hw__histogram interval, latency, updater_busy, updater_cpu, render_busy, animation_error, gpu;
    hw__frame_record recent[HW__RECENT_FRAMES]; /* a ring, held frames included */
} hw__summary;

void hw__summary_add(hw__summary *summary, const hw__frame_record *record);

/** Fills the counts of frames in `stats`, and its percentiles. */
void hw__summary_fill(const hw__summary *summary, hw_stats *stats);

uint32_t hw__summary_recent_count(const hw__summary *summary);

/** The frame `age` before the latest; all zero if there has been no such frame. `age` is below
 *  HW__RECENT_FRAMES. */
const hw__frame_record *hw__summary_recent(const hw__summary *summary, uint32_t age);

/** Updater: the summary of every frame that a profile has recorded. */
const hw__summary *hw__profile_summary(hw__profile *profile);

/* Makes streaming settle when wants depend on what is READY.
 *
 * Evicting A for the more urgent B can end the want of B, which lets A back in, and so on for ever.
 * An era lasts for as long as wants change only in answer to the states of content. What keeps
 * being loaded within one is evidently depended on, so it rises in standing, which the budget heeds
 * before priority. At the top it keeps its room, wanted or not, so an era's loads are bounded. */
#pragma once

#include "loader/table.h"

enum { HW__TOP_STANDING = 3 };

/** All zero is a beginning. */
typedef struct hw__settling {
    uint64_t era;
    bool is_tight;        /* something has lost its room in this era, so wants are being watched */
    bool took_wanted;     /* and something READY did so while it was wanted */
    uint64_t changed_for; /* the last frame to see a state other than the one before saw */
    uint64_t watched_at;  /* the last frame whose wants were looked at, */
    uint64_t wants_hash;  /* and which they were */
} hw__settling;

void hw__settling_begin_era(hw__settling *settling);

/** Looks at a frame's wants, and begins an era if states cannot be why they have changed. */
void hw__settling_watch(hw__settling *settling, uint64_t frame, uint64_t wants_hash,
                        bool priorities_moved);

void hw__settling_count_load(const hw__settling *settling, hw__entry *entry);

/** From 0, as for nearly all content, to HW__TOP_STANDING. */
uint32_t hw__settling_standing(const hw__settling *settling, const hw__entry *entry);

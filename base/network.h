/* A bitonic sorting network for short lists: the same comparisons whatever the keys, four at a
 * time, so there is no branch to mispredict. */
#pragma once

#include <stdint.h>

enum { HW__NETWORK_SIZE = 128, HW__NETWORK_IGNORED_BITS = 10 };

/** Replaces `count` keys with their places, in the order of a stable sort by all but their lowest
 *  bits. It may overwrite the rest of the array. */
void hw__network_order(uint32_t keys[HW__NETWORK_SIZE], uint32_t count);

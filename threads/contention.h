/* Whether other programs leave a thread of the lowest priority any time. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/** False as soon as the caller has a core to itself, which takes 0.2 ms to see. If it has none for
 *  20 ms, true unless this process is what fills its `cores`. */
bool hw__cores_are_contended(uint32_t cores);

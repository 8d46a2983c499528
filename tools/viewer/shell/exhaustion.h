/* Makes running out of memory, on any thread and in any library, end the viewer with a message and
 * status 1. The drafts of its outputs are removed, so older files stay as they were. */
#pragma once

#include "tools/viewer/shell/output.h"

#include <headway/core.h>

/** Call it before any thread starts. */
void exhaustion_install(void);

/** Names the outputs, or none. No other thread may be running. */
void exhaustion_watch(const vw_output *outputs, size_t count);

/** Ends the viewer in the same way, for another reason. The message is a whole line. */
_Noreturn void exhaustion_give_up(const char *message);

/** For the engine, which would otherwise go on without what it could not allocate. */
extern const hw_allocator exhaustion_allocator;

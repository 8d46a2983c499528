/* Turns Ctrl-C and SIGTERM into a clean end, and failed writes into errors. */
#pragma once

#include <headway/core.h>

void interrupts_install(void);

bool interrupts_have_come(void);

/** Names the engine that a signal should quit, or none. One that came earlier quits it at once. */
void interrupts_watch(hw_engine *engine);

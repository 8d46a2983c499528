/* Runs an example's own main() in the studio: headless and deterministic, with a script of the
 * test's in place of hw_engine_run. */
#pragma once

#include "tests/render/gl/studio.h"

enum { STAGE_WIDTH = 320, STAGE_HEIGHT = 200 };

extern hw_frame_stats stage_last_frame;

/* The linker starts the program here, and leaves the name `main` to the example. */
int __wrap_main(void);
#define main __wrap_main

/** Returns the example's exit status. `arguments` begins with its name, and ends with NULL. */
int stage_play(const char *const *arguments, void (*script)(void));

void stage_click(double x, double y);

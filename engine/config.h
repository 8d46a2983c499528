/* The host's descriptor: its defaults, its checks, and the choice of threading. */
#pragma once

#include <headway/engine.h>
#include <headway/parallel.h>

#include "base/report.h"

/** With the updater, one for each chunk. */
enum { HW__MAX_WORKERS = HW_MAX_CHUNKS - 1 };

/** Fills in the defaults of a descriptor and checks it. `threading` is never AUTO afterwards. */
hw_result hw__config_resolve(hw_engine_desc *desc, uint32_t cores, hw__reporter *reporter);

/** Likewise for its pacing, which can also be set later. */
hw_result hw__pacing_resolve(hw_pacing *pacing, hw__reporter *reporter, const char *where);

enum { HW__MAX_WINDOW_PX = 16384, HW__MAX_LOADERS = 64 };

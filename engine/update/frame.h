/* What a callback is given. It names all that drawing and wanting need, so that whoever calls the
 * host's code decides where they go. */
#pragma once

#include <headway/input.h>
#include <headway/time.h>

#include "loader/content.h"
#include "render/record/recorder.h"
#include "threads/thread.h"

struct hw_frame {
    hw_engine *engine;
    _Atomic hw__thread_id *thread; /* the one that may use it */
    const hw_time *time;
    const hw_input *input;
    hw__recorder *recorder;
    hw__wants *wants; /* of whoever is running; NULL for a drawer */
    hw__reporter *reporter;
    struct hw__chunk *chunk; /* whose frame it is; NULL for the updater's */
};

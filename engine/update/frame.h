/* What a callback is given. It names all that drawing and wanting need, so that whoever calls the
 * host's code decides where they go. */
#pragma once

#include <headway/input.h>
#include <headway/time.h>

#include "loader/content.h"
#include "render/record/recorder.h"

struct hw_frame {
    hw_engine *engine;
    const hw_time *time;
    const hw_input *input;
    hw__recorder *recorder;
    hw__wants *wants; /* of whoever is running; NULL for a drawer */
    hw__reporter *reporter;
};

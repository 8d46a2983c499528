/* The check that begins each public function of the updater. */
#pragma once

#include "engine/engine.h"

/** On any other thread, logs the mistake and returns what follows `engine`. */
#define HW__UPDATER_ONLY(engine, ...)                                                              \
    if (!hw__on_updater(engine, __func__)) {                                                       \
        return __VA_ARGS__;                                                                        \
    }                                                                                              \
    (void)0

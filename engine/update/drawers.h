/* The host's drawers, in the order that they are called. */
#pragma once

#include <headway/draw.h>

#include "base/array.h"
#include "base/names.h"
#include "base/report.h"

typedef struct hw__drawer {
    hw_drawer_desc desc;
    uint64_t id; /* zero once it is removed */
    bool enabled;
} hw__drawer;

/** A drawer may add and remove drawers, so the list only grows at its end until it is tidied. */
typedef struct hw__drawers {
    const hw_allocator *allocator;
    hw__reporter *reporter;
    hw__names *names;
    uint32_t limit;

    HW__ARRAY(hw__drawer) list;
    uint32_t count; /* that are not removed */
    uint64_t last_id;
    bool untidy;
} hw__drawers;

hw_drawer hw__drawers_add(hw__drawers *drawers, const hw_drawer_desc *desc);
hw_result hw__drawers_set_enabled(hw__drawers *drawers, hw_drawer drawer, bool enabled);
hw_result hw__drawers_remove(hw__drawers *drawers, hw_drawer drawer);

/** Drops the removed, and puts the added in their places. Not while a drawer runs. */
void hw__drawers_tidy(hw__drawers *drawers);

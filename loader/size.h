/* What content takes up: bytes, and a slot for each of its resources. */
#pragma once

#include "base/common.h"
#include "render/resources/resources.h"

typedef struct hw__size {
    uint64_t bytes;
    uint32_t slots[HW__RESOURCE_KINDS];
} hw__size;

static inline void hw__size_add(hw__size *size, const hw__size *more) {
    size->bytes += more->bytes;
    for (int kind = 0; kind < HW__RESOURCE_KINDS; kind++) {
        size->slots[kind] += more->slots[kind];
    }
}

/** No part falls below zero. */
static inline void hw__size_subtract(hw__size *size, const hw__size *less) {
    size->bytes -= HW__MIN(size->bytes, less->bytes);
    for (int kind = 0; kind < HW__RESOURCE_KINDS; kind++) {
        size->slots[kind] -= HW__MIN(size->slots[kind], less->slots[kind]);
    }
}

static inline void hw__size_raise_to(hw__size *size, const hw__size *least) {
    size->bytes = HW__MAX(size->bytes, least->bytes);
    for (int kind = 0; kind < HW__RESOURCE_KINDS; kind++) {
        size->slots[kind] = HW__MAX(size->slots[kind], least->slots[kind]);
    }
}

/** The first kind of which it takes more slots than `room` has, or HW__RESOURCE_KINDS. */
static inline hw__resource_kind hw__size_scarce_kind(const hw__size *size, const hw__size *room) {
    hw__resource_kind kind = 0;
    while (kind < HW__RESOURCE_KINDS && size->slots[kind] <= room->slots[kind]) {
        kind++;
    }
    return kind;
}

static inline bool hw__size_fits(const hw__size *size, const hw__size *room) {
    return size->bytes <= room->bytes && hw__size_scarce_kind(size, room) == HW__RESOURCE_KINDS;
}

/* Rectangles of pixels. */
#pragma once

#include "base/common.h"

static inline bool hw__rect_is_unset(hw_rect rect) {
    return (rect.x | rect.y | rect.width | rect.height) == 0;
}

static inline bool hw__rect_is_empty(hw_rect rect) {
    return rect.width <= 0 || rect.height <= 0;
}

/** The part of `rect` within a picture of this size; all of the picture if `rect` is unset. */
static inline hw_rect hw__rect_within(hw_rect rect, int32_t width, int32_t height) {
    if (hw__rect_is_unset(rect)) {
        return (hw_rect){0, 0, width, height};
    }
    const int32_t left = HW__CLAMP(rect.x, 0, width);
    const int32_t top = HW__CLAMP(rect.y, 0, height);
    const int64_t right = HW__CLAMP((int64_t)rect.x + rect.width, left, width);
    const int64_t bottom = HW__CLAMP((int64_t)rect.y + rect.height, top, height);
    return (hw_rect){left, top, (int32_t)(right - left), (int32_t)(bottom - top)};
}

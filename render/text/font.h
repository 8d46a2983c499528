/* The built-in font: measures and rasterises single glyphs. */
#pragma once

#include "base/memory.h"

enum { HW__SMALLEST_TEXT_PX = 4, HW__LARGEST_TEXT_PX = 256 };

typedef struct hw__font hw__font;

typedef struct hw__glyph_picture {
    hw_rect box;             /* from the pen, which is at the top of the line */
    int32_t advance;         /* pixels to the next pen */
    const uint8_t *coverage; /* packed rows from the top; lives until the next glyph */
} hw__glyph_picture;

/** NULL if there is no memory. It takes all that it will ever need here. */
hw__font *hw__font_create(const hw_allocator *allocator);
void hw__font_destroy(hw__font *font, const hw_allocator *allocator);

/** A character that the font lacks gives its "missing" box. */
hw__glyph_picture hw__font_rasterise(hw__font *font, uint32_t codepoint, uint32_t size_px);

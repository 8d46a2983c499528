/* The fonts, built in and the host's: measures and rasterises single glyphs. */
#pragma once

#include <headway/draw.h>

#include "base/report.h"

enum { HW__SMALLEST_TEXT_PX = 4, HW__LARGEST_TEXT_PX = 256 };

/** They are numbered as they were added, and the built-in one is 0. */
typedef struct hw__fonts hw__fonts;

typedef struct hw__glyph_picture {
    hw_rect box;             /* from the pen, which is at the top of the line */
    int32_t advance;         /* pixels to the next pen */
    const uint8_t *coverage; /* packed rows from the top; lives until the next glyph */
    bool missing;            /* no font has the character */
    bool too_intricate;      /* for the memory set aside, so that some or all of it is missing */
} hw__glyph_picture;

/** NULL if there is no memory. It takes all that rasterising will ever need here. */
hw__fonts *hw__fonts_create(const hw_allocator *allocator);
void hw__fonts_destroy(hw__fonts *fonts, const hw_allocator *allocator);

/** Returns the new font's number, or zero with the cause reported. */
uint32_t hw__fonts_add(hw__fonts *fonts, const hw_font_desc *desc, const hw_allocator *allocator,
                       hw__reporter *reporter);
uint32_t hw__fonts_count(const hw__fonts *fonts);

/** A character that the font and every fallback lack gives the font's "missing" box. */
hw__glyph_picture hw__fonts_rasterise(hw__fonts *fonts, uint32_t font, uint32_t codepoint,
                                      uint32_t size_px);

/* The glyphs in use, each rasterised once at its exact size into an atlas. A full atlas is replaced
 * by an empty one, whose size follows how much of the old was in use; what the frame has already
 * drawn keeps the old, as any destroyed resource is kept. */
#pragma once

#include "render/resources/resources.h"
#include "render/text/font.h"

typedef struct hw__glyph {
    uint64_t key;        /* the font, the size and the codepoint; zero in a free cell */
    uint32_t last_frame; /* in which it was used */
    int32_t advance;
    hw_rect box; /* from the pen; empty for a blank */
    int32_t atlas_x, atlas_y;
    bool missing; /* no font has the character */
} hw__glyph;

/** All zero but `resources` is ready for use: a program that draws no text pays nothing. */
typedef struct hw__glyphs {
    hw__resources *resources;
    hw__fonts *fonts;
    hw__glyph *cells; /* a hash table */
    uint32_t count;
    uint32_t doublings;   /* of the side of the smallest atlas */
    uint32_t first_frame; /* of the current atlas */
    hw_shader shader;
    hw_texture atlas;
    hw_material material; /* draws from the current atlas */
    hw_rect shelf;        /* the row being filled; its width is what is used */
} hw__glyphs;

typedef struct hw__glyph_style {
    uint32_t font; /* a number that `fonts` has given */
    uint32_t size_px;
} hw__glyph_style;

/** hw_font_add, without the check of the thread. */
hw_font hw__glyphs_add_font(hw__glyphs *glyphs, const hw_font_desc *desc);
bool hw__glyphs_have_font(const hw__glyphs *glyphs, hw_font font);

/** Makes `material` usable. False, with the cause reported, if it cannot be. */
bool hw__glyphs_prepare(hw__glyphs *glyphs);

/** The glyph, until the next call, which may also change `material`; or NULL as above. */
const hw__glyph *hw__glyphs_find(hw__glyphs *glyphs, hw__glyph_style style, uint32_t codepoint);

void hw__glyphs_free(hw__glyphs *glyphs);

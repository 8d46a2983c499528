/* The glyphs in use, each rasterised once at its exact size into an atlas. A full atlas is replaced
 * by an empty one; what the frame has already drawn keeps the old, as any destroyed resource is
 * kept. */
#pragma once

#include "render/resources/resources.h"
#include "render/text/font.h"

typedef struct hw__glyph {
    uint32_t key; /* the size above the codepoint; zero in a free cell */
    int32_t advance;
    hw_rect box; /* from the pen; empty for a blank */
    int32_t atlas_x, atlas_y;
} hw__glyph;

/** All zero but `resources` is ready for use: a program that draws no text pays nothing. */
typedef struct hw__glyphs {
    hw__resources *resources;
    hw__font *font;
    hw__glyph *cells; /* a hash table */
    uint32_t count;
    hw_shader shader;
    hw_texture atlas;
    hw_material material; /* draws from the current atlas */
    hw_rect shelf;        /* the row being filled; its width is what is used */
} hw__glyphs;

/** Makes `material` usable. False, with the cause reported, if it cannot be. */
bool hw__glyphs_prepare(hw__glyphs *glyphs);

/** The glyph, until the next call, which may also change `material`; or NULL as above. */
const hw__glyph *hw__glyphs_find(hw__glyphs *glyphs, uint32_t codepoint, uint32_t size_px);

void hw__glyphs_free(hw__glyphs *glyphs);

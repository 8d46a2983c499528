#include "render/text/font.h"

#include <math.h>

#include "embedded/DejaVuSans_ttf.h"

enum {
    SCRATCH_BYTES = 1 << 20, /* several times what the font's most intricate glyph takes */
    WIDEST_PX = 2 * HW__LARGEST_TEXT_PX,
};

/* stb_truetype does not survive a failed allocation, so it is given scratch memory that is already
 * there, and is emptied before each glyph. */
typedef struct scratch {
    size_t used;
    _Alignas(max_align_t) unsigned char bytes[SCRATCH_BYTES];
} scratch;

static void *take_scratch(scratch *from, size_t size) {
    size = hw__aligned_size(size);
    if (size > SCRATCH_BYTES - from->used) {
        return NULL;
    }
    from->used += size;
    return from->bytes + from->used - size;
}

#define STBTT_malloc(size, user) take_scratch(user, size)
#define STBTT_free(block, user) ((void)(block), (void)(user))
#define STBTT_assert(condition) ((void)0) /* the library never aborts */
#define STBTT_STATIC
#ifndef __clang_analyzer__
#define STB_TRUETYPE_IMPLEMENTATION
#endif
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_truetype.h>
#pragma GCC diagnostic pop

struct hw__font {
    stbtt_fontinfo info;
    int ascent;
    scratch scratch;
    uint8_t coverage[WIDEST_PX * WIDEST_PX];
};

hw__font *hw__font_create(const hw_allocator *allocator) {
    hw__font *font = hw__allocate(allocator, sizeof *font);
    if (font) {
        font->info.userdata = &font->scratch;
        stbtt_InitFont(&font->info, (const unsigned char *)DejaVuSans_ttf, 0);
        stbtt_GetFontVMetrics(&font->info, &font->ascent, NULL, NULL);
    }
    return font;
}

void hw__font_destroy(hw__font *font, const hw_allocator *allocator) {
    hw__free(allocator, font);
}

hw__glyph_picture hw__font_rasterise(hw__font *font, uint32_t codepoint, uint32_t size_px) {
    const float scale = stbtt_ScaleForPixelHeight(&font->info, (float)size_px);
    const int glyph = stbtt_FindGlyphIndex(&font->info, (int)codepoint);
    int advance = 0;
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
    stbtt_GetGlyphHMetrics(&font->info, glyph, &advance, NULL);
    stbtt_GetGlyphBitmapBox(&font->info, glyph, scale, scale, &left, &top, &right, &bottom);

    const hw__glyph_picture picture = {
        .box = {left, top + (int32_t)lrintf((float)font->ascent * scale),
                right - left < WIDEST_PX ? right - left : WIDEST_PX,
                bottom - top < WIDEST_PX ? bottom - top : WIDEST_PX},
        .advance = (int32_t)lrintf((float)advance * scale),
        .coverage = font->coverage,
    };
    font->scratch.used = 0;
    stbtt_MakeGlyphBitmap(&font->info, font->coverage, picture.box.width, picture.box.height,
                          picture.box.width, scale, scale, glyph);
    return picture;
}

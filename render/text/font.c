#include "render/text/font.h"

#include "base/array.h"
#include "base/common.h"

#include <math.h>
#include <string.h>

#include "embedded/font_ttf.h"

enum {
    SCRATCH_BYTES = 1 << 20, /* several times what the built-in font's most intricate glyph takes */
    WIDEST_PX = 2 * HW__LARGEST_TEXT_PX,
    SCANLINE_BYTES = (2 * WIDEST_PX + 1) * sizeof(float),
};

/* stb_truetype does not survive every failed allocation, so it is given scratch memory that is
 * already there, and is emptied before each glyph. It checks its large blocks but not its scanline,
 * so they leave room for that. */
typedef struct scratch {
    size_t used;
    bool ran_out;
    _Alignas(max_align_t) unsigned char bytes[SCRATCH_BYTES];
} scratch;

static void *take_scratch(scratch *from, size_t size) {
    const size_t reserve = size > SCANLINE_BYTES ? 8 * SCANLINE_BYTES : 0;
    size = hw__aligned_size(size);
    if (size > SCRATCH_BYTES || from->used + size + reserve > SCRATCH_BYTES) {
        from->ran_out = true;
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
#include <stb_truetype.h>
#pragma GCC diagnostic pop

typedef struct face {
    stbtt_fontinfo info;
    unsigned char *copy; /* of a host's file */
    bool fallback;
} face;

struct hw__fonts {
    HW__ARRAY(face) faces;
    scratch scratch;
    uint8_t coverage[WIDEST_PX * WIDEST_PX];
};

static bool open_face(hw__fonts *fonts, face *opened, const unsigned char *file) {
    int ascent = 0, descent = 0;
    opened->info.userdata = &fonts->scratch;
    if (stbtt_InitFont(&opened->info, file, stbtt_GetFontOffsetForIndex(file, 0))) {
        stbtt_GetFontVMetrics(&opened->info, &ascent, &descent, NULL);
    }
    return ascent > descent && isfinite(stbtt_ScaleForMappingEmToPixels(&opened->info, 1));
}

hw__fonts *hw__fonts_create(const hw_allocator *allocator) {
    hw__fonts *fonts = hw__allocate(allocator, sizeof *fonts);
    if (!fonts) {
        return NULL;
    }
    memset(&fonts->faces, 0, sizeof fonts->faces);
    face *built_in = HW__ARRAY_PUSH(allocator, &fonts->faces);
    if (!built_in) {
        hw__free(allocator, fonts);
        return NULL;
    }
    open_face(fonts, built_in, (const unsigned char *)font_ttf);
    return fonts;
}

void hw__fonts_destroy(hw__fonts *fonts, const hw_allocator *allocator) {
    if (fonts) {
        for (uint32_t i = 0; i < fonts->faces.count; i++) {
            hw__free(allocator, fonts->faces.items[i].copy);
        }
        HW__ARRAY_FREE(allocator, &fonts->faces);
        hw__free(allocator, fonts);
    }
}

static size_t big_endian(const unsigned char *bytes, size_t size) {
    size_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

/* stb_truetype is not told a file's size, so this makes sure that each table lies within it. */
static const char *file_fault(hw_bytes file) {
    enum { HEADER_BYTES = 12, ENTRY_BYTES = 16 };
    const unsigned char *bytes = file.data;
    const int start = bytes && file.size >= HEADER_BYTES + ENTRY_BYTES
                          ? stbtt_GetFontOffsetForIndex(bytes, 0)
                          : -1;
    if (start < 0) {
        return "is not a TrueType or OpenType font";
    }
    const size_t entries = (size_t)start + HEADER_BYTES;
    const size_t end =
        entries > file.size ? entries : entries + ENTRY_BYTES * big_endian(bytes + start + 4, 2);
    bool whole = end <= file.size;
    for (size_t at = entries; whole && at < end; at += ENTRY_BYTES) {
        whole = big_endian(bytes + at + 8, 4) + big_endian(bytes + at + 12, 4) <= file.size;
    }
    return whole ? NULL : "is cut short";
}

uint32_t hw__fonts_add(hw__fonts *fonts, const hw_font_desc *desc, const hw_allocator *allocator,
                       hw__reporter *reporter) {
    const char *fault = file_fault(desc->file);
    if (fault) {
        hw__fail(reporter, HW_ERROR_ARGUMENT, "hw_font_add: file %s", fault);
        return 0;
    }
    face added = {.copy = hw__allocate(allocator, desc->file.size), .fallback = desc->fallback};
    if (!added.copy || !HW__ARRAY_RESERVE(allocator, &fonts->faces, fonts->faces.count + 1)) {
        hw__fail_memory(reporter, "hw_font_add");
    } else if (!open_face(fonts, &added, memcpy(added.copy, desc->file.data, desc->file.size))) {
        hw__fail(
            reporter, HW_ERROR_ARGUMENT,
            "hw_font_add: file lacks TrueType or CFF outlines, their metrics, or a Unicode map");
    } else {
        fonts->faces.items[fonts->faces.count] = added;
        return fonts->faces.count++;
    }
    hw__free(allocator, added.copy);
    return 0;
}

uint32_t hw__fonts_count(const hw__fonts *fonts) {
    return fonts->faces.count;
}

static bool has_character(const face *candidate, uint32_t codepoint) {
    return stbtt_FindGlyphIndex(&candidate->info, (int)codepoint) != 0;
}

static const face *face_for(const hw__fonts *fonts, const face *asked, uint32_t codepoint) {
    const face *faces = fonts->faces.items;
    if (has_character(asked, codepoint)) {
        return asked;
    }
    for (uint32_t i = 1; i < fonts->faces.count; i++) {
        if (faces[i].fallback && has_character(&faces[i], codepoint)) {
            return &faces[i];
        }
    }
    return has_character(&faces[0], codepoint) ? &faces[0] : asked;
}

hw__glyph_picture hw__fonts_rasterise(hw__fonts *fonts, uint32_t font, uint32_t codepoint,
                                      uint32_t size_px) {
    /* A fallback's glyph has the baseline and the em of the font that was asked for. */
    const face *asked = &fonts->faces.items[font];
    const stbtt_fontinfo *info = &face_for(fonts, asked, codepoint)->info;
    const float line_scale = stbtt_ScaleForPixelHeight(&asked->info, (float)size_px);
    const float scale = line_scale * (stbtt_ScaleForMappingEmToPixels(info, 1) /
                                      stbtt_ScaleForMappingEmToPixels(&asked->info, 1));
    const int glyph = stbtt_FindGlyphIndex(info, (int)codepoint);
    int ascent = 0, advance = 0, left = 0, top = 0, right = 0, bottom = 0;
    stbtt_GetFontVMetrics(&asked->info, &ascent, NULL, NULL);
    stbtt_GetGlyphHMetrics(info, glyph, &advance, NULL);
    stbtt_GetGlyphBitmapBox(info, glyph, scale, scale, &left, &top, &right, &bottom);

    hw__glyph_picture picture = {
        .box = {left, top + (int32_t)lrintf((float)ascent * line_scale),
                HW__CLAMP(right - left, 0, WIDEST_PX), HW__CLAMP(bottom - top, 0, WIDEST_PX)},
        .advance = (int32_t)lrintf((float)advance * scale),
        .coverage = fonts->coverage,
        .missing = glyph == 0,
    };
    fonts->scratch.used = 0;
    fonts->scratch.ran_out = false;
    memset(fonts->coverage, 0, (size_t)picture.box.width * (size_t)picture.box.height);
    stbtt_MakeGlyphBitmap(info, fonts->coverage, picture.box.width, picture.box.height,
                          picture.box.width, scale, scale, glyph);
    picture.too_intricate = fonts->scratch.ran_out;
    return picture;
}

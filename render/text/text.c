#include "render/text/text.h"

#include "base/common.h"
#include "base/utf8.h"

#include <math.h>

enum { DEFAULT_SIZE_PX = 18 };

static const char *text_fault(const hw__glyphs *glyphs, const hw_text_desc *desc, float size_px) {
    _Static_assert(HW__SMALLEST_TEXT_PX == 4 && HW__LARGEST_TEXT_PX == 256, "as the message says");
    if (!desc->text || !(size_px >= HW__SMALLEST_TEXT_PX && size_px <= HW__LARGEST_TEXT_PX)) {
        return "hw_draw_text: text is NULL, or size_px is not from 4 to 256";
    }
    return hw__glyphs_have_font(glyphs, desc->font)
               ? NULL
               : "hw_draw_text: font is not one of this engine's";
}

/* Its size is zero if the text cannot be drawn. */
static hw__glyph_style style_of(const hw__glyphs *glyphs, const hw_text_desc *desc) {
    const float size_px = desc->size_px != 0 ? desc->size_px : DEFAULT_SIZE_PX;
    const char *fault = text_fault(glyphs, desc, size_px);
    if (fault) {
        hw__fail_once_text(glyphs->resources->reporter, HW_ERROR_ARGUMENT, fault);
        return (hw__glyph_style){0};
    }
    return (hw__glyph_style){(uint32_t)desc->font.id, (uint32_t)lrintf(size_px)};
}

static bool ends_line(const char *text) {
    return *text == '\0' || *text == '\n';
}

/* Moves past one character. A tab shows as a space, and other controls as nothing. */
static const hw__glyph *next_glyph(hw__glyphs *glyphs, const char **text, hw__glyph_style style) {
    const uint32_t codepoint = hw__utf8_next(text);
    if (codepoint < ' ' && codepoint != '\t') {
        return NULL;
    }
    return hw__glyphs_find(glyphs, style, HW__MAX(codepoint, ' '));
}

/* Moves to the end of the line. */
static hw_extent measure_line(hw__glyphs *glyphs, const char **text, hw__glyph_style style) {
    hw_extent line = {.height = (float)style.size_px};
    while (!ends_line(*text)) {
        const hw__glyph *glyph = next_glyph(glyphs, text, style);
        line.width += glyph ? (float)glyph->advance : 0;
        line.missing += glyph && glyph->missing;
    }
    return line;
}

static void draw_quad(const hw__glyphs *glyphs, hw__recorder *recorder, const hw_panel_desc *quad,
                      hw_rect texels) {
    const float transform[16] = {[0] = quad->width, [5] = quad->height, [10] = 1, [15] = 1};
    hw__recorder_draw(recorder, &(hw_draw_desc){
                                    .mesh = glyphs->resources->builtins.quad,
                                    .material = glyphs->material,
                                    .position = {quad->x, quad->y, 0},
                                    .transform = transform,
                                    .color = quad->color,
                                    .params = {(float)texels.x, (float)texels.y,
                                               (float)texels.width, (float)texels.height},
                                });
}

/* The pen stays on whole pixels, so that each texel of the atlas lands on one. */
static void draw_lines(hw__glyphs *glyphs, hw__recorder *recorder, const hw_text_desc *desc,
                       hw__glyph_style style) {
    const char *text = desc->text;
    float y = floorf(desc->y + 0.5f);
    do {
        const char *measured = text;
        const float before = desc->align == HW_ALIGN_LEFT
                                 ? 0
                                 : measure_line(glyphs, &measured, style).width /
                                       (desc->align == HW_ALIGN_CENTER ? 2.0f : 1.0f);
        float x = floorf(desc->x - before + 0.5f);
        while (!ends_line(text)) {
            const hw__glyph *glyph = next_glyph(glyphs, &text, style);
            if (glyph && glyph->box.width > 0) {
                const hw_rect box = glyph->box;
                const hw_panel_desc quad = {x + (float)box.x, y + (float)box.y, (float)box.width,
                                            (float)box.height, desc->color};
                draw_quad(glyphs, recorder, &quad,
                          (hw_rect){glyph->atlas_x, glyph->atlas_y, box.width, box.height});
            }
            x += glyph ? (float)glyph->advance : 0;
        }
        y += (float)style.size_px;
    } while (*text++ == '\n');
}

void hw__text_draw(hw__glyphs *glyphs, hw__recorder *recorder, const hw_text_desc *desc) {
    const hw__glyph_style style = style_of(glyphs, desc);
    if (style.size_px == 0) {
        return;
    }
    if (desc->shadow) {
        const float offset = ceilf((float)style.size_px / 24);
        const float dark[4] = {0, 0, 0, 0.7f * (desc->color ? desc->color[3] : 1)};
        hw_text_desc shadow = *desc;
        shadow.x += offset;
        shadow.y += offset;
        shadow.color = dark;
        draw_lines(glyphs, recorder, &shadow, style);
    }
    draw_lines(glyphs, recorder, desc, style);
}

hw_extent hw__text_measure(hw__glyphs *glyphs, const hw_text_desc *desc) {
    const hw__glyph_style style = style_of(glyphs, desc);
    const char *text = desc->text;
    hw_extent extent = {0};
    if (style.size_px == 0) {
        return extent;
    }
    do {
        const hw_extent line = measure_line(glyphs, &text, style);
        extent.width = fmaxf(extent.width, line.width);
        extent.height += line.height;
        extent.missing += line.missing;
    } while (*text++ == '\n');
    return extent;
}

void hw__text_draw_panel(hw__glyphs *glyphs, hw__recorder *recorder, const hw_panel_desc *desc) {
    if (hw__glyphs_prepare(glyphs)) {
        draw_quad(glyphs, recorder, desc, (hw_rect){0});
    }
}

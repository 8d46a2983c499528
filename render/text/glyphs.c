#include "render/text/glyphs.h"

#include "render/device/rect.h"
#include "render/resources/edits.h"

#include <string.h>

#include "embedded/text_frag_glsl.h"
#include "embedded/text_vert_glsl.h"

enum {
    SMALLEST_ATLAS_PX = 1024,
    MOST_DOUBLINGS = 3,
    SMALLEST_TABLE_CELLS = 8192, /* it grows with the atlas's area, and is at most half full */
    RECENT_FRAMES = 30,
    CODEPOINT_BITS = 21,
};

static int32_t atlas_px(const hw__glyphs *glyphs) {
    return SMALLEST_ATLAS_PX << glyphs->doublings;
}

static uint32_t cell_count(const hw__glyphs *glyphs) {
    return (uint32_t)SMALLEST_TABLE_CELLS << 2 * glyphs->doublings;
}

static bool create_fonts(hw__glyphs *glyphs) {
    glyphs->fonts = HW__OR(glyphs->fonts, hw__fonts_create(glyphs->resources->allocator));
    if (!glyphs->fonts) {
        hw__fail_memory(glyphs->resources->reporter, "the font");
    }
    return glyphs->fonts != NULL;
}

static bool create_table_and_shader(hw__glyphs *glyphs) {
    const hw_allocator *allocator = glyphs->resources->allocator;
    glyphs->cells = HW__OR(glyphs->cells, HW__NEW_ARRAY(allocator, hw__glyph, cell_count(glyphs)));
    if (!glyphs->cells) {
        hw__fail_memory(glyphs->resources->reporter, "the font");
        return false;
    }
    if (!glyphs->shader.id) {
        const hw_shader_desc desc = {
            .name = "text", .vertex = text_vert_glsl, .fragment = text_frag_glsl};
        glyphs->shader = hw__shader_create(glyphs->resources, &desc, HW__OWNED_BY_ENGINE);
    }
    return glyphs->shader.id != 0;
}

bool hw__glyphs_prepare(hw__glyphs *glyphs) {
    if (glyphs->material.id) {
        return true;
    }
    if (!create_fonts(glyphs) || !create_table_and_shader(glyphs)) {
        return false;
    }
    if (!glyphs->atlas.id) {
        const hw_texture_desc desc = {.width = atlas_px(glyphs),
                                      .height = atlas_px(glyphs),
                                      .format = HW_PIXEL_R8,
                                      .filter = HW_FILTER_NEAREST};
        glyphs->atlas = hw__texture_create(glyphs->resources, &desc, HW__OWNED_BY_ENGINE);
    }
    if (glyphs->atlas.id) {
        const hw_material_desc desc = {.shader = glyphs->shader,
                                       .blend = HW_BLEND_ALPHA,
                                       .cull = HW_CULL_NONE,
                                       .layer = HW_LAYER_OVERLAY,
                                       .screen_space = true,
                                       .textures = {glyphs->atlas}};
        glyphs->material = hw__material_create(glyphs->resources, &desc, HW__OWNED_BY_ENGINE);
    }
    return glyphs->material.id != 0;
}

/* Forgets every glyph. hw__glyphs_prepare then makes an atlas of the new size. */
static void drop_atlas(hw__glyphs *glyphs, uint32_t doublings) {
    hw__resource_doom(glyphs->resources, HW__MATERIAL, glyphs->material.id);
    hw__resource_doom(glyphs->resources, HW__TEXTURE, glyphs->atlas.id);
    if (doublings == glyphs->doublings) {
        memset(glyphs->cells, 0, cell_count(glyphs) * sizeof *glyphs->cells);
    } else {
        hw__free(glyphs->resources->allocator, glyphs->cells);
        glyphs->cells = NULL;
    }
    glyphs->material = (hw_material){0};
    glyphs->atlas = (hw_texture){0};
    glyphs->shelf = (hw_rect){0};
    glyphs->count = 0;
    glyphs->doublings = doublings;
    glyphs->first_frame = glyphs->resources->frames_ended;
}

/* How much of what the atlas holds has been used lately: by area or by number, whichever is more.
 */
static double share_in_use(const hw__glyphs *glyphs) {
    double area = 1, recent_area = 0, recent = 0;
    for (uint32_t i = 0; i < cell_count(glyphs); i++) {
        const hw__glyph *glyph = &glyphs->cells[i];
        const double glyph_area = (double)glyph->box.width * glyph->box.height;
        area += glyph_area;
        if (glyph->key && glyphs->resources->frames_ended - glyph->last_frame <= RECENT_FRAMES) {
            recent_area += glyph_area;
            recent++;
        }
    }
    return HW__MAX(recent_area / area, 2 * recent / cell_count(glyphs));
}

static bool replace_full_atlas(hw__glyphs *glyphs) {
    const double share = share_in_use(glyphs);
    uint32_t doublings = glyphs->doublings;
    if (share > 0.5 && doublings < MOST_DOUBLINGS) {
        doublings++;
    } else if (share < 0.05 && doublings > 0) {
        doublings--;
    } else if (glyphs->resources->frames_ended - glyphs->first_frame <= 1) {
        hw__fail_once(glyphs->resources->reporter, HW_ERROR_LIMIT,
                      "hw_draw_text: a frame's glyphs do not fit in %d by %d pixels, so they are "
                      "rasterised again and again; use fewer values of size_px",
                      atlas_px(glyphs), atlas_px(glyphs));
    }
    drop_atlas(glyphs, doublings);
    return hw__glyphs_prepare(glyphs);
}

hw_font hw__glyphs_add_font(hw__glyphs *glyphs, const hw_font_desc *desc) {
    const hw__resources *resources = glyphs->resources;
    const hw_font font = {
        create_fonts(glyphs)
            ? hw__fonts_add(glyphs->fonts, desc, resources->allocator, resources->reporter)
            : 0};
    if (font.id && desc->fallback && glyphs->count > 0) {
        drop_atlas(glyphs, glyphs->doublings); /* it may hold boxes for what the new font has */
    }
    return font;
}

bool hw__glyphs_have_font(const hw__glyphs *glyphs, hw_font font) {
    return font.id == 0 || (glyphs->fonts && font.id < hw__fonts_count(glyphs->fonts));
}

static hw__glyph *find_cell(const hw__glyphs *glyphs, uint64_t key) {
    for (uint64_t hash = hw__hash_mix(0, key);; hash++) {
        hw__glyph *cell = &glyphs->cells[hash & (cell_count(glyphs) - 1)];
        if (cell->key == key || cell->key == 0) {
            return cell;
        }
    }
}

/* Puts the shelf where a picture of this size fits at its end. False if the atlas is full. */
static bool find_shelf(hw__glyphs *glyphs, hw_rect box) {
    hw_rect *shelf = &glyphs->shelf;
    if (shelf->width + box.width > atlas_px(glyphs)) {
        *shelf = (hw_rect){.y = shelf->y + shelf->height};
    }
    return shelf->y + box.height <= atlas_px(glyphs) && glyphs->count < cell_count(glyphs) / 2;
}

static hw__glyph *add_glyph(hw__glyphs *glyphs, uint64_t key, hw__glyph_picture picture) {
    if (!find_shelf(glyphs, picture.box) && !replace_full_atlas(glyphs)) {
        return NULL;
    }
    hw_rect *shelf = &glyphs->shelf;
    const hw_texture_patch patch = {
        .rect = {shelf->width, shelf->y, picture.box.width, picture.box.height},
        .pixels = {picture.coverage, (size_t)picture.box.width * (size_t)picture.box.height},
    };
    if (!hw__rect_is_empty(patch.rect) &&
        hw__texture_update(glyphs->resources, glyphs->atlas, &patch) != HW_OK) {
        return NULL;
    }
    shelf->width += picture.box.width;
    shelf->height = HW__MAX(shelf->height, picture.box.height);
    glyphs->count++;
    hw__glyph *cell = find_cell(glyphs, key);
    *cell = (hw__glyph){
        key, 0, picture.advance, picture.box, patch.rect.x, patch.rect.y, picture.missing};
    return cell;
}

const hw__glyph *hw__glyphs_find(hw__glyphs *glyphs, hw__glyph_style style, uint32_t codepoint) {
    if (!hw__glyphs_prepare(glyphs)) {
        return NULL;
    }
    const uint64_t key = (uint64_t)style.font << 32 | style.size_px << CODEPOINT_BITS | codepoint;
    hw__glyph *glyph = find_cell(glyphs, key);
    if (!glyph->key) {
        const hw__glyph_picture picture =
            hw__fonts_rasterise(glyphs->fonts, style.font, codepoint, style.size_px);
        if (picture.too_intricate) {
            hw__fail_once(glyphs->resources->reporter, HW_ERROR_LIMIT,
                          "hw_draw_text: the font's glyph for U+%04X is too intricate to draw",
                          codepoint);
        }
        glyph = add_glyph(glyphs, key, picture);
    }
    if (glyph) {
        glyph->last_frame = glyphs->resources->frames_ended;
    }
    return glyph;
}

void hw__glyphs_free(hw__glyphs *glyphs) {
    hw__fonts_destroy(glyphs->fonts, glyphs->resources->allocator);
    hw__free(glyphs->resources->allocator, glyphs->cells);
}

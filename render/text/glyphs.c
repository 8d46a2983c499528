#include "render/text/glyphs.h"

#include "render/device/rect.h"
#include "render/resources/edits.h"

#include <string.h>

#include "embedded/text_frag_glsl.h"
#include "embedded/text_vert_glsl.h"

enum { ATLAS_PX = 1024, CELLS = 8192, MOST_GLYPHS = CELLS / 2, CODEPOINT_BITS = 21 };

static bool create_font(hw__glyphs *glyphs) {
    const hw_allocator *allocator = glyphs->resources->allocator;
    glyphs->font = HW__OR(glyphs->font, hw__font_create(allocator));
    glyphs->cells = HW__OR(glyphs->cells, HW__NEW_ARRAY(allocator, hw__glyph, CELLS));
    if (!glyphs->font || !glyphs->cells) {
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
    if (!create_font(glyphs)) {
        return false;
    }
    if (!glyphs->atlas.id) {
        const hw_texture_desc desc = {.width = ATLAS_PX,
                                      .height = ATLAS_PX,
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

static bool start_afresh(hw__glyphs *glyphs) {
    hw__resource_doom(glyphs->resources, HW__MATERIAL, glyphs->material.id);
    hw__resource_doom(glyphs->resources, HW__TEXTURE, glyphs->atlas.id);
    glyphs->material = (hw_material){0};
    glyphs->atlas = (hw_texture){0};
    glyphs->shelf = (hw_rect){0};
    glyphs->count = 0;
    memset(glyphs->cells, 0, CELLS * sizeof *glyphs->cells);
    return hw__glyphs_prepare(glyphs);
}

static hw__glyph *find_cell(const hw__glyphs *glyphs, uint32_t key) {
    for (uint64_t hash = hw__hash_mix(0, key);; hash++) {
        hw__glyph *cell = &glyphs->cells[hash % CELLS];
        if (cell->key == key || cell->key == 0) {
            return cell;
        }
    }
}

/* Puts the shelf where a picture of this size fits at its end. False if the atlas is full. */
static bool find_shelf(hw__glyphs *glyphs, hw_rect box) {
    hw_rect *shelf = &glyphs->shelf;
    if (shelf->width + box.width > ATLAS_PX) {
        *shelf = (hw_rect){.y = shelf->y + shelf->height};
    }
    return shelf->y + box.height <= ATLAS_PX && glyphs->count < MOST_GLYPHS;
}

static const hw__glyph *add_glyph(hw__glyphs *glyphs, uint32_t key, hw__glyph_picture picture) {
    if (!find_shelf(glyphs, picture.box) && !start_afresh(glyphs)) {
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
    *cell = (hw__glyph){key, picture.advance, picture.box, patch.rect.x, patch.rect.y};
    return cell;
}

const hw__glyph *hw__glyphs_find(hw__glyphs *glyphs, uint32_t codepoint, uint32_t size_px) {
    if (!hw__glyphs_prepare(glyphs)) {
        return NULL;
    }
    const uint32_t key = size_px << CODEPOINT_BITS | codepoint;
    const hw__glyph *cell = find_cell(glyphs, key);
    return cell->key ? cell
                     : add_glyph(glyphs, key, hw__font_rasterise(glyphs->font, codepoint, size_px));
}

void hw__glyphs_free(hw__glyphs *glyphs) {
    hw__font_destroy(glyphs->font, glyphs->resources->allocator);
    hw__free(glyphs->resources->allocator, glyphs->cells);
}

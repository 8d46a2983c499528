#include "engine/update/chunk.h"

#include "render/text/text.h"

#include <string.h>

void hw__chunk_fork(hw__chunk *chunk, const hw_frame *parent) {
    chunk->frame = (hw_frame){.engine = parent->engine,
                              .thread = &chunk->thread,
                              .time = parent->time,
                              .input = parent->input,
                              .recorder = &chunk->recorder,
                              .reporter = &chunk->reporter,
                              .chunk = chunk};
    chunk->allocator = parent->recorder->resources->allocator;
    chunk->reporter = (hw__reporter){.kept = &chunk->errors};
    hw__recorder_fork(&chunk->recorder, parent->recorder, &chunk->reporter);
}

static void draw_kept_texts(hw__chunk *chunk, hw__glyphs *glyphs) {
    for (uint32_t i = 0; i < chunk->texts.count; i++) {
        const hw__kept_text *kept = &chunk->texts.items[i];
        chunk->recorder.pass = kept->pass;
        chunk->recorder.pass_index = kept->pass_index;
        if (kept->is_panel) {
            hw__text_draw_panel(glyphs, &chunk->recorder, &kept->panel);
        } else {
            hw__text_draw(glyphs, &chunk->recorder, &kept->text);
        }
    }
}

void hw__chunk_merge(hw__chunk *chunk, const hw_frame *parent, hw__content *content,
                     hw__glyphs *glyphs) {
    for (uint32_t i = 0; i < chunk->wants.count; i++) {
        const hw__kept_want *kept = &chunk->wants.items[i];
        hw__content_want(content, kept->type, &kept->desc, parent->wants);
    }
    draw_kept_texts(chunk, glyphs);
    hw__recorder_merge(parent->recorder, &chunk->recorder);
    hw__report_kept(parent->reporter, &chunk->errors);
    chunk->wants.count = chunk->texts.count = 0;
    hw__arena_reset(&chunk->copies);
}

void hw__chunk_free(hw__chunk *chunk) {
    hw__recorder_free(&chunk->recorder);
    HW__ARRAY_FREE(chunk->allocator, &chunk->wants);
    HW__ARRAY_FREE(chunk->allocator, &chunk->texts);
    hw__arena_free(&chunk->copies, chunk->allocator);
}

/* ---- Keeping calls ---- */

/* NULL stays NULL, for the real call to refuse or to take as the default. */
static const void *copy(hw__chunk *chunk, const void *data, size_t size, bool *all_copied) {
    const void *copied =
        data ? hw__arena_copy(&chunk->copies, chunk->allocator, (hw_bytes){data, size}) : NULL;
    *all_copied &= copied || !data;
    return copied;
}

static const char *copy_text(hw__chunk *chunk, const char *text, bool *all_copied) {
    return copy(chunk, text, text ? strlen(text) + 1 : 0, all_copied);
}

hw_content hw__chunk_want(hw__chunk *chunk, const hw__content *content, hw_content_type type,
                          const hw_want_desc *want) {
    hw_want_desc desc = *want;
    bool copied = true;
    desc.params.data = copy(chunk, want->params.data, want->params.size, &copied);
    desc.label = copy_text(chunk, want->label, &copied);
    hw__kept_want *kept = copied ? HW__ARRAY_PUSH(chunk->allocator, &chunk->wants) : NULL;
    if (!kept) {
        hw__fail_once(&chunk->reporter, HW_ERROR_MEMORY, "hw_want: out of memory");
        return (hw_content){0};
    }
    *kept = (hw__kept_want){type, desc};
    return hw__content_foresee(content, type, want);
}

static void keep_text(hw__chunk *chunk, hw__kept_text text, bool copied) {
    hw__kept_text *kept = copied ? HW__ARRAY_PUSH(chunk->allocator, &chunk->texts) : NULL;
    if (!kept) {
        hw__fail_once(&chunk->reporter, HW_ERROR_MEMORY, "hw_draw_text: out of memory");
        return;
    }
    *kept = text;
    kept->pass = chunk->recorder.pass;
    kept->pass_index = chunk->recorder.pass_index;
}

void hw__chunk_draw_text(hw__chunk *chunk, const hw_text_desc *desc) {
    hw__kept_text kept = {.text = *desc};
    bool copied = true;
    kept.text.text = copy_text(chunk, desc->text, &copied);
    kept.text.color = copy(chunk, desc->color, sizeof(float[4]), &copied);
    keep_text(chunk, kept, copied);
}

void hw__chunk_draw_panel(hw__chunk *chunk, const hw_panel_desc *desc) {
    hw__kept_text kept = {.is_panel = true, .panel = *desc};
    bool copied = true;
    kept.panel.color = copy(chunk, desc->color, sizeof(float[4]), &copied);
    keep_text(chunk, kept, copied);
}

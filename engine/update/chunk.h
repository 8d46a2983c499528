/* The frame of one chunk of a parallel-for. While it runs, it writes nothing that is shared: it has
 * a recorder and a reporter of its own, and keeps its wants and its text for the updater. */
#pragma once

#include "engine/update/frame.h"
#include "render/text/glyphs.h"

typedef struct hw__kept_want {
    hw_content_type type;
    hw_want_desc desc;
} hw__kept_want;

/** Text or a panel, which need the glyphs. */
typedef struct hw__kept_text {
    const hw__pass *pass;
    uint32_t pass_index;
    bool is_panel;
    union {
        hw_text_desc text;
        hw_panel_desc panel;
    };
} hw__kept_text;

/** It is its thread's while it runs, and otherwise the updater's. All zero is ready for use. */
typedef struct hw__chunk {
    hw_frame frame;
    _Atomic hw__thread_id thread; /* that runs it, or none. Orders nothing */
    const hw_allocator *allocator;
    hw__recorder recorder;
    HW__ARRAY(hw__kept_want) wants;
    HW__ARRAY(hw__kept_text) texts;
    hw__arena copies; /* of what those point to */
    hw__reporter reporter;
    hw__kept_errors errors;
} hw__chunk;

/* ---- The updater ---- */

void hw__chunk_fork(hw__chunk *chunk, const hw_frame *parent);

/** Leaves all as if the chunk's calls had just been made with `parent`. */
void hw__chunk_merge(hw__chunk *chunk, const hw_frame *parent, hw__content *content,
                     hw__glyphs *glyphs);

/** For one that has been forked. */
void hw__chunk_free(hw__chunk *chunk);

/* ---- Its own thread: the public functions, without the check of the thread ---- */

hw_content hw__chunk_want(hw__chunk *chunk, const hw__content *content, hw_content_type type,
                          const hw_want_desc *want);
void hw__chunk_draw_text(hw__chunk *chunk, const hw_text_desc *desc);
void hw__chunk_draw_panel(hw__chunk *chunk, const hw_panel_desc *desc);

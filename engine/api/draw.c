/* draw.h: each function checks its thread, and leaves the work to render/. */
#include "engine/api/boundary.h"

#include "render/text/text.h"

hw_drawer hw_drawer_add(hw_engine *engine, const hw_drawer_desc *desc) {
    HW__UPDATER_ONLY(engine, (hw_drawer){0});
    return hw__drawers_add(&engine->updater.canvas.drawers, desc);
}

hw_result hw_drawer_set_enabled(hw_engine *engine, hw_drawer drawer, bool enabled) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    return hw__drawers_set_enabled(&engine->updater.canvas.drawers, drawer, enabled);
}

hw_result hw_drawer_remove(hw_engine *engine, hw_drawer drawer) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    return hw__drawers_remove(&engine->updater.canvas.drawers, drawer);
}

hw_pass hw_pass_begin(hw_frame *frame, const hw_pass_desc *desc) {
    HW__UPDATER_ONLY(frame->engine, (hw_pass){0});
    return hw__recorder_begin_pass(frame->recorder, desc);
}

hw_result hw_pass_select(hw_frame *frame, hw_pass pass) {
    HW__OWNER_ONLY(frame, hw__refusal(frame->engine));
    return hw__recorder_select_pass(frame->recorder, pass);
}

const hw_view *hw_frame_view(hw_frame *frame) {
    static const hw_view no_view;
    HW__OWNER_ONLY(frame, &no_view);
    return hw__recorder_view(frame->recorder);
}

void hw_draw(hw_frame *frame, const hw_draw_desc *draw) {
    if (hw__owns_frame(frame, __func__)) {
        hw__recorder_draw(frame->recorder, draw);
    }
}

void hw_draw_many(hw_frame *frame, const hw_draw_many_desc *many) {
    if (hw__owns_frame(frame, __func__)) {
        hw__recorder_draw_many(frame->recorder, many);
    }
}

hw_font hw_font_add(hw_engine *engine, const hw_font_desc *desc) {
    HW__UPDATER_ONLY(engine, (hw_font){0});
    return hw__glyphs_add_font(&engine->updater.canvas.glyphs, desc);
}

void hw_draw_text(hw_frame *frame, const hw_text_desc *desc) {
    HW__OWNER_ONLY(frame, );
    if (frame->chunk) {
        hw__chunk_draw_text(frame->chunk, desc);
    } else {
        hw__text_draw(&frame->engine->updater.canvas.glyphs, frame->recorder, desc);
    }
}

hw_extent hw_measure_text(hw_frame *frame, const hw_text_desc *desc) {
    HW__UPDATER_ONLY(frame->engine, (hw_extent){0});
    return hw__text_measure(&frame->engine->updater.canvas.glyphs, desc);
}

void hw_draw_panel(hw_frame *frame, const hw_panel_desc *desc) {
    HW__OWNER_ONLY(frame, );
    if (frame->chunk) {
        hw__chunk_draw_panel(frame->chunk, desc);
    } else {
        hw__text_draw_panel(&frame->engine->updater.canvas.glyphs, frame->recorder, desc);
    }
}

hw_result hw_draw_hook(hw_frame *frame, const hw_hook_desc *desc) {
    HW__OWNER_ONLY(frame, hw__refusal(frame->engine));
    return hw__recorder_hook(frame->recorder, desc);
}

hw_result hw_read_back(hw_engine *engine, const hw_read_back_desc *desc) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    hw__need_frame_end(engine);
    return hw__read_backs_ask(&engine->read_backs, desc);
}

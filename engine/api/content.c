/* content.h on the updater: each function checks its thread, and leaves the work to loader/. */
#include "engine/api/boundary.h"

hw_content_type hw_content_type_add(hw_engine *engine, const hw_content_type_desc *desc) {
    HW__UPDATER_ONLY(engine, (hw_content_type){0});
    return hw__content_type_add(engine->shared.content, desc);
}

hw_result hw_content_type_set_enabled(hw_engine *engine, hw_content_type type, bool enabled) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    bool changed = false;
    const hw_result result =
        hw__content_type_set_enabled(engine->shared.content, type, enabled, &changed);
    if (changed) {
        hw_engine_wake(engine);
    }
    return result;
}

hw_result hw_content_type_remove(hw_engine *engine, hw_content_type type) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    hw__need_frame_end(engine);
    return hw__content_type_remove(engine->shared.content, type);
}

static hw_content want_in(hw_frame *frame, hw_content_type type, const hw_want_desc *want) {
    hw__content *content = frame->engine->shared.content;
    return frame->chunk ? hw__chunk_want(frame->chunk, content, type, want)
                        : hw__content_want(content, type, want, frame->wants);
}

hw_content hw_want(hw_frame *frame, hw_content_type type, hw_key key, float priority) {
    HW__OWNER_ONLY(frame, (hw_content){0});
    return want_in(frame, type, &(hw_want_desc){.key = key, .priority = priority});
}

hw_content hw_want_with(hw_frame *frame, hw_content_type type, const hw_want_desc *want) {
    HW__OWNER_ONLY(frame, (hw_content){0});
    return want_in(frame, type, want);
}

hw_content hw_peek(hw_frame *frame, hw_content_type type, hw_key key) {
    HW__OWNER_ONLY(frame, (hw_content){0});
    return hw__content_peek(frame->engine->shared.content, type, &key, frame->reporter);
}

hw_result hw_content_invalidate(hw_engine *engine, hw_content_type type, hw_key key) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    hw_engine_wake(engine); /* what has already wanted it in this frame saw the old state */
    return hw__content_invalidate(engine->shared.content, type, &key);
}

hw_result hw_content_invalidate_all(hw_engine *engine, hw_content_type type) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    hw_engine_wake(engine);
    return hw__content_invalidate(engine->shared.content, type, NULL);
}

hw_result hw_content_set_budget(hw_engine *engine, uint64_t bytes) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    if (bytes == 0) {
        return hw__fail(&engine->updater.reporter, HW_ERROR_ARGUMENT, "%s: bytes is zero",
                        __func__);
    }
    if (hw__content_set_budget(engine->shared.content, bytes)) {
        hw_engine_wake(engine);
    }
    return HW_OK;
}

hw_progress hw_frame_progress(const hw_frame *frame) {
    HW__OWNER_ONLY(frame, (hw_progress){0});
    return hw__content_progress(frame->engine->shared.content);
}

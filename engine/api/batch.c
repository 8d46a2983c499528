/* batch.h: each function checks its thread, and leaves the work to render/. */
#include "engine/api/boundary.h"

#include "render/resources/edits.h"

hw_batch hw_batch_create(hw_engine *engine, const hw_batch_desc *desc) {
    HW__UPDATER_ONLY(engine, (hw_batch){0});
    return hw__batch_create(&engine->resources, desc);
}

hw_result hw_batch_destroy(hw_engine *engine, hw_batch batch) {
    HW__UPDATER_ONLY(engine, hw__refusal(engine));
    return hw__resource_destroy(&engine->resources, HW__MESH, batch.id, __func__);
}

void hw_draw_batch(hw_frame *frame, const hw_draw_batch_desc *draw) {
    if (hw__owns_frame(frame, __func__)) {
        hw__recorder_draw_batch(frame->recorder, draw);
    }
}

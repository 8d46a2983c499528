/* engine.h: an engine's life and its loop. */
#include "engine/api/boundary.h"

#include "engine/display/loop.h"

#define TEXT_OF(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

const char *hw_version(void) {
    return VERSION_TEXT(HW_VERSION_MAJOR, HW_VERSION_MINOR, HW_VERSION_PATCH);
}

hw_engine *hw_engine_create(const hw_engine_desc *desc, hw_error *error) {
    hw_error own_error;
    hw_engine *engine = hw__engine_create(*desc, HW__OR(error, &own_error));
    if (!engine && !error) {
        const hw_logger logger = hw__logger_or_default(desc->logger);
        hw__log(&logger, HW_LOG_ERROR, "%s", own_error.message);
    }
    return engine;
}

const hw_engine_info *hw_engine_get_info(const hw_engine *engine) {
    return &engine->info;
}

hw_result hw_engine_close(hw_engine *engine) {
    if (hw__refusal(engine) == HW_ERROR_STATE) {
        return HW_OK;
    }
    const hw_result result = hw__check_between_steps(engine, __func__);
    if (result == HW_OK) {
        hw__engine_close(engine);
    }
    return result;
}

void hw_engine_destroy(hw_engine *engine) {
    if (engine && hw_engine_close(engine) == HW_OK) {
        hw__engine_free(engine);
    }
}

bool hw_engine_step(hw_engine *engine) {
    return hw__check_between_steps(engine, __func__) == HW_OK && hw__loop_step(&engine->renderer);
}

static hw_result run(hw_engine *engine, uint64_t frames, const char *function) {
    const hw_result result = hw__check_between_steps(engine, function);
    if (result == HW_OK && frames > 0) {
        hw__loop_run(&engine->renderer, frames);
    }
    return result;
}

hw_result hw_engine_run(hw_engine *engine) {
    return run(engine, UINT64_MAX, __func__);
}

hw_result hw_engine_run_frames(hw_engine *engine, uint64_t count) {
    return run(engine, count, __func__);
}

hw_result hw_engine_sync(hw_engine *engine) {
    const hw_result result = hw__check_between_steps(engine, __func__);
    if (result == HW_OK) {
        hw__loop_sync(&engine->renderer);
    }
    return result;
}

void hw_engine_wake(hw_engine *engine) {
    hw__wake_for_frame(&engine->wake);
}

void hw_engine_quit(hw_engine *engine) {
    hw__wake_to_quit(&engine->wake);
}

/* Creating, closing and destroying an engine. Each copes with one that is only partly made. */
#include "engine/engine.h"

#include "engine/config.h"
#include "engine/display/idle.h"
#include "engine/display/present.h"
#include "render/resources/builtins.h"
#include "threads/cores.h"

#define TEXT_OF(number) #number
#define VERSION_TEXT(major, minor, patch) TEXT_OF(major) "." TEXT_OF(minor) "." TEXT_OF(patch)

const char *hw_version(void) {
    return VERSION_TEXT(HW_VERSION_MAJOR, HW_VERSION_MINOR, HW_VERSION_PATCH);
}

/* ---- Creating ---- */

/* The reporters have no logger yet, and so keep the first error for hw_engine_create to return. */
static void init_state(hw_engine *engine) {
    const hw_engine_desc *desc = &engine->desc;
    const bool spins = desc->threading == HW_THREADING_THREADED && engine->info.cores > 1;
    hw__double_buffer_init(&engine->frames, &engine->packets[0], &engine->packets[1],
                           spins ? HW__SPIN_NS : 0);
    engine->render_thread = hw__this_thread();
    engine->resources.allocator = &desc->allocator;
    engine->uploads.resources = engine->read_backs.resources = &engine->resources;
    engine->uploads.max_queued_bytes = desc->limits.upload_queue_bytes;
    engine->renderer = (hw__renderer){
        .activity.thread_name = "render",
        .pacing = desc->pacing,
        .frames_left = UINT64_MAX,
        .visible = true,
        .wake_at_ns = INT64_MIN,
        .previous.present_ns = hw__now(engine),
    };

    hw__updater *updater = &engine->updater;
    *updater = (hw__updater){
        .activity.thread_name = "updater",
        .frame = {engine, .input = &updater->held_input, .wants = &updater->update_wants},
        .drawers = {.allocator = &desc->allocator,
                    .reporter = &updater->reporter,
                    .names = &updater->names,
                    .limit = desc->limits.max_drawers},
        .recorder = {.resources = &engine->resources,
                     .limits = &desc->limits,
                     .default_clear = hw__is_hosted(engine) ? HW_CLEAR_NONE : HW_CLEAR_ALL},
        .glyphs.resources = &engine->resources,
        .finished_ns = hw__now(engine),
        .pacing = desc->pacing,
        .holding = !desc->time.skip_start_hold,
    };
    hw__timeline_init(&updater->timeline, &updater->frame.time, &desc->time);
    hw__input_init(&updater->step_input);
    hw__input_init(&updater->frame_input);
    hw__input_init(&updater->held_input);
    hw__become_updater(engine);
}

static bool create_parts(hw_engine *engine) {
    const hw_engine_desc *desc = &engine->desc;
    engine->content = hw__content_create(&(hw__content_desc){
        .resources = &engine->resources,
        .uploads = &engine->uploads,
        .names = &engine->updater.names,
        .limits = &desc->limits,
        .logger = desc->logger,
        .loaders = desc->loaders,
        .wake = hw__idle_rouse,
        .context = engine,
    });
    engine->tasks = hw__tasks_create(engine);
    return engine->content && engine->tasks &&
           hw__draw_list_init(&engine->packets[0].list, &desc->allocator,
                              desc->limits.max_passes) &&
           hw__draw_list_init(&engine->packets[1].list, &desc->allocator, desc->limits.max_passes);
}

static bool create_backend(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    const hw__backend_desc desc = {&engine->desc, &renderer->reporter, hw__window_push_input,
                                   engine};
    renderer->backend = engine->desc.backend == HW_BACKEND_NULL ? hw__null_backend_create(&desc)
                                                                : hw__gl_backend_create(&desc);
    engine->desc.window.title = NULL; /* the host's, and no longer needed */
    if (!renderer->backend) {
        engine->updater.reporter.error = renderer->reporter.error;
        return false;
    }
    engine->info.renderer = renderer->backend->renderer;
    engine->info.software = renderer->backend->software;
    hw__present_configure_pacer(engine);
    return true;
}

static void updater_main(void *engine) {
    while (hw__updater_serve(engine)) {
    }
}

static bool start_threads(hw_engine *engine) {
    const hw_engine_desc *desc = &engine->desc;
    hw__reporter *reporter = &engine->updater.reporter;
    hw__activity *activities[2 + HW__MAX_LOADERS] = {&engine->renderer.activity,
                                                     &engine->updater.activity};
    for (uint32_t i = 0; i < desc->loaders; i++) {
        activities[2 + i] = hw__content_loader_activity(engine->content, i);
    }
    engine->profile = hw__profile_create(&desc->profile, &desc->allocator, desc->logger, reporter,
                                         (hw__watched_threads){activities, 2 + desc->loaders});
    return engine->profile && hw__content_start(engine->content) == HW_OK &&
           (desc->threading == HW_THREADING_INLINE ||
            hw__thread_start(&engine->updater_thread, "updater", updater_main, engine, reporter) ==
                HW_OK);
}

/* The cause of a failure is in the updater's reporter. */
static bool start(hw_engine *engine) {
    const hw_engine_desc *desc = &engine->desc;
    hw__reporter *reporter = &engine->updater.reporter;
    init_state(engine);
    if (!hw__resources_init(&engine->resources, &desc->allocator, &desc->limits, reporter) ||
        !create_parts(engine)) {
        hw__fail_memory(reporter, "hw_engine_create");
        return false;
    }
    if (desc->draw) {
        hw__drawers_add(&engine->updater.drawers,
                        &(hw_drawer_desc){"draw", desc->draw, desc->user, 0});
    }
    if (!create_backend(engine) || hw__builtins_create(&engine->resources) != HW_OK ||
        reporter->error.code != HW_OK || !start_threads(engine)) {
        return false;
    }
    reporter->logger = engine->renderer.reporter.logger = desc->logger;
    return true;
}

static hw_engine *create(hw_engine_desc desc, hw_error *error) {
    const uint32_t cores = hw__usable_cores();
    hw__reporter reporter = {0};
    hw_engine *engine = hw__config_resolve(&desc, cores, &reporter) == HW_OK
                            ? HW__NEW(&desc.allocator, hw_engine)
                            : NULL;
    if (!engine) {
        hw__fail_memory(&reporter, "hw_engine_create"); /* unless the descriptor was at fault */
        *error = reporter.error;
        return NULL;
    }
    engine->desc = desc;
    engine->info =
        (hw_engine_info){.threading = desc.threading, .cores = cores, .loaders = desc.loaders};
    const bool started = start(engine);
    *error = engine->updater.reporter.error;
    if (!started) {
        hw_engine_destroy(engine);
        return NULL;
    }
    return engine;
}

hw_engine *hw_engine_create(const hw_engine_desc *desc, hw_error *error) {
    hw_error own_error;
    hw_engine *engine = create(*desc, HW__OR(error, &own_error));
    if (!engine && !error) {
        const hw_logger logger = hw__logger_or_default(desc->logger);
        hw__log(&logger, HW_LOG_ERROR, "%s", own_error.message);
    }
    return engine;
}

const hw_engine_info *hw_engine_get_info(const hw_engine *engine) {
    return &engine->info;
}

/* ---- Ending ---- */

static void dismiss_updater(hw_engine *engine) {
    hw__packet *back = engine->frames.back;
    back->dismiss = true;
    hw__double_buffer_offer(&engine->frames);
    hw__thread_join(&engine->updater_thread);
}

/* A frame that is prepared and not yet shown is shown only if someone waits for its pixels. */
static void finish_read_backs(hw_engine *engine) {
    hw__packet *front = engine->frames.front;
    if (front->read_backs) {
        hw__present_frame(engine, front, false, NULL);
    }
    if (engine->renderer.backend) {
        hw__present_finish_reads(engine);
    }
    hw__read_backs_close(&engine->read_backs);
}

static void close_engine(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    renderer->in_call = true;
    hw__renderer_sync(engine);
    dismiss_updater(engine);
    finish_read_backs(engine);
    if (engine->tasks) {
        hw__tasks_close(engine->tasks);
    }
    if (engine->content) {
        const hw__scope scope =
            hw__activity_enter(&renderer->activity, HW__DOING_WAIT,
                               hw__content_loader_activity(engine->content, 0)->thread_name);
        hw__content_close(engine->content);
        hw__activity_leave(&renderer->activity, scope);
    }
    hw__profile_close(engine->profile);
    hw__cease_updater(engine);
    renderer->in_call = false;
    renderer->closed = true;
}

hw_result hw_engine_close(hw_engine *engine) {
    if (hw__refusal(engine) == HW_ERROR_STATE) {
        return HW_OK;
    }
    const hw_result result = hw__check_between_steps(engine, __func__);
    if (result == HW_OK) {
        close_engine(engine);
    }
    return result;
}

static void free_window_requests(hw__window_requests *requests, const hw_allocator *allocator) {
    HW__ARRAY_FREE(allocator, &requests->list);
    hw__arena_free(&requests->text, allocator);
}

static void free_packet(hw__packet *packet, const hw_allocator *allocator) {
    hw__input_queue_free(&packet->input, allocator);
    hw__commands_free(&packet->commands, allocator);
    hw__draw_list_free(&packet->list, allocator);
    free_window_requests(&packet->window, allocator);
    HW__ARRAY_FREE(allocator, &packet->drawers);
}

static void free_updater(hw__updater *updater, const hw_allocator *allocator) {
    HW__ARRAY_FREE(allocator, &updater->drawers.list);
    hw__recorder_free(&updater->recorder);
    hw__batcher_free(&updater->batcher, allocator);
    hw__glyphs_free(&updater->glyphs);
    hw__input_queue_free(&updater->unseen, allocator);
    free_window_requests(&updater->window, allocator);
    hw__names_free(&updater->names, allocator);
}

void hw_engine_destroy(hw_engine *engine) {
    if (!engine || hw_engine_close(engine) != HW_OK) {
        return;
    }
    const hw_allocator allocator = engine->desc.allocator;
    if (engine->renderer.backend) {
        engine->renderer.backend->ops->destroy(engine->renderer.backend);
    }
    hw__profile_destroy(engine->profile);
    hw__tasks_destroy(engine->tasks);
    hw__content_destroy(engine->content);
    hw__read_backs_free(&engine->read_backs);
    free_updater(&engine->updater, &allocator);
    free_packet(&engine->packets[0], &allocator);
    free_packet(&engine->packets[1], &allocator);
    hw__input_queue_free(&engine->renderer.input, &allocator);
    hw__resources_free(&engine->resources);
    hw__free(&allocator, engine);
}

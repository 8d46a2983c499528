/* Creating, closing and freeing an engine. Each copes with one that is only partly made. */
#include "engine/engine.h"

#include "engine/config.h"
#include "engine/display/loop.h"
#include "engine/display/present.h"
#include "render/resources/builtins.h"
#include "threads/os.h"

/* For the host's set-up and tear-down of its own GL. */
static void lend_context(hw_engine *engine, void (*run)(hw_engine *engine, void *user)) {
    hw__backend *backend = engine->renderer.backend;
    if (run) {
        const hw__run_state state = engine->renderer.run.state;
        engine->renderer.run.state = HW__RUN_IN_CALL;
        backend->ops->enter(backend);
        backend->ops->reset(backend);
        run(engine, engine->desc.host.user);
        backend->ops->reset(backend);
        backend->ops->leave(backend);
        engine->renderer.run.state = state;
    }
}

/* ---- Creating ---- */

/* The reporters have no logger yet, and so keep the first error for hw_engine_create to return. */
static void init_state(hw_engine *engine) {
    const hw_engine_desc *desc = &engine->desc;
    const bool spins = desc->threading == HW_THREADING_THREADED && engine->info.cores > 1;
    hw__double_buffer_init(&engine->frames, &engine->packets[0], &engine->packets[1],
                           spins ? HW__SPIN_NS : 0);
    engine->resources.allocator = &desc->allocator;
    engine->uploads.resources = engine->read_backs.resources = &engine->resources;
    engine->uploads.max_queued_bytes = desc->limits.upload_queue_bytes;
    engine->shared = (hw__shared){.desc = desc,
                                  .frames = &engine->frames,
                                  .resources = &engine->resources,
                                  .read_backs = &engine->read_backs,
                                  .workers = &engine->workers};
    hw__updater_init(&engine->updater, &engine->shared, engine);
    engine->renderer = (hw__renderer){
        .shared = &engine->shared,
        .info = &engine->info,
        .updater = &engine->updater,
        .wake = &engine->wake,
        .uploads = &engine->uploads,
        .thread = hw__this_thread(),
        .activity.thread_name = HW__RENDER_THREAD,
        .run.frames_left = UINT64_MAX,
        .window = {.desc = desc, .wake = &engine->wake, .visible = true},
        .redraw = {.due_ns = INT64_MIN, .resting_since_ns = HW_FOREVER},
        .meter.previous.present_ns = hw__clock_now(&desc->time.clock),
        .pacing = desc->pacing,
    };
}

static bool create_parts(hw_engine *engine) {
    const hw_engine_desc *desc = &engine->desc;
    engine->shared.content = hw__content_create(&(hw__content_desc){
        .resources = &engine->resources,
        .uploads = &engine->uploads,
        .names = &engine->updater.names,
        .limits = &desc->limits,
        .logger = desc->logger,
        .loaders = desc->loaders,
        .priority = desc->loader_priority,
        .cores = engine->info.cores,
        .deterministic = desc->time.deterministic,
        .wake = hw__wake_renderer,
        .context = &engine->wake,
    });
    const bool workers_spin = desc->workers < engine->info.cores;
    return engine->shared.content &&
           hw__workers_init(&engine->workers, &desc->allocator, desc->workers,
                            workers_spin ? HW__SPIN_NS : 0) &&
           hw__updater_create_tasks(&engine->updater) &&
           hw__draw_list_init(&engine->packets[0].list, &desc->allocator,
                              desc->limits.max_passes) &&
           hw__draw_list_init(&engine->packets[1].list, &desc->allocator, desc->limits.max_passes);
}

static void push_input(void *context, const hw_input_event *event) {
    hw__renderer *renderer = context;
    hw__window_take_own_input(&renderer->window, event, hw__renderer_reporter(renderer));
}

static bool create_backend(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    const hw__backend_desc desc = {&engine->desc, &renderer->reporter, push_input, renderer};
    renderer->backend = engine->desc.backend == HW_BACKEND_NULL ? hw__null_backend_create(&desc)
                                                                : hw__gl_backend_create(&desc);
    engine->desc.window.title = NULL; /* the host's, and no longer needed */
    if (!renderer->backend) {
        engine->updater.reporter.error = renderer->reporter.error;
        return false;
    }
    renderer->window.system = renderer->backend->window;
    engine->info.renderer = renderer->backend->renderer;
    engine->info.software = renderer->backend->software;
    engine->info.gpu = renderer->backend->gpu;
    hw__present_configure_pacer(renderer);
    return true;
}

static void updater_main(void *updater) {
    while (hw__updater_serve(updater)) {
    }
}

static bool start_threads(hw_engine *engine) {
    const hw_engine_desc *desc = &engine->desc;
    hw__reporter *reporter = &engine->updater.reporter;
    hw__activity *activities[2 + HW__MAX_LOADERS + HW__MAX_WORKERS] = {&engine->renderer.activity,
                                                                       &engine->updater.activity};
    for (uint32_t i = 0; i < desc->loaders; i++) {
        activities[2 + i] = hw__content_loader_activity(engine->shared.content, i);
    }
    for (uint32_t i = 0; i < desc->workers; i++) {
        activities[2 + desc->loaders + i] = &engine->workers.each[i].activity;
    }
    engine->shared.profile = hw__profile_create(
        &desc->profile, &desc->allocator, desc->logger, reporter,
        (hw__watched_threads){activities, 2 + desc->loaders + desc->workers, desc->workers});
    return engine->shared.profile && hw__content_start(engine->shared.content) == HW_OK &&
           (desc->threading == HW_THREADING_INLINE ||
            hw__thread_start(&engine->updater_thread, HW__UPDATER_THREAD, updater_main,
                             &engine->updater, reporter) == HW_OK);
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
        hw__drawers_add(&engine->updater.canvas.drawers,
                        &(hw_drawer_desc){"draw", desc->draw, desc->user, 0});
    }
    if (!create_backend(engine) || hw__builtins_create(&engine->resources) != HW_OK ||
        reporter->error.code != HW_OK || !start_threads(engine)) {
        return false;
    }
    reporter->logger = engine->renderer.reporter.logger = desc->logger;
    reporter->repeats = engine->renderer.reporter.repeats = &engine->repeats;
    return true;
}

hw_engine *hw__engine_create(hw_engine_desc desc, hw_error *error) {
    const uint32_t cores = hw__os_usable_cores();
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
    engine->info = (hw_engine_info){.threading = desc.threading,
                                    .cores = cores,
                                    .loaders = desc.loaders,
                                    .workers = desc.workers};
    const bool started = start(engine);
    *error = engine->updater.reporter.error;
    if (!started) {
        engine->desc.host.tear_down_gl = NULL;
        hw__engine_close(engine);
        hw__engine_free(engine);
        return NULL;
    }
    lend_context(engine, desc.host.set_up_gl);
    return engine;
}

/* ---- Ending ---- */

void hw__engine_close(hw_engine *engine) {
    hw__renderer *renderer = &engine->renderer;
    hw__content *content = engine->shared.content;
    hw__loop_begin_close(renderer, &engine->updater_thread);
    if (engine->updater.tasks) {
        hw__tasks_close(engine->updater.tasks);
    }
    hw__workers_stop(&engine->workers);
    if (content) {
        const hw__scope scope =
            hw__activity_enter(&renderer->activity, HW__DOING_WAIT,
                               hw__content_loader_activity(content, 0)->thread_name);
        hw__content_close(content);
        hw__activity_leave(&renderer->activity, scope);
    }
    lend_context(engine, engine->desc.host.tear_down_gl);
    hw__profile_close(engine->shared.profile);
    hw__loop_end_close(renderer);
}

void hw__engine_free(hw_engine *engine) {
    const hw_allocator allocator = engine->desc.allocator;
    if (engine->renderer.backend) {
        engine->renderer.backend->ops->destroy(engine->renderer.backend);
    }
    hw__profile_destroy(engine->shared.profile);
    hw__content_destroy(engine->shared.content);
    hw__read_backs_free(&engine->read_backs);
    hw__updater_free(&engine->updater);
    hw__workers_free(&engine->workers, &allocator);
    hw__packet_free(&engine->packets[0], &allocator);
    hw__packet_free(&engine->packets[1], &allocator);
    hw__input_queue_free(&engine->renderer.window.input, &allocator);
    hw__resources_free(&engine->resources);
    hw__free(&allocator, engine);
}

#include "tools/viewer/shell/ride.h"

#include "sim/common/memory.h"
#include "sim/msts/route.h"
#include "tools/viewer/shell/exhaustion.h"
#include "tools/viewer/shell/interrupts.h"
#include "tools/viewer/shell/recorder.h"

#include <stdlib.h>

typedef struct viewer {
    const vw_options *options;
    vw_output *outputs;
    hw_engine *engine;

    /* The updater's. */
    vw_game game;
    vw_scene scene;
    vw_capture screenshot, film;
    uint64_t frames_filmed;
    char **dropped;

    /* The render thread's. */
    vw_recorder recorder;
    vw_milestones milestones;
} viewer;

static void step(hw_frame *frame, void *user) {
    viewer *self = user;
    game_step(&self->game, frame);
}

/* Something that is no route must not cost the user this ride. */
static bool route_can_open(const char *path) {
    sim_error error;
    msts_route *route = msts_route_open(path, NULL, &error);
    const bool opens = route != NULL;
    if (!opens) {
        fprintf(stderr, "headway-viewer: %s\n", error.message);
    }
    msts_route_close(route);
    return opens;
}

static void watch_for_drops(viewer *self, hw_frame *frame) {
    const hw_input *input = hw_frame_input(frame);
    for (uint32_t i = 0; i < input->event_count && !*self->dropped; i++) {
        const hw_input_event *event = &input->events[i];
        if (event->type == HW_INPUT_DROP && route_can_open(event->text)) {
            *self->dropped = sim_copy_text(event->text);
            hw_frame_quit(frame);
        }
    }
}

static void update(hw_frame *frame, void *user) {
    viewer *self = user;
    const vw_options *options = self->options;
    game_update(&self->game, frame);
    watch_for_drops(self, frame);
    if (options->outputs[OUTPUT_RECORD]) {
        capture_request(&self->film, self->engine);
        self->frames_filmed++;
    }
    if (hw_frame_time(frame)->frame + 1 == options->frames || self->game.has_ended) {
        if (options->outputs[OUTPUT_SCREENSHOT]) {
            capture_request(&self->screenshot, self->engine);
        }
        hw_frame_quit(frame);
    }
}

static bool create_engine(viewer *self, const vw_world *world, sim_error *error) {
    const vw_options *options = self->options;
    if (!options->headless && !system_has_display()) {
        return SIM_FAIL(error, "there is no display for a window; add --headless --screenshot "
                               "FILE.png to draw without one");
    }
    const hw_engine_desc desc = {
        .step = step,
        .update = update,
        .user = self,
        .allocator = exhaustion_allocator,
        .backend = options->headless ? HW_BACKEND_HEADLESS : HW_BACKEND_WINDOW,
        .window = {.width = options->width,
                   .height = options->height,
                   .samples = options->quality == QUALITY_LOW ? 1 : 4,
                   .software_samples = options->quality == QUALITY_HIGH ? 4 : 1,
                   .fullscreen = options->game.fullscreen},
        .threading = options->threading,
        .loaders = HW_LOADERS_PER_CORE,
        .time = {.deterministic = options->deterministic,
                 .deterministic_frame_ns =
                     options->outputs[OUTPUT_RECORD] ? HW_HZ(OPTIONS_RECORD_FPS) : 0},
        .pacing.mode =
            options->headless && options->deterministic ? HW_PACING_UNLIMITED : HW_PACING_VSYNC,
        .limits.cache_bytes = world->cache_bytes,
        .profile = {.on_frame = milestones_on_frame,
                    .user = &self->milestones,
                    .csv = self->outputs[OUTPUT_CSV].file.stream,
                    .trace = self->outputs[OUTPUT_TRACE].file.stream}};
    hw_error failure;
    self->engine = hw_engine_create(&desc, &failure);
    return self->engine || SIM_FAIL(error, "%s", failure.message);
}

static bool start(viewer *self, const vw_world_kind *kind, vw_world *world, sim_error *error) {
    const vw_options *options = self->options;
    if ((options->outputs[OUTPUT_RECORD] &&
         !recorder_start(&self->recorder, &self->outputs[OUTPUT_RECORD], options,
                         map_needs_credit(world->info->map) ? MAP_CREDIT : "", error)) ||
        !create_engine(self, world, error)) {
        return false;
    }
    hw_engine *engine = self->engine;
    for (size_t i = 0; i < options->font_count; i++) {
        if (!labels_add_font(engine, options->fonts[i], error)) {
            return false;
        }
    }
    world->quality = quality_choose(options->quality, hw_engine_get_info(engine)->software);
    return (hw_content_set_budget(engine, world->quality->content_bytes) == HW_OK &&
            game_start(&self->game, engine, world, &options->game) &&
            scene_start(&self->scene, engine, &self->game, options->headless) &&
            drawers_add(&self->scene, kind->start)) ||
           SIM_FAIL(error, "cannot start: %s", hw_engine_last_error(engine).message);
}

/* It may be called while the updater rests. */
static double share_recorded(const viewer *self, double start_m) {
    const vw_game *game = &self->game;
    const double frames = (double)self->options->frames;
    const double run = game->end.distance_m > start_m ? (game->service.train.distance_m - start_m) /
                                                            (game->end.distance_m - start_m)
                                                      : 0;
    return game->has_ended
               ? 1
               : fmax(frames > 0 ? (double)self->frames_filmed / frames : 0, fmin(run, 0.999));
}

/* Frames are written between steps, so that the updater never waits for ffmpeg. */
static void run_recording(viewer *self) {
    const double start_m = self->game.service.train.distance_m;
    for (bool running = true; running;) {
        running = hw_engine_step(self->engine);
        hw_engine_sync(self->engine);
        if (!recorder_write(&self->recorder, &self->film, share_recorded(self, start_m))) {
            hw_engine_quit(self->engine);
        }
    }
}

static void run(viewer *self) {
    interrupts_watch(self->engine);
    if (self->recorder.ffmpeg.input) {
        run_recording(self);
    } else {
        hw_engine_run(self->engine);
    }
    interrupts_watch(NULL);
    /* Nobody knew that the frame before the user quit was the last, so one more is drawn. */
    if (self->outputs[OUTPUT_SCREENSHOT].file.stream && self->screenshot.size == 0) {
        capture_request(&self->screenshot, self->engine);
        hw_engine_run_frames(self->engine, 1);
    }
}

static bool write_results(viewer *self, sim_error *error) {
    vw_output *stats = &self->outputs[OUTPUT_STATS];
    vw_output *screenshot = &self->outputs[OUTPUT_SCREENSHOT];
    bool complete = true;
    if (stats->file.stream) {
        report_write(stats->file.stream, self->engine, &self->game, &self->milestones);
    }
    if (screenshot->file.stream && !capture_write_png(&self->screenshot, screenshot->file.stream)) {
        complete = SIM_FAIL(error, "%s not written: there was no picture", screenshot->path);
        output_discard(screenshot);
    }
    if (self->recorder.ffmpeg.input && !recorder_finish(&self->recorder, error)) {
        complete = false;
        output_discard(&self->outputs[OUTPUT_RECORD]);
    }
    return complete;
}

bool ride(const vw_options *options, const vw_world_kind *kind, vw_world *world,
          vw_output outputs[OUTPUT_COUNT], vw_milestones milestones, char **dropped,
          sim_error *error) {
    viewer self = {
        .options = options, .outputs = outputs, .dropped = dropped, .milestones = milestones};
    const bool started = start(&self, kind, world, error);
    if (started) {
        run(&self);
    }
    const bool complete = started && write_results(&self, error);
    hw_engine_destroy(self.engine);
    if (!started) {
        recorder_abandon(&self.recorder);
        for (size_t i = 0; i < OUTPUT_COUNT; i++) {
            output_discard(&outputs[i]);
        }
    }
    labels_free(&self.scene.labels);
    capture_free(&self.screenshot);
    capture_free(&self.film);
    return complete;
}

#include "tools/bench/loops.h"

#include <errno.h>
#include <math.h>
#include <string.h>

#define BRIEF_DURATION_NS HW_MS(150)

enum { FEWEST_MEASURED_FRAMES = 3 };

/* ---- What every loop does ---- */

typedef struct loop {
    const workload *work;
    recording *record;
    hw_ns end_ns;
    hw_driver driver;
    hw_ns shown_ns, shown_before_ns; /* of the last two frames swapped; the render thread's */
} loop;

static loop begin_loop(trial *run, const workload *work) {
    const bool brief = run->settings->brief;
    run->record->warm_up_frames = brief ? 0 : work->warm_up_frames;
    run->record->start_ns = now_ns();
    const hw_ns duration_ns = brief ? BRIEF_DURATION_NS : work->duration_ns;
    return (loop){work, run->record, run->record->start_ns + duration_ns, .driver = run->driver};
}

static void end_loop(trial *run, const workload *work) {
    if (work->refresh_hz > 0) {
        run->figures[MISSED_PCT] = missed_refreshes_pct(run->record, work->refresh_hz);
    }
}

/* As on the null back end, a frame gets the first multiple of the period that is free. */
static void queue_frame(loop *self, hw_ns swapped_ns) {
    const double period_ns = 1e9 / self->work->refresh_hz;
    const double ready_ns = fmax((double)swapped_ns, (double)self->shown_ns);
    self->shown_before_ns = self->shown_ns;
    self->shown_ns = (hw_ns)ceil((floor(ready_ns / period_ns) + 1) * period_ns);
}

/* False if this frame is the last. */
static bool update(const loop *self, hw_frame *frame, uint32_t index, hw_ns animation_ns) {
    const workload *work = self->work;
    self->record->frames[index].animation_ns = animation_ns;
    if (work->update) {
        work->update(frame, index, work->user);
    }
    record_work(self->record, LANE_UPDATE, work->update_ns);
    return index + 1 < MAX_FRAMES &&
           (now_ns() < self->end_ns ||
            index < self->record->warm_up_frames + FEWEST_MEASURED_FRAMES);
}

/* ---- Headway ---- */

hw_engine *create_engine(const hw_engine_desc *desc) {
    hw_error error;
    hw_engine *engine = hw_engine_create(desc, &error);
    if (!engine) {
        die("%s", error.message);
    }
    return engine;
}

double time_frames_ns(hw_engine *engine, uint32_t count) {
    hw_engine_run_frames(engine, WARM_UP_FRAMES);
    const hw_ns start_ns = now_ns();
    hw_engine_run_frames(engine, count);
    return (double)(now_ns() - start_ns) / count;
}

static void draw_in_hook(const hw_view *view, const void *data, void *user) {
    (void)view, (void)data;
    const loop *self = user;
    record_work(self->record, LANE_DRAW, self->work->draw_ns);
}

static void update_in_engine(hw_frame *frame, void *user) {
    const hw_time *time = hw_frame_time(frame);
    if (!update(user, frame, (uint32_t)time->frame, time->real_ns)) {
        hw_frame_quit(frame);
    }
    hw_draw_hook(frame, &(hw_hook_desc){.run = draw_in_hook, .user = user});
}

static void note_present(const hw_frame_stats *stats, void *user) {
    loop *self = user;
    if (self->driver == HW_DRIVER_WAITS_FOR_REFRESH) {
        record_present(self->record, stats->frame, stats->latency_ns);
    } else {
        queue_frame(self, stats->present_ns - stats->present_call_ns);
        record_shown(self->record, stats->frame, stats->present_ns - stats->latency_ns,
                     self->shown_ns);
    }
}

static hw_ns display_now(void *user) {
    (void)user;
    return now_ns();
}

static void display_sleep_until(hw_ns time_ns, void *user) {
    (void)user;
    sleep_until(time_ns);
}

void run_headway(trial *run, const workload *work) {
    loop self;
    const hw_clock true_clock = {.now = display_now, .sleep_until = display_sleep_until};
    hw_engine *engine = create_engine(&(hw_engine_desc){
        .update = update_in_engine,
        .user = &self,
        .backend = HW_BACKEND_NULL,
        .simulated = {.refresh_hz = work->refresh_hz,
                      .upload_bytes_per_s = work->upload_bytes_per_s,
                      .clock = work->clock.now ? true_clock : (hw_clock){0},
                      .driver = run->driver},
        .time = {.skip_start_hold = true, .clock = work->clock},
        .pacing = work->pacing,
        .profile = {.on_frame = note_present, .user = &self},
    });
    if (work->set_up) {
        work->set_up(engine, work->user);
    }
    self = begin_loop(run, work);
    hw_engine_run(engine);
    hw_engine_destroy(engine);
    end_loop(run, work);
}

/* ---- The classic loops ---- */

pthread_t start_thread(void *(*run)(void *argument), void *argument) {
    pthread_t thread;
    const int failure = pthread_create(&thread, NULL, run, argument);
    if (failure) {
        die("cannot start a thread: %s", strerror(failure));
    }
    return thread;
}

void wait_for(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0 && errno == EINTR) {
    }
}

static bool update_classic(const loop *self, uint32_t index) {
    const hw_clock *clock = &self->work->clock;
    return update(self, NULL, index, clock->now ? clock->now(clock->user) : now_ns());
}

static void render_classic(loop *self, uint32_t index, hw_ns input_ns) {
    const workload *work = self->work;
    if (work->upload) {
        work->upload(work->user);
    }
    if (self->driver == HW_DRIVER_WAITS_AT_NEXT_DRAW) {
        sleep_until(self->shown_before_ns);
    }
    record_work(self->record, LANE_DRAW, work->draw_ns);
    if (work->refresh_hz > 0) {
        queue_frame(self, now_ns());
    }
    if (self->driver == HW_DRIVER_WAITS_FOR_REFRESH) {
        if (work->refresh_hz > 0) {
            sleep_until(self->shown_ns);
        }
        record_present(self->record, index, now_ns() - input_ns);
        return;
    }
    record_shown(self->record, index, input_ns, self->shown_ns);
    if (self->driver == HW_DRIVER_WAITS_FOR_PREVIOUS || work->clears_after_swap) {
        sleep_until(self->shown_before_ns);
    }
}

void run_one_thread(trial *run, const workload *work) {
    loop self = begin_loop(run, work);
    bool more = true;
    for (uint32_t index = 0; more; index++) {
        const hw_ns input_ns = now_ns();
        more = update_classic(&self, index);
        render_classic(&self, index, input_ns);
        if (work->frame_delay_ns > 0) {
            sleep_until(now_ns() + work->frame_delay_ns);
        }
    }
    end_loop(run, work);
}

typedef struct pipeline {
    loop loop;
    sem_t go, done;
    bool more; /* the updater's, between `go` and `done` */
} pipeline;

static void *run_updater(void *argument) {
    pipeline *self = argument;
    bool more = true;
    for (uint32_t index = 0; more; index++) {
        wait_for(&self->go);
        self->more = more = update_classic(&self->loop, index);
        sem_post(&self->done);
    }
    return NULL;
}

void run_lock_step(trial *run, const workload *work) {
    pipeline self = {.loop = begin_loop(run, work)};
    sem_init(&self.go, 0, 1);
    sem_init(&self.done, 0, 0);
    hw_ns next_input_ns = now_ns();
    const pthread_t updater = start_thread(run_updater, &self);
    bool more = true;
    for (uint32_t index = 0; more; index++) {
        wait_for(&self.done);
        more = self.more;
        const hw_ns input_ns = next_input_ns;
        next_input_ns = now_ns();
        sem_post(&self.go);
        render_classic(&self.loop, index, input_ns);
    }
    pthread_join(updater, NULL);
    sem_destroy(&self.go);
    sem_destroy(&self.done);
    end_loop(run, work);
}

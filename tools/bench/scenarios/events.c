/* What it costs to fire an event, dispatch it and run its handler. */
#include "tools/bench/loops.h"

#ifdef BENCH_HAS_SDL2
#include <SDL.h>
#endif

enum { EVENTS_A_FRAME = 1000, FRAMES = 1000, THREADED_FRAMES = 3 };

/* Each frame's events carry the numbers from 1 up, and their handler adds them together. */
typedef struct addend {
    uint64_t *total;
    int32_t number;
} addend;

static void check_total(uint64_t total, uint32_t frames) {
    const uint64_t due = (uint64_t)frames * EVENTS_A_FRAME * (EVENTS_A_FRAME + 1) / 2;
    if (total != due) {
        die("events: the handlers added up to %ju, not %ju", (uintmax_t)total, (uintmax_t)due);
    }
}

static void time_baseline(trial *run, uint32_t frames, void (*run_frame)(uint64_t *total)) {
    uint64_t total = 0;
    run_frame(&total);
    const hw_ns start_ns = now_ns();
    for (uint32_t i = 0; i < frames; i++) {
        run_frame(&total);
    }
    run->cost = (double)(now_ns() - start_ns) / frames / EVENTS_A_FRAME;
    check_total(total, frames + 1);
}

/* ---- Headway ---- */

static HW_TASK(add_number, addend, v) {
    HW_BEGIN;
    *v->total += (uint64_t)v->number;
    HW_END;
}

typedef struct source {
    hw_event_type type;
    uint64_t total;
} source;

static void fire_events(hw_frame *frame, void *user) {
    source *from = user;
    hw_engine *engine = hw_frame_engine(frame);
    for (int32_t number = 1; number <= EVENTS_A_FRAME; number++) {
        const addend data = {&from->total, number};
        hw_event_fire(engine, &(hw_event){.type = from->type, .data = HW_BYTES(data)});
    }
}

static void ours(trial *run) {
    const uint32_t frames = repeats(run, FRAMES);
    source from = {0};
    hw_engine *engine = create_engine(&(hw_engine_desc){.update = fire_events,
                                                        .user = &from,
                                                        .backend = HW_BACKEND_NULL,
                                                        .threading = HW_THREADING_INLINE,
                                                        .pacing.mode = HW_PACING_UNLIMITED});
    from.type = hw_event_type_add(
        engine, &(hw_event_type_desc){.handler.task = add_number, .max_events = EVENTS_A_FRAME});
    run->cost = time_frames_ns(engine, frames) / EVENTS_A_FRAME;
    hw_engine_destroy(engine);
    check_total(from.total, WARM_UP_FRAMES + frames);
}

/* ---- A plain queue, with no lanes or outcomes, for one thread only ---- */

typedef struct queued_event {
    void (*handle)(const addend *data);
    addend data;
} queued_event;

static void add_queued(const addend *data) {
    *data->total += (uint64_t)data->number;
}

static void fill_and_drain(uint64_t *total) {
    /* Volatile, so that the compiler knows no more of the handler than it would in a program. */
    static void (*volatile const handler)(const addend *) = add_queued;
    static queued_event queue[EVENTS_A_FRAME];
    for (int32_t number = 1; number <= EVENTS_A_FRAME; number++) {
        queue[number - 1] = (queued_event){handler, {total, number}};
    }
    for (const queued_event *each = queue; each < queue + EVENTS_A_FRAME; each++) {
        each->handle(&each->data);
    }
}

static void with_plain_queue(trial *run) {
    time_baseline(run, repeats(run, 10 * FRAMES), fill_and_drain);
}

/* ---- SDL2's queue ---- */

#ifdef BENCH_HAS_SDL2
static void push_and_poll(uint64_t *total) {
    for (int32_t number = 1; number <= EVENTS_A_FRAME; number++) {
        SDL_PushEvent(
            &(SDL_Event){.user = {.type = SDL_USEREVENT, .code = number, .data1 = total}});
    }
    SDL_Event event;
    while (SDL_PollEvent(&event)) {
        if (event.type == SDL_USEREVENT) {
            *(uint64_t *)event.user.data1 += (uint64_t)event.user.code;
        }
    }
}

static void with_sdl2(trial *run) {
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    if (SDL_Init(SDL_INIT_EVENTS) != 0) {
        die("events: SDL2 did not start: %s", SDL_GetError());
    }
    time_baseline(run, repeats(run, FRAMES), push_and_poll);
    SDL_Quit();
}
#else
#define with_sdl2 NULL

static const char *without_sdl2(void) {
    return "built without SDL2; install libsdl2-dev and configure again";
}
#endif

/* ---- A thread an event ---- */

static void *add_on_thread(void *argument) {
    const addend *data = argument;
    *data->total += (uint64_t)data->number;
    return NULL;
}

static void start_and_join(uint64_t *total) {
    for (int32_t number = 1; number <= EVENTS_A_FRAME; number++) {
        pthread_join(start_thread(add_on_thread, &(addend){total, number}), NULL);
    }
}

static void with_threads(trial *run) {
    time_baseline(run, repeats(run, THREADED_FRAMES), start_and_join);
}

const scenario events_scenario = {
    .name = "events",
    .work = "1,000 events a frame, each fired, dispatched and handled to its end, on one thread.",
    .measure = "time an event",
    .unit = "ns",
    .rounds = 7,
    .entrants = {{"ours", "Headway", .run = ours},
                 {"baseline", "SDL2 push and poll", with_sdl2, .side = SIDE_RIVAL},
                 {"thread_per_event", "a thread an event", with_threads, .side = SIDE_RIVAL},
                 {"queue", "a plain queue of callbacks", with_plain_queue, .side = SIDE_RIVAL}},
    .target_ratio = 2,
#ifndef BENCH_HAS_SDL2
    .obstacle = without_sdl2,
#endif
};

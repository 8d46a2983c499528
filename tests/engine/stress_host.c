#include "tests/engine/stress_host.h"

#include "engine/display/present.h"
#include "engine/engine.h"
#include "tests/support/random.h"

#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    TYPES = 2,
    KEYS = 40,
    KEYS_IN_VIEW = 6,
    TASKS = 8,
    READS = 4,
    BROKEN_KEY = 13,
    TILE_BYTES = 2000
};

typedef struct tile {
    int64_t *key; /* on the heap, so that AddressSanitizer sees an early or a missing `unload` */
    hw_mesh mesh;
    hw_texture texture;
    hw_material material;
    const int64_t *needed_key; /* in the data of a need */
} tile;

typedef struct host {
    /* Set once. */
    stress_plan plan;
    hw_engine *engine;
    hw_event_type jobs;
    bool has_slow_reads; /* they make holds take real time */

    /* Any thread. All relaxed, so that they add no order to what the engine provides. */
    _Atomic hw_ns now_ns;
    _Atomic uint64_t loads, unloads, events_accepted, memory_errors;
    _Atomic uint64_t type_ids[TYPES];

    /* Suspended loads. A later one may take a place, and then resumes the one that had it. */
    pthread_mutex_t reads_lock;
    hw_suspension reads[READS];

    /* The render thread's. */
    uint64_t render_random;
    uint64_t taps_pushed;

    /* The updater's. */
    uint64_t random;
    hw_content_type types[TYPES];
    hw_task_id tasks[TASKS];
    hw_texture texture;
    hw_material material;
    int64_t first_key;
    bool frozen;
    bool pending[KEYS_IN_VIEW]; /* by chunk */
    hw_time last_time;
    uint64_t frames, taps_seen, outcomes;
    uint64_t types_added, types_cleaned, tasks_started, tasks_cleaned, reads_asked, reads_done;
} host;

static void count(_Atomic uint64_t *counter) {
    atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

static bool one_in(uint64_t *random, uint32_t chances) {
    return random_below(random, chances) == 0;
}

/* ---- The clock and the log ---- */

static hw_ns read_clock(void *user) {
    return atomic_fetch_add_explicit(&((host *)user)->now_ns, HW_US(50), memory_order_relaxed);
}

static void skip_to(hw_ns time_ns, void *user) {
    const hw_ns ahead_ns = time_ns - read_clock(user);
    atomic_fetch_add_explicit(&((host *)user)->now_ns, ahead_ns > 0 ? ahead_ns : 0,
                              memory_order_relaxed);
    sched_yield(); /* as a real sleep would let the loaders run */
}

static void judge_message(hw_log_level level, const char *message, void *user) {
    host *it = user;
    (void)level;
    if (strstr(message, "out of memory")) {
        count(&it->memory_errors);
    }
    const bool provoked = strstr(message, "broken on purpose") || strstr(message, "which failed") ||
                          strstr(message, "a cycle") ||
                          strstr(message, "hw_load_need: the content type") ||
                          strstr(message, "faster than they could be written") ||
                          strstr(message, "after the engine closed") ||
                          strstr(message, "raise the type's max_events");
    if (!provoked && (it->plan.heap->fail_from == 0 || strstr(message, "not on the GPU"))) {
        ck_abort_msg("seed %llu: %s", (unsigned long long)it->plan.seed, message);
    }
}

/* ---- Events and tasks ---- */

static hw_result fire_job(host *it, uint64_t *random) {
    const uint64_t seed = random_below(random, UINT32_MAX);
    const hw_event event = {it->jobs, seed % 3, (hw_policy)(seed % 5), HW_BYTES(seed)};
    const hw_result result = hw_event_fire(it->engine, &event);
    if (result == HW_OK) {
        count(&it->events_accepted);
    }
    return result;
}

static void count_outcome(const hw_event *event, hw_outcome outcome, void *user) {
    REQUIRE(*(const uint64_t *)event->data.data % 3 == event->key);
    REQUIRE(outcome <= HW_OUTCOME_DISCARDED);
    ((host *)user)->outcomes++;
}

static hw_content want_tile(host *it, hw_frame *frame, int64_t key, uint64_t version) {
    const hw_want_desc want = {HW_KEY(key), -(float)key, version, HW_BYTES(key),
                               key % 2 ? "odd" : NULL};
    const hw_content content = hw_want_with(frame, it->types[key % TYPES], &want);
    REQUIRE(content.state != HW_CONTENT_READY || *((const tile *)content.data)->key == key);
    REQUIRE(content.state != HW_CONTENT_FAILED || strlen(content.error) > 0);
    return content;
}

static void steer_a_task(host *it);

static HW_TASK(wander, uint64_t, random) {
    host *it = hw_task_user(task);
    HW_BEGIN;
    while (!one_in(random, 6)) {
        if (one_in(random, 3)) {
            HW_AWAIT_CONTENT(
                want_tile(it, hw_task_frame(task), (int64_t)(*random >> 40) % KEYS, 0));
        } else if (one_in(random, 3)) {
            HW_SLEEP(HW_MS(random_below(random, 20)));
        } else if (one_in(random, 4)) {
            HW_AWAIT_TASK(hw_task_event(task) ? it->tasks[0] : (hw_task_id){0});
        } else if (one_in(random, 4)) {
            steer_a_task(it);
        } else {
            HW_YIELD;
        }
    }
    HW_ON_STOP {
        HW_SLEEP(HW_MS(random_below(random, 5)));
    }
    HW_END;
}

static void count_cleanup(void *variables, hw_task_end end, void *user) {
    (void)variables, (void)end;
    ((host *)user)->tasks_cleaned++;
}

static void start_a_task(host *it, hw_task_id *id) {
    const uint64_t seed = random_below(&it->random, UINT32_MAX);
    *id = hw_task_start(it->engine, &(hw_task_desc){.task = wander,
                                                    .variables = HW_BYTES(seed),
                                                    .period_ns = HW_MS(seed % 3),
                                                    .clock = (hw_task_clock)(seed % 2),
                                                    .stop_timeout_ns = HW_FOREVER,
                                                    .cleanup = count_cleanup,
                                                    .user = it});
    it->tasks_started += id->id != 0;
}

static void steer_a_task(host *it) {
    hw_task_id *id = &it->tasks[random_below(&it->random, TASKS)];
    const uint32_t choice = random_below(&it->random, 6);
    if (hw_task_get_state(it->engine, *id) == HW_TASK_ENDED) {
        start_a_task(it, id);
    } else if (choice < 2) {
        (choice == 0 ? hw_task_stop : hw_task_kill)(it->engine, *id);
    } else if (choice < 5) {
        hw_task_set_paused(it->engine, *id, choice == 2);
    } else {
        hw_task_set_period(it->engine, *id, HW_MS(random_below(&it->random, 3)));
    }
}

/* ---- Content ---- */

static const hw_vertex triangle[3];
static const uint32_t texels[4];
static const hw_mesh_desc small_mesh = {.vertices = triangle, .vertex_count = 3};
static const hw_texture_desc small_texture = {
    .width = 2, .height = 2, .pixels = {texels, sizeof texels}, .mipmaps = true};

static void exchange_read(host *it, uint32_t place, hw_suspension read) {
    pthread_mutex_lock(&it->reads_lock);
    const hw_suspension earlier = it->reads[place];
    it->reads[place] = read;
    pthread_mutex_unlock(&it->reads_lock);
    hw_load_resume(earlier);
}

/* Needs lead to higher keys, but for the last two, which need each other. */
static hw_result name_needs(hw_load *load, const hw_load_request *request, void *user) {
    host *it = user;
    const int64_t from = request->key.x;
    for (int64_t i = 0; i < (from == KEYS - 1 ? 1 : from % 3); i++) {
        const int64_t key = from == KEYS - 1 ? KEYS - 2 : from + 1 + i * 6;
        const hw_content_type type = {
            atomic_load_explicit(&it->type_ids[key % TYPES], memory_order_relaxed)};
        if (key < KEYS) {
            hw_load_need(load, &(hw_need_desc){type, HW_KEY(key), HW_BYTES(key), .optional = i});
        }
    }
    return HW_OK;
}

static hw_result finish_tile(hw_load *load, const hw_load_request *request, void *user) {
    (void)user;
    tile *made = request->data;
    const tile *need = request->need_count > 0 ? request->needs[0].data : NULL;
    if (need) {
        made->needed_key = need->key;
        made->material = hw_load_material(load, &(hw_material_desc){.textures = {need->texture}});
    }
    return HW_OK;
}

static hw_result load_tile(hw_load *load, const hw_load_request *request, void *user) {
    host *it = user;
    tile *made = request->data;
    const int64_t key = request->key.x;
    REQUIRE(request->loader < it->plan.loaders);
    REQUIRE(request->params.size == 0 || *(const int64_t *)request->params.data == key);
    if (key % 4 != 0) {
        made->mesh = hw_load_mesh(load, &small_mesh);
        hw_load_progress(load, 0.5f);
        made->texture = hw_load_texture(load, &small_texture);
    }
    uint64_t random = it->plan.seed + (uint64_t)key;
    if (one_in(&random, 4) && it->jobs.id != 0) {
        fire_job(it, &random);
    }
    if (key == BROKEN_KEY || (key % 3 == 0 && hw_load_should_stop(load))) {
        return hw_load_fail(load, key == BROKEN_KEY ? "broken on purpose" : "told to stop");
    }
    hw_load_add_bytes(load, TILE_BYTES);
    made->key = malloc(sizeof *made->key);
    *made->key = key;
    count(&it->loads);
    if (key % 5 < 2) {
        exchange_read(it, (uint32_t)key % READS, hw_load_suspend(load, name_needs));
        if (key % 4 == 0 && it->has_slow_reads) {
            hw_engine_wake(it->engine); /* for the drawer to resume it */
        } else {
            exchange_read(it, (uint32_t)key % READS, (hw_suspension){0});
        }
        return HW_OK;
    }
    return name_needs(load, request, user);
}

static void unload_tile(void *data, void *user) {
    const tile *gone = data;
    REQUIRE(!gone->needed_key || *gone->needed_key < KEYS);
    free(gone->key);
    count(&((host *)user)->unloads);
}

static void count_type_cleanup(void *user) {
    ((host *)user)->types_cleaned++;
}

static void add_type(host *it, uint32_t index) {
    const hw_content_type_desc desc = {.name = "tile",
                                       .data_size = sizeof(tile),
                                       .load = load_tile,
                                       .unload = unload_tile,
                                       .cleanup = count_type_cleanup,
                                       .user = it,
                                       .max_loaders = index,
                                       .finish = index == 0 ? finish_tile : NULL,
                                       .max_suspended = 2 * index};
    it->types[index] = hw_content_type_add(it->engine, &desc);
    atomic_store_explicit(&it->type_ids[index], it->types[index].id, memory_order_relaxed);
    it->types_added += it->types[index].id != 0;
}

static void upset_content(host *it) {
    const uint32_t index = random_below(&it->random, TYPES);
    const uint32_t choice = random_below(&it->random, 16);
    if (choice < 6) {
        it->first_key = random_below(&it->random, KEYS);
    } else if (choice < 10) {
        hw_content_invalidate(it->engine, it->types[index], HW_KEY(it->first_key + choice % 2));
    } else if (choice == 10) {
        hw_content_invalidate_all(it->engine, it->types[index]);
    } else if (choice < 13) {
        hw_content_type_set_enabled(it->engine, it->types[index], !one_in(&it->random, 4));
    } else if (choice < 15) {
        hw_content_set_budget(it->engine, TILE_BYTES * (1 + random_below(&it->random, KEYS)));
    } else if (it->types_added - it->types_cleaned < 32) {
        hw_content_type_remove(it->engine, it->types[index]);
        add_type(it, index);
    }
}

/* ---- The frame ---- */

static void count_read(const hw_image *image, void *user) {
    REQUIRE(image->width == 0 || image->rgba[image->width * image->height * 4 - 1] == 0);
    ((host *)user)->reads_done++;
}

static void upset_resources(host *it) {
    hw_material_destroy(it->engine, it->material);
    hw_texture_destroy(it->engine, it->texture);
    it->texture = hw_texture_create(it->engine, &small_texture);
    it->material = hw_material_create(it->engine, &(hw_material_desc){.textures = {it->texture}});
    const hw_read_back_desc read = {count_read, it,
                                    one_in(&it->random, 2) ? it->texture : (hw_texture){0},
                                    .rect = {0, 0, 2, 2}};
    it->reads_asked += hw_read_back(it->engine, &read) == HW_OK;
}

static void upset_time(host *it, hw_frame *frame) {
    const uint32_t choice = random_below(&it->random, 8);
    if (choice < 2) {
        hw_time_set_paused(it->engine, one_in(&it->random, 3));
    } else if (choice == 2) {
        hw_time_set_scale(it->engine, random_below(&it->random, 4));
    } else if (choice == 3) {
        hw_time_hold(it->engine);
    } else if (choice == 4) {
        hw_frame_quit(frame);
    } else if (choice == 5 || it->frozen) {
        (it->frozen ? hw_task_thaw_all : hw_task_freeze_all)(it->engine);
        it->frozen = !it->frozen;
    } else {
        const hw_pacing pacing = {(hw_pacing_mode)random_below(&it->random, 4), 500, choice == 6};
        hw_time_set_pacing(it->engine, pacing);
    }
}

static void update(hw_frame *frame, void *user) {
    host *it = user;
    const hw_time *time = hw_frame_time(frame);
    REQUIRE(time->frame == it->frames++ && !time->holding);
    REQUIRE(time->real_ns >= it->last_time.real_ns && time->sim_ns >= it->last_time.sim_ns);
    it->last_time = *time;

    const hw_input *input = hw_frame_input(frame);
    for (uint32_t i = 0; i < input->event_count; i++) {
        if (input->events[i].type == HW_INPUT_TEXT) {
            const uint64_t tap = strtoull(input->events[i].text, NULL, 10);
            REQUIRE(tap == it->taps_seen || (tap > it->taps_seen && it->memory_errors > 0));
            it->taps_seen = tap + 1;
        }
    }

    const uint32_t choice = random_below(&it->random, 12);
    if (choice < 3) {
        upset_content(it);
    } else if (choice < 5) {
        steer_a_task(it);
    } else if (choice == 5) {
        fire_job(it, &it->random);
    } else if (choice == 6) {
        upset_resources(it);
    } else if (choice == 7) {
        upset_time(it, frame);
    }
}

static void check_hook_data(const hw_view *view, const void *data, void *user) {
    (void)view, (void)user;
    REQUIRE(*(const int64_t *)data < KEYS);
}

static void draw_tiles(hw_frame *frame, hw_chunk chunk, void *user) {
    host *it = user;
    bool pending = false;
    for (int64_t i = chunk.first; i < chunk.end; i++) {
        const uint64_t version = i == 0 ? 1 + hw_frame_time(frame)->frame / 16 : 0;
        const hw_content content = want_tile(it, frame, (it->first_key + i) % KEYS, version);
        const tile *shown = content.data;
        pending |= content.state == HW_CONTENT_PENDING;
        if (shown && shown->mesh.id != 0) {
            hw_draw(frame, &(hw_draw_desc){.mesh = shown->mesh,
                                           .material = shown->material,
                                           .textures = {shown->texture}});
        }
    }
    if (it->plan.overlay) {
        hw_draw_text(frame, &(hw_text_desc){.text = "tile"});
    }
    hw_draw_hook(frame, &(hw_hook_desc){.run = check_hook_data, .data = HW_BYTES(it->first_key)});
    it->pending[chunk.index] = pending;
}

static void draw(hw_frame *frame, void *user) {
    host *it = user;
    memset(it->pending, 0, sizeof it->pending);
    if (it->plan.workers > 0) {
        hw_parallel_for(frame,
                        &(hw_parallel_desc){.run = draw_tiles, .user = it, .count = KEYS_IN_VIEW});
    } else {
        draw_tiles(frame, (hw_chunk){.end = KEYS_IN_VIEW}, it);
    }
    for (uint32_t i = 0; i < READS; i++) {
        exchange_read(it, i, (hw_suspension){0});
    }
    const hw_mesh transient = hw_mesh_transient(frame, &small_mesh);
    hw_draw(frame, &(hw_draw_desc){.mesh = transient, .material = it->material});
    if (it->plan.overlay) {
        hw_draw_stats(frame, 0, 0);
    }
    /* On demand, a frame that waits for content is left to that content to wake. */
    if (!memchr(it->pending, true, sizeof it->pending)) {
        hw_engine_wake(it->engine);
    }
}

/* ---- The render thread, and the outsider ---- */

static void push_some_input(host *it) {
    uint64_t *random = &it->render_random;
    char text[24];
    snprintf(text, sizeof text, "%llu", (unsigned long long)it->taps_pushed);
    it->taps_pushed +=
        hw_input_push(it->engine, &(hw_input_event){HW_INPUT_TEXT, .text = text}) == HW_OK;
    const int32_t side = (int32_t)random_below(random, 6) * 20;
    const hw_input_event changes[] = {{HW_INPUT_RESIZE, .width = side, .height = side},
                                      {HW_INPUT_VISIBLE, .on = !one_in(random, 4)}};
    if (one_in(random, 3)) {
        hw_input_push(it->engine, &changes[random_below(random, 2)]);
    }
}

/* As when a window is uncovered. All that the front frame names must still be there. */
static void redraw(host *it) {
    it->engine->renderer.backend->window->damaged = true;
    hw__present_again(&it->engine->renderer);
}

static void drive(host *it) {
    uint64_t *random = &it->render_random;
    for (uint32_t left = it->plan.frames; left > 0;) {
        const uint32_t frames = 1 + random_below(random, left < 20 ? left : 20);
        left -= frames;
        if (one_in(random, 2)) {
            REQUIRE(hw_engine_run_frames(it->engine, frames) == HW_OK);
            upset_content(it); /* between runs, this thread counts as the updater */
            continue;
        }
        for (uint32_t i = 0; i < frames; i++) {
            hw_engine_step(it->engine);
            if (one_in(random, 4)) {
                push_some_input(it);
            } else if (one_in(random, 4)) {
                redraw(it);
            }
        }
        if (one_in(random, 2)) {
            REQUIRE(hw_engine_sync(it->engine) == HW_OK);
            steer_a_task(it);
            upset_resources(it);
        }
    }
}

static void *meddle_until_closed(void *argument) {
    host *it = argument;
    uint64_t random = ~it->plan.seed;
    while (fire_job(it, &random) != HW_ERROR_STATE) {
        (one_in(&random, 16) ? hw_engine_quit : hw_engine_wake)(it->engine);
        nanosleep(&(struct timespec){.tv_nsec = (long)random_below(&random, 500000)}, NULL);
    }
    return NULL;
}

static hw_engine_desc describe(host *it) {
    const stress_plan *plan = &it->plan;
    return (hw_engine_desc){
        .update = update,
        .draw = draw,
        .user = it,
        .backend = HW_BACKEND_NULL,
        .simulated = {.refresh_hz = plan->seed % 2 ? 240 : 0, .upload_bytes_per_s = 1e6},
        .threading = plan->threading,
        .loaders = plan->loaders,
        .workers = plan->workers ? plan->workers : HW_NO_WORKERS,
        .time = {.step_ns = HW_MS(2),
                 .deterministic = one_in(&it->random, 4),
                 .skip_start_hold = one_in(&it->random, 2),
                 .clock = {read_clock, skip_to, it}},
        .limits = {.upload_queue_bytes = one_in(&it->random, 2) ? 1 : 0,
                   .upload_ns = HW_US(200),
                   .max_meshes = 1024,
                   .max_textures = 1024,
                   .max_materials = 256,
                   .max_events = 64},
        .profile = {.csv = plan->files ? tmpfile() : NULL, .trace = plan->files ? tmpfile() : NULL},
        .allocator = test_heap_allocator(plan->heap),
        .logger = {judge_message, it},
        /* Thousands of lives each look at a busy machine's cores otherwise. */
        .loader_priority =
            plan->heap->fail_from ? HW_LOADER_PRIORITY_NORMAL : HW_LOADER_PRIORITY_AUTO,
    };
}

static void live(host *it) {
    const hw_event_type_desc jobs = {
        .handler = {.task = wander, .stop_timeout_ns = HW_FOREVER, .user = it},
        .on_outcome = count_outcome};
    it->jobs = hw_event_type_add(it->engine, &jobs);
    for (uint32_t i = 0; i < TYPES; i++) {
        add_type(it, i);
    }
    pthread_t outsider;
    const bool has_outsider = it->plan.outsider;
    REQUIRE(!has_outsider || pthread_create(&outsider, NULL, meddle_until_closed, it) == 0);
    drive(it);
    if (has_outsider) {
        REQUIRE(hw_engine_close(it->engine) == HW_OK);
        pthread_join(outsider, NULL);
    }
    hw_engine_destroy(it->engine);
}

stress_result stress_one_life(const stress_plan *plan) {
    host it = {.plan = *plan,
               .reads_lock = PTHREAD_MUTEX_INITIALIZER,
               .random = plan->seed,
               .render_random = plan->seed * 31 + 7};
    const hw_engine_desc desc = describe(&it);
    hw_error error = {0};
    it.has_slow_reads = !desc.time.deterministic && plan->heap->fail_from == 0;
    it.engine = hw_engine_create(&desc, &error);
    REQUIRE((it.engine != NULL) == (error.code == HW_OK));
    if (it.engine) {
        live(&it);
    }
    if (plan->files) {
        REQUIRE(fclose(desc.profile.csv) == 0 && fclose(desc.profile.trace) == 0);
    }
    REQUIRE(plan->heap->blocks == 0);
    REQUIRE(it.loads == it.unloads);
    REQUIRE(it.types_added == it.types_cleaned);
    REQUIRE(it.events_accepted == it.outcomes);
    REQUIRE(it.tasks_started == it.tasks_cleaned);
    REQUIRE(it.reads_asked == it.reads_done);
    return (stress_result){error.code,  it.frames,        it.loads,
                           it.outcomes, it.tasks_started, (uint32_t)it.memory_errors};
}

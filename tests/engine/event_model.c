/* Random mixtures of policies, against a model that is written straight from the policies' table
 * and searches one flat array for everything. */
#include "tests/engine/task_rig.h"
#include "tests/support/random.h"

enum { EVENTS = 300, TYPES = 2, KEYS = 3, LANES = TYPES * KEYS, LONGEST = 6 };

typedef struct firing {
    int frame, lane;
    hw_policy policy;
    int frames, stop_frames; /* that its handler, and that its stop block, takes; may be zero */
} firing;

typedef struct fate {
    int start_frame, start_rank; /* zero if it never started */
    int end_frame;
    hw_outcome outcome;
    int outcomes, cleanups;
} fate;

typedef struct history {
    fate fates[EVENTS];
    int starts_in_lane[LANES];
} history;

static firing firings[EVENTS];

static void record_start(history *it, int event, int frame) {
    it->fates[event].start_frame = frame;
    it->fates[event].start_rank = ++it->starts_in_lane[firings[event].lane];
}

static void record_end(history *it, int event, int frame, hw_outcome outcome) {
    it->fates[event].end_frame = frame;
    it->fates[event].outcome = outcome;
    it->fates[event].outcomes++;
}

/* ---- The model ---- */

typedef enum stage { GONE, WAITING, RUNNING, STOPPING } stage;

static struct {
    history history;
    stage stages[EVENTS];
    int last_frames[EVENTS];
    int frame;
} model;

static bool lane_is_busy_before(int event) {
    for (int other = 0; other < event; other++) {
        if (firings[other].lane == firings[event].lane && model.stages[other] != GONE) {
            return true;
        }
    }
    return false;
}

static void model_end(int event, hw_outcome outcome) {
    model.stages[event] = GONE;
    model.history.fates[event].cleanups = outcome != HW_OUTCOME_DISCARDED;
    record_end(&model.history, event, model.frame, outcome);
}

static void model_end_if_due(int event) {
    if (model.stages[event] >= RUNNING && model.last_frames[event] == model.frame) {
        model_end(event,
                  model.stages[event] == RUNNING ? HW_OUTCOME_COMPLETED : HW_OUTCOME_STOPPED);
    }
}

static void model_enter(int event, stage next, int frames) {
    model.stages[event] = next;
    model.last_frames[event] = model.frame + frames;
    model_end_if_due(event);
}

static void model_start(int event) {
    record_start(&model.history, event, model.frame);
    model_enter(event, RUNNING, firings[event].frames);
}

static void model_start_the_cleared(void) {
    for (int event = 0; event < EVENTS; event++) {
        if (model.stages[event] == WAITING && !lane_is_busy_before(event)) {
            model_start(event);
        }
    }
}

static void model_fire(int event) {
    const hw_policy policy = firings[event].policy;
    if (policy == HW_POLICY_CONCURRENT) {
        model_start(event);
        return;
    }
    if (policy == HW_POLICY_CANCEL && lane_is_busy_before(event)) {
        model_end(event, HW_OUTCOME_DISCARDED);
        return;
    }
    for (int other = 0; other < event; other++) {
        const stage found = firings[other].lane == firings[event].lane ? model.stages[other] : GONE;
        if (found == WAITING && (policy == HW_POLICY_OVERRIDE || policy == HW_POLICY_LATEST)) {
            model_end(other, HW_OUTCOME_DISCARDED);
        } else if (found == RUNNING && policy == HW_POLICY_OVERRIDE) {
            model_enter(other, STOPPING, firings[other].stop_frames);
        }
    }
    model.stages[event] = WAITING;
    model_start_the_cleared();
}

static void model_frame(void) {
    model.frame++;
    for (int event = 0; event < EVENTS; event++) {
        if (firings[event].frame == model.frame) {
            model_fire(event);
        }
    }
    for (int event = 0; event < EVENTS; event++) {
        model_end_if_due(event);
    }
    model_start_the_cleared();
}

/* ---- The engine ---- */

static history real;
static bool running[EVENTS];

struct handler_vars {
    int event;
    int frames_left;
};

static void check_overlaps(int event) {
    for (int other = 0; other < EVENTS; other++) {
        if (running[other] && firings[other].lane == firings[event].lane) {
            ck_assert_int_eq(firings[other > event ? other : event].policy, HW_POLICY_CONCURRENT);
        }
    }
}

static HW_TASK(handler, struct handler_vars, v) {
    HW_BEGIN;
    check_overlaps(v->event);
    running[v->event] = true;
    record_start(&real, v->event, frame_number());
    for (v->frames_left = firings[v->event].frames; v->frames_left > 0; v->frames_left--) {
        HW_YIELD;
    }
    HW_ON_STOP {
        v->frames_left = firings[v->event].stop_frames;
        HW_AWAIT(v->frames_left-- == 0);
    }
    HW_END;
}

static void clean_up(void *variables, hw_task_end end, void *user) {
    const struct handler_vars *v = variables;
    (void)user;
    ck_assert_int_ne(end, HW_TASK_KILLED);
    running[v->event] = false;
    real.fates[v->event].cleanups++;
}

static void record_outcome(const hw_event *event, hw_outcome outcome, void *user) {
    (void)user;
    record_end(&real, *(const int *)event->data.data, frame_number(), outcome);
}

static void invent_firings(uint64_t seed) {
    int frame = 1;
    for (int event = 0; event < EVENTS; event++) {
        frame += random_below(&seed, 3) == 0;
        firing *it = &firings[event];
        it->frame = frame;
        it->lane = (int)random_below(&seed, LANES);
        it->policy = (hw_policy)random_below(&seed, HW_POLICY_LATEST + 1);
        it->frames = (int)random_below(&seed, LONGEST + 1);
        it->stop_frames = (int)random_below(&seed, 4);
    }
}

START_TEST(mixed_policies_agree_with_the_model) {
    invent_firings((uint64_t)_i);
    rig_open_with((hw_engine_desc){.threading = HW_THREADING_INLINE}, HW_MS(10));
    hw_event_type types[TYPES];
    for (int i = 0; i < TYPES; i++) {
        const hw_event_type_desc desc = {.handler = {.task = handler, .cleanup = clean_up},
                                         .data_size = sizeof(int),
                                         .on_outcome = record_outcome};
        types[i] = hw_event_type_add(engine, &desc);
    }
    for (int event = 0; event < EVENTS || hw_event_list(engine, NULL, 0) > 0;) {
        for (; event < EVENTS && firings[event].frame == model.frame + 1; event++) {
            const firing *it = &firings[event];
            const hw_event fired = {types[it->lane / KEYS], (uint64_t)it->lane % KEYS, it->policy,
                                    HW_BYTES(event)};
            ck_assert_int_eq(hw_event_fire(engine, &fired), HW_OK);
        }
        model_frame();
        run_frames(1);
    }
    rig_close();
    for (int event = 0; event < EVENTS; event++) {
        ck_assert_int_eq(real.fates[event].outcomes, 1);
        ck_assert_mem_eq(&real.fates[event], &model.history.fates[event], sizeof(fate));
    }
}
END_TEST

SUITE(TEST_EACH(mixed_policies_agree_with_the_model, 24))

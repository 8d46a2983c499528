/* Tasks and events as 0.1 has them. Frozen. */
#include "program.h"

typedef struct log_book {
    hw_content_type type;
    int turns, stops, ends[3], outcomes[3];
    bool go, done;
    uint64_t handled;
} log_book;

typedef struct nap_vars {
    hw_ns length_ns;
} nap_vars;

static HW_TASK_DECLARE(script);

static HW_TASK(nap, nap_vars, v) {
    HW_BEGIN;
    HW_SLEEP(v->length_ns);
    HW_END;
}

static HW_TASK_PLAIN(script) {
    log_book *book = hw_task_user(task);
    hw_engine *engine = hw_task_engine(task);
    const nap_vars short_nap = {HW_MS(40)};
    const hw_task_desc napper = {.task = nap, .variables = HW_BYTES(short_nap)};
    HW_BEGIN;
    EXPECT(hw_task_delta_ns(task) == 0 && hw_task_event(task) == NULL);
    EXPECT(hw_task_get_state(engine, hw_task_self(task)) == HW_TASK_ACTIVE);
    HW_AWAIT(book->go);
    EXPECT_NEAR(hw_task_delta_s(task), 1 / 60.0);
    HW_AWAIT_TASK(hw_task_start(engine, &napper));
    HW_AWAIT_CONTENT(hw_want(hw_task_frame(task), book->type, HW_KEY(1), 0));
    book->done = hw_peek(hw_task_frame(task), book->type, HW_KEY(1)).state == HW_CONTENT_READY;
    if (book->done) {
        HW_EXIT;
    }
    HW_SLEEP(HW_FOREVER);
    HW_END;
}

static HW_TASK_PLAIN(ticker) {
    log_book *book = hw_task_user(task);
    HW_BEGIN;
    for (;;) {
        HW_YIELD;
        book->turns++;
    }
    HW_ON_STOP {
        book->stops++;
    }
    HW_END;
}

static void count_end(void *variables, hw_task_end end, void *user) {
    (void)variables;
    ((log_book *)user)->ends[end]++;
}

static hw_result load_nothing(hw_load *load, const hw_load_request *request, void *user) {
    (void)load, (void)request, (void)user;
    return HW_OK;
}

static int turns_in(hw_engine *engine, log_book *book, uint64_t frames) {
    book->turns = 0;
    EXPECT_OK(hw_engine_run_frames(engine, frames));
    return book->turns;
}

void check_tasks(void) {
    hw_engine *engine = create((hw_engine_desc){.backend = HW_BACKEND_NULL});
    log_book book = {
        .type = hw_content_type_add(engine, &(hw_content_type_desc){.load = load_nothing})};
    hw_task_desc desc = {.task = script, .cleanup = count_end, .user = &book};
    hw_task_start(engine, &desc);
    EXPECT_OK(hw_engine_run_frames(engine, 3));
    book.go = true;
    EXPECT_OK(hw_engine_run_frames(engine, 2));
    EXPECT(hw_task_count(engine) == 2 && !book.done);
    EXPECT_OK(hw_engine_run_frames(engine, 6));
    EXPECT(hw_task_count(engine) == 0 && book.done && book.ends[HW_TASK_COMPLETED] == 1);

    desc.task = ticker;
    const hw_task_id id = hw_task_start(engine, &desc);
    EXPECT(turns_in(engine, &book, 4) == 4);
    EXPECT_OK(hw_task_set_paused(engine, id, true));
    EXPECT(turns_in(engine, &book, 2) == 0 && hw_task_get_state(engine, id) == HW_TASK_PAUSED);
    EXPECT_OK(hw_task_set_paused(engine, id, false));
    EXPECT_OK(hw_task_freeze_all(engine));
    EXPECT(turns_in(engine, &book, 2) == 0);
    EXPECT_OK(hw_task_thaw_all(engine));
    EXPECT_OK(hw_task_set_period(engine, id, 2 * HW_HZ(60)));
    EXPECT(turns_in(engine, &book, 8) == 4);
    EXPECT_OK(hw_task_stop(engine, id));
    EXPECT(hw_task_stop(engine, id) == HW_ERROR_STALE);
    EXPECT_OK(hw_task_kill(engine, hw_task_start(engine, &desc)));
    EXPECT(book.stops == 1 && book.ends[HW_TASK_STOPPED] == 1 && book.ends[HW_TASK_KILLED] == 1);
    hw_engine_destroy(engine);
}

static HW_TASK(handler, nap_vars, v) {
    HW_BEGIN;
    ((log_book *)hw_task_user(task))->handled += hw_task_event(task)->key;
    HW_SLEEP(v->length_ns);
    HW_END;
}

static void count_outcome(const hw_event *event, hw_outcome outcome, void *user) {
    ((log_book *)user)->outcomes[outcome] += event->data.size == sizeof(nap_vars);
}

void check_events(void) {
    hw_engine *engine = create((hw_engine_desc){.backend = HW_BACKEND_NULL});
    log_book book = {0};
    const hw_event_type type =
        hw_event_type_add(engine, &(hw_event_type_desc){.name = "door",
                                                        .handler = {.task = handler, .user = &book},
                                                        .on_outcome = count_outcome});
    const nap_vars endless = {HW_FOREVER};
    EXPECT_OK(hw_event_fire(engine, &(hw_event){type, 1, HW_POLICY_BLOCK, HW_BYTES(endless)}));
    EXPECT_OK(hw_event_fire(engine, &(hw_event){type, 1, HW_POLICY_BLOCK, HW_BYTES(endless)}));
    EXPECT_OK(hw_event_fire(engine, &(hw_event){.type = type, .key = 1, HW_POLICY_CANCEL}));
    EXPECT_OK(hw_event_fire(engine, &(hw_event){.type = type, .key = 10}));
    EXPECT_OK(hw_engine_run_frames(engine, 3));

    hw_event_info infos[3] = {{.name = ""}};
    EXPECT(book.handled == 11 && hw_event_list(engine, infos, 3) == 2);
    EXPECT(!strcmp(infos[0].name, "door") && infos[0].handler.id && !infos[1].handler.id);
    EXPECT(hw_event_lane_is_busy(engine, type, 1) && !hw_event_lane_is_busy(engine, type, 10));
    EXPECT_OK(hw_event_stop_lane(engine, type, 1));
    const hw_event_stats stats = hw_event_type_stats(engine, type);
    EXPECT(stats.dispatched == 4 && stats.completed == 1 && stats.stopped == 1);
    EXPECT(book.outcomes[HW_OUTCOME_COMPLETED] == 1 && book.outcomes[HW_OUTCOME_DISCARDED] == 2);
    hw_engine_destroy(engine);
}

/* The user clicks B, then C, while the walk to A is under way. This prints what each policy makes
 * of that, as a timeline. It needs no window. */
#include <headway/headway.h>

#include <stdio.h>
#include <string.h>

enum { CLICKS = 3, FRAMES_BETWEEN_CLICKS = 4, WALK_FRAMES = 12, SLOW_FRAMES = 6, FRAMES = 40 };

typedef struct chart {
    char rows[CLICKS][FRAMES + 1]; /* a character a frame */
    hw_outcome outcomes[CLICKS];
    hw_event_type walks;
    hw_policy policy;
} chart;

struct walk_vars {
    int click; /* the event's data */
    int frames;
};

static void mark(const hw_task *task, int click, char symbol) {
    chart *it = hw_task_user(task);
    it->rows[click][hw_frame_time(hw_task_frame(task))->frame] = symbol;
}

static HW_TASK(walk, struct walk_vars, v) {
    HW_BEGIN;
    for (v->frames = 0; v->frames < WALK_FRAMES; v->frames++) {
        mark(task, v->click, '#');
        HW_YIELD;
    }
    HW_ON_STOP {
        for (v->frames = 0; v->frames < SLOW_FRAMES; v->frames++) {
            mark(task, v->click, '~');
            HW_YIELD;
        }
    }
    HW_END;
}

static void note_outcome(const hw_event *event, hw_outcome outcome, void *user) {
    chart *it = user;
    it->outcomes[*(const int *)event->data.data] = outcome;
}

static void click_now_and_then(hw_frame *frame, void *user) {
    const chart *it = user;
    const int now = (int)hw_frame_time(frame)->frame;
    const int click = now / FRAMES_BETWEEN_CLICKS;
    if (now % FRAMES_BETWEEN_CLICKS == 0 && click < CLICKS) {
        const hw_event event = {.type = it->walks, .policy = it->policy, .data = HW_BYTES(click)};
        hw_event_fire(hw_frame_engine(frame), &event);
    }
}

/* A drawer comes after events and tasks, so it sees who has been left waiting. */
static void mark_waiting(hw_frame *frame, void *user) {
    chart *it = user;
    hw_event_info events[CLICKS];
    const uint32_t count = hw_event_list(hw_frame_engine(frame), events, CLICKS);
    for (uint32_t i = 0; i < count; i++) {
        if (events[i].handler.id == 0) {
            it->rows[*(const int *)events[i].event.data.data][hw_frame_time(frame)->frame] = '.';
        }
    }
}

static bool play(chart *it) {
    const hw_engine_desc desc = {.update = click_now_and_then,
                                 .draw = mark_waiting,
                                 .user = it,
                                 .backend = HW_BACKEND_NULL,
                                 .pacing.mode = HW_PACING_UNLIMITED,
                                 .time.deterministic = true};
    hw_engine *engine = hw_engine_create(&desc, NULL);
    if (!engine) {
        return false;
    }
    it->walks =
        hw_event_type_add(engine, &(hw_event_type_desc){.handler = {.task = walk, .user = it},
                                                        .data_size = sizeof(int),
                                                        .on_outcome = note_outcome});
    const bool ran = it->walks.id != 0 && hw_engine_run_frames(engine, FRAMES) == HW_OK;
    hw_engine_destroy(engine);
    return ran;
}

int main(void) {
    static const char *const policies[] = {"CONCURRENT", "BLOCK", "OVERRIDE", "CANCEL", "LATEST"};
    static const char *const outcomes[] = {"completed", "stopped", "discarded"};
    printf("A character a frame:  # walking  ~ slowing down  . waiting\n");
    for (hw_policy policy = HW_POLICY_CONCURRENT; policy <= HW_POLICY_LATEST; policy++) {
        chart it = {.policy = policy};
        for (int click = 0; click < CLICKS; click++) {
            memset(it.rows[click], ' ', FRAMES);
        }
        if (!play(&it)) {
            return 1;
        }
        printf("\n%s\n", policies[policy]);
        for (int click = 0; click < CLICKS; click++) {
            printf("  %c |%s| %s\n", 'A' + click, it.rows[click], outcomes[it.outcomes[click]]);
        }
    }
    return 0;
}

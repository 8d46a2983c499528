/* A train's stop at a station, written as a straight script. It needs no window, and prints what
 * happens when. */
#include <headway/headway.h>

#include <stdio.h>

typedef struct train {
    double speed_mps;
    double acceleration_mps2;
} train;

static void say(const hw_task *task, const char *what) {
    printf("%6.2f s  %s\n", hw_frame_time(hw_task_frame(task))->sim_s, what);
}

/* Periodic: each turn stands for exactly one period, whatever the frame rate. */
static HW_TASK_PLAIN(physics) {
    train *it = hw_task_user(task);
    HW_BEGIN;
    for (;;) {
        it->speed_mps += it->acceleration_mps2 * hw_task_delta_s(task);
        it->speed_mps = it->speed_mps < 0 ? 0 : it->speed_mps;
        HW_YIELD;
    }
    HW_END;
}

struct chime_vars {
    int times, done;
};

static HW_TASK(chime, struct chime_vars, v) {
    HW_BEGIN;
    for (v->done = 0; v->done < v->times; v->done++) {
        say(task, "  chime");
        HW_SLEEP(HW_MS(500));
    }
    HW_END;
}

static hw_task_id start_chime(hw_engine *engine, int times) {
    const struct chime_vars vars = {.times = times};
    const hw_task_desc desc = {
        .task = chime, .variables = HW_BYTES(vars), .clock = HW_TASK_SIM_TIME};
    return hw_task_start(engine, &desc);
}

static HW_TASK_PLAIN(doors) {
    HW_BEGIN;
    say(task, "  doors open");
    HW_SLEEP(HW_FOREVER);
    HW_ON_STOP {
        HW_AWAIT_TASK(start_chime(hw_task_engine(task), 3));
        say(task, "  doors closed");
    }
    HW_END;
}

struct driver_vars {
    hw_task_id doors;
};

static HW_TASK(driver, struct driver_vars, v) {
    hw_engine *engine = hw_task_engine(task);
    train *it = hw_task_user(task);
    HW_BEGIN;
    say(task, "brake");
    it->acceleration_mps2 = -1;
    HW_AWAIT(it->speed_mps == 0);

    say(task, "stopped");
    v->doors = hw_task_start(engine, &(hw_task_desc){.task = doors, .clock = HW_TASK_SIM_TIME});
    HW_SLEEP(HW_SECONDS(20));
    hw_task_stop(engine, v->doors);
    HW_AWAIT_TASK(v->doors);

    say(task, "leave");
    it->acceleration_mps2 = 0.5;
    HW_AWAIT(it->speed_mps >= 10);
    say(task, "at line speed");
    hw_frame_quit(hw_task_frame(task));
    HW_END;
}

int main(void) {
    /* Deterministic time runs as fast as the machine does, and gives the same lines every time. */
    const hw_engine_desc desc = {.backend = HW_BACKEND_NULL,
                                 .pacing.mode = HW_PACING_UNLIMITED,
                                 .time = {.deterministic = true, .step_ns = HW_HZ(50)}};
    hw_engine *engine = hw_engine_create(&desc, NULL);
    if (!engine) {
        return 1;
    }
    train it = {.speed_mps = 10};
    hw_task_start(engine, &(hw_task_desc){.task = physics,
                                          .period_ns = HW_HZ(16),
                                          .clock = HW_TASK_SIM_TIME,
                                          .user = &it});
    hw_task_start(engine, &(hw_task_desc){.task = driver, .clock = HW_TASK_SIM_TIME, .user = &it});
    const bool ran = hw_task_count(engine) == 2 && hw_engine_run(engine) == HW_OK;
    hw_engine_destroy(engine);
    return ran ? 0 : 1;
}

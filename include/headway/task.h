/* Tasks: scripts that run a little each frame, on the updater.
 *
 *     struct lamp_vars { lamp *lamp; int times, i; };
 *
 *     static HW_TASK(blink, struct lamp_vars, v) {
 *         HW_BEGIN;
 *         for (v->i = 0; v->i < v->times; v->i++) {
 *             toggle(v->lamp);
 *             HW_SLEEP(HW_MS(500));
 *         }
 *         HW_ON_STOP {
 *             switch_off(v->lamp);
 *         }
 *         HW_END;
 *     }
 *
 *     const struct lamp_vars vars = {.lamp = porch, .times = 6};
 *     hw_task_start(engine, &(hw_task_desc){.task = blink, .variables = HW_BYTES(vars)});
 *
 * A task has no stack: to yield is to return, and to resume is to jump to a case of a switch. So:
 * - What must last across a yield goes in the variables. Lines above HW_BEGIN run at every resume.
 *   Below it, a local with an initialiser needs braces that close before the next yield.
 * - A task cannot yield inside a switch of its own, nor twice on one line. */
#pragma once

#include <headway/content.h>
#include <headway/core.h>

/* clang-format off */
typedef struct hw_task_id { uint64_t id; } hw_task_id;
/* clang-format on */

/** The task that is running, called `task` in its body. It lives until the task yields. */
typedef struct hw_task hw_task;

/** A task's name, as HW_TASK defines it. */
typedef const struct hw__task_code *(*hw_task_fn)(void);

/* ---- Writing a task ---- */

/** Defines a task, whose body follows. `variables` points to this instance's own `type`, which is
 *  copied as bytes. Like any function, a task may be `static`. */
#define HW_TASK(name, type, variables) HW__TASK(name, type, variables, sizeof(type))

/** Defines a task that has no variables. */
#define HW_TASK_PLAIN(name) HW__TASK(name, char, hw__no_variables, 0)

/** Declares a task, in a header or ahead of its definition. */
#define HW_TASK_DECLARE(name) const struct hw__task_code *name(void)

/** Where a task starts. */
#define HW_BEGIN                                                                                   \
    switch (task->hw__point) {                                                                     \
    case HW__TASK_FIRST_POINT:

/** The last line of a task. */
#define HW_END                                                                                     \
    return;                                                                                        \
    default:                                                                                       \
        task->hw__wait = HW__TASK_LOST;                                                            \
        }                                                                                          \
        HW__ALLOW_LOST_LOCALS(void) 0

/** Begins the block, just before HW_END, that runs only if the task is asked to stop. It may
 *  yield. */
#define HW_ON_STOP                                                                                 \
    return;                                                                                        \
    case HW__TASK_STOP_POINT:

/** Ends the task. So does `return`. */
#define HW_EXIT return

/** Waits for the task's next turn: the next frame, or its next period. */
#define HW_YIELD HW__WAIT(HW__TASK_YIELDS, __LINE__)

/** Waits until this long after the frame's time, on the task's clock, and at least until its next
 *  turn. HW_FOREVER waits to be stopped. A sleeping task costs nothing. */
#define HW_SLEEP(duration_ns)                                                                      \
    do {                                                                                           \
        task->hw__sleep_ns = (duration_ns);                                                        \
        HW__WAIT(HW__TASK_SLEEPS, __LINE__);                                                       \
    } while (0)

/** Waits until a condition holds, testing it now and at each turn. */
#define HW_AWAIT(...) HW__WAIT_WHILE(!(__VA_ARGS__), HW__TASK_YIELDS)

/** Waits, at no cost, until another task has ended; not at all if it has, or the handle is zero.
 *  The argument is evaluated once, so it can be a call of hw_task_start. */
#define HW_AWAIT_TASK(...)                                                                         \
    do {                                                                                           \
        task->hw__awaited = (__VA_ARGS__);                                                         \
        HW__WAIT(HW__TASK_AWAITS_TASK, __LINE__);                                                  \
    } while (0)

/** Makes a want, now and in each frame, until it is no longer PENDING. To see the result, assign it
 *  to a local declared above HW_BEGIN: HW_AWAIT_CONTENT(tile = hw_want(frame, tiles, key, 1)). */
#define HW_AWAIT_CONTENT(...)                                                                      \
    HW__WAIT_WHILE((__VA_ARGS__).state == HW_CONTENT_PENDING, HW__TASK_AWAITS_CONTENT)

/** The frame in which a task runs. Wants made through it are the task's own: they stand until the
 *  task next runs or ends, through sleeps, pauses and holds.
 *
 *  Thread: updater. Cannot fail. The pointer lives as long as the engine. */
HW_API hw_frame *hw_task_frame(const hw_task *task);

/** Thread: updater. Cannot fail. */
HW_API hw_engine *hw_task_engine(const hw_task *task);

/** The running task's own handle.
 *
 *  Thread: updater. Cannot fail. */
HW_API hw_task_id hw_task_self(const hw_task *task);

/** The `user` of the task's descriptor.
 *
 *  Thread: updater. Cannot fail. */
HW_API void *hw_task_user(const hw_task *task);

/** The time that this turn stands for: the task's period, or else the frame's step on the task's
 *  clock. Zero in the first run, and in the first run of the stop block.
 *
 *  Thread: updater. Cannot fail. */
HW_API hw_ns hw_task_delta_ns(const hw_task *task);

/** hw_task_delta_ns, in seconds. */
HW_API double hw_task_delta_s(const hw_task *task);

/* ---- Starting and steering tasks: from anywhere on the updater, the task itself included ---- */

typedef enum hw_task_clock {
    HW_TASK_REAL_TIME,
    HW_TASK_SIM_TIME, /* scaled; and the task does not run while the simulation is paused */
} hw_task_clock;

typedef enum hw_task_end {
    HW_TASK_COMPLETED, /* it reached its end, or left by HW_EXIT */
    HW_TASK_STOPPED,   /* it was asked to stop, and did */
    HW_TASK_KILLED,    /* by hw_task_kill, its stop timeout, an error, or the engine's closing */
} hw_task_end;

typedef struct hw_task_desc {
    hw_task_fn task;
    hw_bytes variables;  /* their first values: the whole of the task's type. Default: zeroed */
    hw_ns period_ns;     /* Default: once a frame */
    hw_task_clock clock; /* of its period, its sleeps and its stop timeout */
    /* The most turns that it takes in one frame, to catch up with its period. Whole periods beyond
     * that are dropped. Default: 8 */
    uint32_t max_catch_up;
    /* A stop block that lasts longer is killed and reported. May be HW_FOREVER. Default: 5 s */
    hw_ns stop_timeout_ns;
    /* Runs on the updater, exactly once however a task that started ends. The handle is already
     * stale, and `variables` lives until this returns. Optional. */
    void (*cleanup)(void *variables, hw_task_end end, void *user);
    void *user;
} hw_task_desc;

/** Starts a task and runs it, at once, to its first yield. Its next turn is in the next frame, or a
 *  period later. Within a frame, tasks take their turns in the order in which they started.
 *
 *  Thread: updater. The handle is stale already if the task ended in that first run. Zero on
 *  HW_ERROR_ARGUMENT or HW_ERROR_LIMIT (`limits.max_tasks`, `limits.max_task_depth`). */
HW_API hw_task_id hw_task_start(hw_engine *engine, const hw_task_desc *desc);

/** Asks a task to stop: it jumps to its stop block and runs it at once, even if it was paused, or
 *  ends if it has none. A task in the middle of a run does so when it next yields. Asking again
 *  does nothing. Stops and kills nest 256 deep, or `limits.max_task_depth` if that is more; a
 * deeper one waits until the stop block or `cleanup` that asked for it returns, so a chain has no
 * limit.
 *
 *  Thread: updater. HW_ERROR_STALE if it has ended, which is not logged: tasks end unasked. */
HW_API hw_result hw_task_stop(hw_engine *engine, hw_task_id id);

/** Ends a task at once, without its stop block; one in the middle of a run, when it next yields.
 *
 *  Thread and errors: as hw_task_stop. */
HW_API hw_result hw_task_kill(hw_engine *engine, hw_task_id id);

/** Pauses or resumes a task. Its sleep or period waits with it, so no backlog gathers.
 *
 *  Thread: updater. HW_ERROR_STALE. */
HW_API hw_result hw_task_set_paused(hw_engine *engine, hw_task_id id, bool paused);

/** Changes a task's period, counted from its last turn. Zero is once a frame. A sleep is not cut
 *  short.
 *
 *  Thread: updater. HW_ERROR_STALE, or HW_ERROR_ARGUMENT for a negative period. */
HW_API hw_result hw_task_set_period(hw_engine *engine, hw_task_id id, hw_ns period_ns);

typedef enum hw_task_state {
    HW_TASK_ENDED,  /* or the handle is zero */
    HW_TASK_ACTIVE, /* running, sleeping or waiting; frozen or not */
    HW_TASK_PAUSED,
    HW_TASK_STOPPING, /* asked to stop, and not yet ended */
} hw_task_state;

/** Thread: updater. A stale handle is no error. */
HW_API hw_task_state hw_task_get_state(hw_engine *engine, hw_task_id id);

/** How many tasks are alive, event handlers included.
 *
 *  Thread: updater. */
HW_API uint32_t hw_task_count(hw_engine *engine);

/** Withholds every task's turns, and stops their clocks, until as many thaws as freezes. Starting
 *  or stopping a task still runs it once, and each task keeps its own pause.
 *
 *  Thread: updater. */
HW_API hw_result hw_task_freeze_all(hw_engine *engine);

/** Undoes one freeze.
 *
 *  Thread: updater. HW_ERROR_STATE if there is none. */
HW_API hw_result hw_task_thaw_all(hw_engine *engine);

/* ---- What the macros are made of. A host uses none of it directly. ---- */

enum { HW__TASK_FIRST_POINT = 0, HW__TASK_STOP_POINT = -1 }; /* the others are line numbers */

typedef enum hw__task_wait {
    HW__TASK_EXITS, /* set before each run, so that a plain `return` means it */
    HW__TASK_YIELDS,
    HW__TASK_SLEEPS,
    HW__TASK_AWAITS_TASK,
    HW__TASK_AWAITS_CONTENT,
    HW__TASK_LOST, /* the switch has no case for the point */
} hw__task_wait;

struct hw_task {
    int32_t hw__point;
    hw__task_wait hw__wait;
    hw_ns hw__sleep_ns;
    hw_task_id hw__awaited;
};

typedef struct hw__task_code {
    void (*resume)(hw_task *task, void *variables);
    const char *name;
    size_t variables_size;
} hw__task_code;

#ifdef _MSC_VER /* whose C has no max_align_t */
#define HW__MALLOC_ALIGNMENT (2 * sizeof(void *))
#else
#define HW__MALLOC_ALIGNMENT _Alignof(max_align_t)
#endif

#ifdef __cplusplus
#define HW__CHECK_VARIABLES(type)                                                                  \
    static_assert(alignof(type) <= alignof(max_align_t) && __is_trivially_copyable(type),          \
                  "a task's variables are copied as bytes, and aligned as by malloc")
#else
#define HW__CHECK_VARIABLES(type)                                                                  \
    _Static_assert(_Alignof(type) <= HW__MALLOC_ALIGNMENT,                                         \
                   "a task's variables are aligned as by malloc")
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define HW__TASK(name, type, variables, size)                                                      \
    HW_TASK_DECLARE(name);                                                                         \
    static void name##_hw_body(hw_task *task, type *variables);                                    \
    static void name##_hw_resume(hw_task *task, void *hw__variables) {                             \
        name##_hw_body(task, (type *)hw__variables);                                               \
    }                                                                                              \
    HW_TASK_DECLARE(name) {                                                                        \
        HW__CHECK_VARIABLES(type);                                                                 \
        static const hw__task_code hw__code = {name##_hw_resume, #name, size};                     \
        return &hw__code;                                                                          \
    }                                                                                              \
    HW__CATCH_LOST_LOCALS                                                                          \
    static void name##_hw_body(hw_task *task, type *variables HW__MAY_BE_UNUSED)
/* NOLINTEND(bugprone-macro-parentheses) */

#define HW__WAIT(wait, line)                                                                       \
    do {                                                                                           \
        task->hw__point = (line);                                                                  \
        task->hw__wait = (wait);                                                                   \
        return;                                                                                    \
    case (line):;                                                                                  \
    } while (0)

#define HW__WAIT_WHILE(condition, wait)                                                            \
    do {                                                                                           \
        while (condition) {                                                                        \
            HW__WAIT(wait, __LINE__);                                                              \
        }                                                                                          \
    } while (0)

/* Makes a local that lives across a yield an error, whatever the host's flags. C++ needs no help.
 */
#if defined(__clang__)
#define HW__CATCH_LOST_LOCALS                                                                      \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wuninitialized\"")
#elif !defined(__GNUC__)
#define HW__CATCH_LOST_LOCALS __pragma(warning(push)) __pragma(warning(error : 4700 4701))
#elif defined(__cplusplus)
#define HW__CATCH_LOST_LOCALS _Pragma("GCC diagnostic push")
#else
#define HW__CATCH_LOST_LOCALS                                                                      \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic error \"-Wjump-misses-init\"")
#endif

#if defined(__GNUC__) || defined(__clang__)
#define HW__ALLOW_LOST_LOCALS _Pragma("GCC diagnostic pop")
#define HW__MAY_BE_UNUSED __attribute__((unused))
#else
#define HW__ALLOW_LOST_LOCALS __pragma(warning(pop))
#define HW__MAY_BE_UNUSED __pragma(warning(suppress : 4100))
#endif

/* Starting, joining and telling apart threads. */
#pragma once

#include "base/report.h"

#include <pthread.h>

/** Equal for equal threads, and never HW__NO_THREAD. */
typedef uintptr_t hw__thread_id;
#define HW__NO_THREAD ((hw__thread_id)0)

static inline hw__thread_id hw__this_thread(void) {
#if defined(__linux__) && defined(__x86_64__)
    return (hw__thread_id)__builtin_thread_pointer(); /* every API call asks, so it saves a call */
#else
    return (hw__thread_id)pthread_self();
#endif
}

/** All zero is a thread that has not started. It must stay where it is while it runs. */
typedef struct hw__thread {
    const char *name; /* the system shows the first 15 bytes */
    void (*run)(void *argument);
    void *argument;
    pthread_t handle;
    bool started;
} hw__thread;

/** Starts a thread. Requests to end the process (SIGINT and the like) are left to the host's own.
 */
hw_result hw__thread_start(hw__thread *thread, const char *name, void (*run)(void *argument),
                           void *argument, hw__reporter *reporter);

/** Waits for `run` to return. Does nothing if the thread never started or is already joined. */
void hw__thread_join(hw__thread *thread);

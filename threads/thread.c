#include "threads/thread.h"

#include "threads/os.h"

#include <signal.h>
#include <string.h>

static void *thread_main(void *argument) {
    const hw__thread *thread = argument;
    hw__os_name_thread(thread->name);
    thread->run(thread->argument);
    return NULL;
}

hw_result hw__thread_start(hw__thread *thread, const char *name, void (*run)(void *argument),
                           void *argument, hw__reporter *reporter) {
    *thread = (hw__thread){.name = name, .run = run, .argument = argument};

    /* A handler that ran on a starved loader could take seconds to be scheduled. */
    sigset_t blocked;
    sigset_t before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    sigaddset(&blocked, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const int failure = pthread_create(&thread->handle, NULL, thread_main, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (failure != 0) {
        char reason[128] = "";
        strerror_r(failure, reason, sizeof reason);
        return hw__fail(reporter, HW_ERROR_SYSTEM, "cannot start the %s thread: %s", name, reason);
    }
    thread->started = true;
    return HW_OK;
}

void hw__thread_join(hw__thread *thread) {
    if (thread->started) {
        pthread_join(thread->handle, NULL);
        thread->started = false;
    }
}

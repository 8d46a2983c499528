#include "threads/thread.h"

#include "threads/os.h"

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
    const int failure = hw__os_start_thread(&thread->handle, thread_main, thread);
    if (failure != 0) {
        return hw__fail(reporter, HW_ERROR_SYSTEM, "cannot start the %s thread: %s", name,
                        strerror(failure));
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

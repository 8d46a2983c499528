#include "threads/os/unix.h"

#include "threads/os.h"

#include <sched.h>
#include <signal.h>

hw_ns hw__os_now(void) {
    return hw__read_clock(CLOCK_MONOTONIC);
}

hw_ns hw__os_process_cpu_time(void) {
    return hw__read_clock(CLOCK_PROCESS_CPUTIME_ID);
}

void hw__os_yield(void) {
    sched_yield();
}

/* A handler that ran on a starved loader could take seconds to be scheduled. */
int hw__os_start_thread(pthread_t *thread, void *(*run)(void *argument), void *argument) {
    sigset_t blocked;
    sigset_t before;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    sigaddset(&blocked, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    const int failure = pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return failure;
}

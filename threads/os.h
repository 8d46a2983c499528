/* All that the library asks of the operating system beyond C11 and pthreads. Each system has one
 * file in os/ that implements this header; unix.c has what linux.c and posix.c share. */
#pragma once

#include <headway/core.h>

#include <pthread.h>
#include <stdatomic.h>

/** The monotonic clock. Every deadline in this folder is on it. */
hw_ns hw__os_now(void);

/** Sleeps the whole time, whatever signals arrive. */
void hw__os_sleep_until(hw_ns deadline_ns);

/** Offers the core to any other thread that waits for it. */
void hw__os_yield(void);

/** Sleeps while `*word` is `expected`, until woken or the deadline; it may also return early. */
void hw__os_wait_on(_Atomic uint32_t *word, uint32_t expected, hw_ns deadline_ns);

/** Wakes one thread that waits on `word`. Takes no lock, and is safe in a signal handler. */
void hw__os_wake_one(_Atomic uint32_t *word);

/** How many cores the process can keep busy, within its affinity and its quota; at least one. */
uint32_t hw__os_usable_cores(void);

/** As pthread_create, but requests to end the process are left to the host's own threads. */
int hw__os_start_thread(pthread_t *thread, void *(*run)(void *argument), void *argument);

/** Names the calling thread for debuggers and profilers. */
void hw__os_name_thread(const char *name);

/** Gives the calling thread the lowest priority that needs no privilege and is still scheduled.
 *  It cannot raise it again, and the threads that it starts inherit it. */
void hw__os_lower_priority(void);

/** How other threads can ask the scheduler about one. */
typedef struct hw__os_thread {
    int32_t id;
    int32_t cpu_clock;
} hw__os_thread;

hw__os_thread hw__os_this_thread(void);

/** The processor time that a thread has had; zero once it has ended. */
hw_ns hw__os_cpu_time(hw__os_thread thread);

/** That of all the threads of the process. */
hw_ns hw__os_process_cpu_time(void);

/** Whether a thread is running or waiting for a core, as opposed to blocked. */
bool hw__os_is_runnable(hw__os_thread thread);

/** Tells the processor that this is a spin loop. */
static inline void hw__os_relax(void) {
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("yield");
#endif
}

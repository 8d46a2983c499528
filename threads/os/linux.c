#define _GNU_SOURCE
#include "threads/os.h"

#include "base/common.h"
#include "threads/os/cgroup.h"
#include "threads/os/unix.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum { LOWEST_PRIORITY_NICE = 19 };

void hw__os_sleep_until(hw_ns deadline_ns) {
    const struct timespec deadline = hw__timespec_of(deadline_ns);
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &deadline, NULL) == EINTR) {
    }
}

void hw__os_wait_on(_Atomic uint32_t *word, uint32_t expected, hw_ns deadline_ns) {
    /* The bitset form is the one that takes an absolute time on the monotonic clock. */
    const struct timespec deadline = hw__timespec_of(deadline_ns);
    syscall(SYS_futex, word, FUTEX_WAIT_BITSET_PRIVATE, expected,
            deadline_ns == HW_FOREVER ? NULL : &deadline, NULL, FUTEX_BITSET_MATCH_ANY);
}

void hw__os_wake_one(_Atomic uint32_t *word) {
    syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}

uint32_t hw__os_usable_cores(void) {
    cpu_set_t mask;
    /* The call fails only on a machine with more cores than the mask has bits. */
    const int allowed =
        sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : CPU_SETSIZE;
    const uint32_t quota = hw__cgroup_cores("");
    return HW__MIN((uint32_t)allowed, quota);
}

void hw__os_name_thread(const char *name) {
    prctl(PR_SET_NAME, name);
}

void hw__os_lower_priority(void) {
    /* Linux, unlike POSIX, keeps a nice value for each thread. */
    setpriority(PRIO_PROCESS, (id_t)gettid(), LOWEST_PRIORITY_NICE);
}

hw__os_thread hw__os_this_thread(void) {
    clockid_t cpu_clock = CLOCK_THREAD_CPUTIME_ID;
    pthread_getcpuclockid(pthread_self(), &cpu_clock);
    return (hw__os_thread){.id = gettid(), .cpu_clock = cpu_clock};
}

hw_ns hw__os_cpu_time(hw__os_thread thread) {
    return hw__read_clock(thread.cpu_clock);
}

bool hw__os_is_runnable(hw__os_thread thread) {
    char text[64];
    snprintf(text, sizeof text, "/proc/self/task/%d/stat", thread.id);
    const int file = open(text, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    const ssize_t length = read(file, text, sizeof text - 1);
    close(file);
    text[length > 0 ? length : 0] = '\0';
    const char *name_end = strrchr(text, ')'); /* "ID (NAME) STATE ..." */
    return name_end && strncmp(name_end, ") R", 3) == 0;
}

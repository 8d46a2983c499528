/* macOS, the BSDs, and any other system that has POSIX. */
#undef _XOPEN_SOURCE /* which would hide how many cores there are */
#define _DEFAULT_SOURCE
#include "threads/os.h"

#include "base/common.h"
#include "threads/os/unix.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <sched.h>
#include <unistd.h>

void hw__os_sleep_until(hw_ns deadline_ns) {
    for (hw_ns left_ns; (left_ns = deadline_ns - hw__os_now()) > 0;) {
        const struct timespec left = hw__timespec_of(left_ns);
        nanosleep(&left, NULL);
    }
}

uint32_t hw__os_usable_cores(void) {
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    return (uint32_t)HW__MAX(cores, 1);
}

/* ---- Waiting ----
 *
 * Of POSIX's ways to wake a thread, only writing to a pipe takes no lock, is safe in a signal
 * handler, and works on macOS. A sleeper borrows a seat, whose pipe is made when it is first needed
 * and kept until the process ends. */

enum { SEAT_COUNT = 256 };

typedef struct seat {
    atomic_bool taken; /* orders the rest between one sleeper and the next */
    /* Sequentially consistent, like the word: a waker sees the sleeper, or the sleeper the change.
     */
    _Atomic(_Atomic uint32_t *) word;
    bool has_pipe;
    int pipe[2];
} seat;

static seat seats[SEAT_COUNT];

static bool make_pipe(int ends[2]) {
    if (pipe(ends) != 0) {
        return false;
    }
    for (int i = 0; i < 2; i++) {
        fcntl(ends[i], F_SETFD, FD_CLOEXEC);
        fcntl(ends[i], F_SETFL, O_NONBLOCK);
    }
    return true;
}

/* NULL if the seats, or the process's descriptors, have run out. */
static seat *take_seat(void) {
    for (seat *each = seats; each < seats + SEAT_COUNT; each++) {
        if (!atomic_exchange(&each->taken, true)) {
            each->has_pipe = each->has_pipe || make_pipe(each->pipe);
            if (each->has_pipe) {
                return each;
            }
            atomic_store(&each->taken, false);
            break;
        }
    }
    return NULL;
}

void hw__os_wait_on(_Atomic uint32_t *word, uint32_t expected, hw_ns deadline_ns) {
    const hw_ns now_ns = hw__os_now();
    const hw_ns whole_ms = (deadline_ns - now_ns) / HW_MS(1); /* which is what `poll` counts */
    seat *own = whole_ms > 0 ? take_seat() : NULL;
    if (!own) {
        hw__os_sleep_until(HW__MIN(deadline_ns, now_ns + HW_MS(1)));
        return;
    }
    atomic_store(&own->word, word);
    struct pollfd reader = {.fd = own->pipe[0], .events = POLLIN};
    if (atomic_load(word) == expected && poll(&reader, 1, (int)HW__MIN(whole_ms, INT_MAX)) > 0) {
        char bytes[16]; /* one that came late for the last sleeper only ends this wait early */
        (void)!read(own->pipe[0], bytes, sizeof bytes);
    }
    atomic_store(&own->word, NULL);
    atomic_store(&own->taken, false);
}

void hw__os_wake_one(_Atomic uint32_t *word) {
    for (seat *each = seats; each < seats + SEAT_COUNT; each++) {
        _Atomic uint32_t *awaited = word;
        if (atomic_load(&each->word) == word &&
            atomic_compare_exchange_strong(&each->word, &awaited, NULL)) {
            const int interrupted_errno = errno;
            (void)!write(each->pipe[1], "", 1);
            errno = interrupted_errno;
            return;
        }
    }
}

/* ---- Threads ---- */

#ifdef __APPLE__
#include <mach/mach.h>
#include <pthread/qos.h>

void hw__os_name_thread(const char *name) {
    pthread_setname_np(name);
}

/* The class below this one has its reading throttled, and may be kept off the fast cores. */
void hw__os_lower_priority(void) {
    pthread_set_qos_class_self_np(QOS_CLASS_UTILITY, 0);
}

hw__os_thread hw__os_this_thread(void) {
    return (hw__os_thread){.id = (int32_t)pthread_mach_thread_np(pthread_self())};
}

static thread_basic_info_data_t describe(hw__os_thread thread) {
    thread_basic_info_data_t info = {0};
    mach_msg_type_number_t count = THREAD_BASIC_INFO_COUNT;
    thread_info((thread_inspect_t)thread.id, THREAD_BASIC_INFO, (thread_info_t)&info, &count);
    return info;
}

hw_ns hw__os_cpu_time(hw__os_thread thread) {
    const thread_basic_info_data_t info = describe(thread);
    return HW_SECONDS(info.user_time.seconds + info.system_time.seconds) +
           HW_US(info.user_time.microseconds + info.system_time.microseconds);
}

bool hw__os_is_runnable(hw__os_thread thread) {
    return describe(thread).run_state == TH_STATE_RUNNING;
}

#else /* POSIX alone, which has no names for threads, and does not tell whether one is blocked */

void hw__os_name_thread(const char *name) {
    (void)name;
}

void hw__os_lower_priority(void) {
    const struct sched_param lowest = {.sched_priority = sched_get_priority_min(SCHED_OTHER)};
    pthread_setschedparam(pthread_self(), SCHED_OTHER, &lowest);
}

hw__os_thread hw__os_this_thread(void) {
    clockid_t cpu_clock = CLOCK_THREAD_CPUTIME_ID;
    pthread_getcpuclockid(pthread_self(), &cpu_clock);
    return (hw__os_thread){.cpu_clock = cpu_clock};
}

hw_ns hw__os_cpu_time(hw__os_thread thread) {
    return hw__read_clock(thread.cpu_clock);
}

bool hw__os_is_runnable(hw__os_thread thread) {
    (void)thread;
    return true;
}
#endif

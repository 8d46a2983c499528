/* Windows 10, version 1803, and later. */
#include "threads/os.h"

#include "base/common.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <timeapi.h>

/* Older MinGW headers lack it. */
#ifndef CREATE_WAITABLE_TIMER_HIGH_RESOLUTION
#define CREATE_WAITABLE_TIMER_HIGH_RESOLUTION 2
#endif

#define TICK_NS 100 /* the unit of timers and of FILETIME */
#define COARSE_TICK_NS                                                                             \
    HW_MS(16) /* by which a timeout may be late, unless finer ones are asked for */

/* ---- Time ---- */

hw_ns hw__os_now(void) {
    LARGE_INTEGER count, per_s;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&per_s);
    return HW_SECONDS(count.QuadPart / per_s.QuadPart) +
           HW_SECONDS(count.QuadPart % per_s.QuadPart) / per_s.QuadPart;
}

void hw__os_sleep_until(hw_ns deadline_ns) {
    HANDLE timer =
        CreateWaitableTimerExW(NULL, NULL, CREATE_WAITABLE_TIMER_HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    for (hw_ns left_ns; (left_ns = deadline_ns - hw__os_now()) > 0;) {
        const LARGE_INTEGER from_now = {.QuadPart = -(left_ns / TICK_NS + 1)};
        if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE)) {
            WaitForSingleObject(timer, INFINITE);
        } else {
            Sleep(1);
        }
    }
    if (timer) {
        CloseHandle(timer);
    }
}

void hw__os_yield(void) {
    SwitchToThread();
}

/* ---- Waiting ---- */

static void wait_on_address(_Atomic uint32_t *word, uint32_t expected, hw_ns timeout_ns) {
    WaitOnAddress((void *)word, &expected, sizeof expected,
                  (DWORD)HW__MIN(timeout_ns / HW_MS(1), INFINITE - 1));
}

/* Each way stops short of the deadline by as much as it may be late, and the caller comes again. */
void hw__os_wait_on(_Atomic uint32_t *word, uint32_t expected, hw_ns deadline_ns) {
    const hw_ns left_ns = deadline_ns - hw__os_now();
    if (left_ns >= 2 * COARSE_TICK_NS) {
        wait_on_address(word, expected, left_ns - COARSE_TICK_NS);
    } else if (left_ns >= HW_MS(1)) {
        timeBeginPeriod(1);
        wait_on_address(word, expected, left_ns);
        timeEndPeriod(1);
    } else {
        hw__os_sleep_until(deadline_ns);
    }
}

void hw__os_wake_one(_Atomic uint32_t *word) {
    WakeByAddressSingle((void *)word);
}

/* ---- Cores ---- */

/* JOBOBJECT_CPU_RATE_CONTROL_INFORMATION, whose newer half MinGW's headers lack. Rates are parts in
 * 10,000 of the whole machine. */
typedef struct job_rate {
    DWORD flags;
    union {
        DWORD cap;
        struct {
            WORD least, most;
        } range;
    };
} job_rate;

enum { RATE_ENABLED = 0x1, RATE_IS_CAP = 0x4, RATE_IS_RANGE = 0x10, WHOLE_MACHINE = 10000 };

static DWORD job_share(void) {
    job_rate rate = {0};
    if (!QueryInformationJobObject(NULL, JobObjectCpuRateControlInformation, &rate, sizeof rate,
                                   NULL) ||
        !(rate.flags & RATE_ENABLED)) {
        return WHOLE_MACHINE;
    }
    if (rate.flags & RATE_IS_RANGE) {
        return rate.range.most;
    }
    return rate.flags & RATE_IS_CAP ? rate.cap : WHOLE_MACHINE;
}

/* A job's affinity shows in the process's. One that spans several groups of cores has no mask. */
uint32_t hw__os_usable_cores(void) {
    const uint32_t all = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    DWORD_PTR own = 0, system = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &own, &system);
    const uint32_t allowed = own ? (uint32_t)__builtin_popcountll(own) : all;
    const uint32_t quota = all * (job_share() + 1) / WHOLE_MACHINE; /* a rate is rounded down */
    return HW__MAX(HW__MIN(allowed, quota), 1);
}

/* ---- Threads ---- */

/* Ctrl-C gets a thread of its own here. */
int hw__os_start_thread(pthread_t *thread, void *(*run)(void *argument), void *argument) {
    return pthread_create(thread, NULL, run, argument);
}

/* The function is found by name because MinGW's import libraries lack it. */
void hw__os_name_thread(const char *name) {
    typedef HRESULT WINAPI describe_fn(HANDLE thread, const WCHAR *description);
    describe_fn *describe = (describe_fn *)(void (*)(void))GetProcAddress(
        GetModuleHandleW(L"kernelbase.dll"), "SetThreadDescription");
    WCHAR wide[64];
    if (describe && MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, HW__COUNT(wide))) {
        describe(GetCurrentThread(), wide);
    }
}

/* The background mode would slow its reading too. */
void hw__os_lower_priority(void) {
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_LOWEST);
}

hw__os_thread hw__os_this_thread(void) {
    return (hw__os_thread){.id = (int32_t)GetCurrentThreadId()};
}

static hw_ns ns_of(FILETIME time) {
    return ((hw_ns)time.dwHighDateTime << 32 | time.dwLowDateTime) * TICK_NS;
}

/* Both of these advance in steps of COARSE_TICK_NS. */
hw_ns hw__os_cpu_time(hw__os_thread thread) {
    FILETIME created, ended, kernel = {0}, user = {0};
    HANDLE handle = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, FALSE, (DWORD)thread.id);
    if (handle) {
        GetThreadTimes(handle, &created, &ended, &kernel, &user);
        CloseHandle(handle);
    }
    return ns_of(kernel) + ns_of(user);
}

hw_ns hw__os_process_cpu_time(void) {
    FILETIME created, ended, kernel = {0}, user = {0};
    GetProcessTimes(GetCurrentProcess(), &created, &ended, &kernel, &user);
    return ns_of(kernel) + ns_of(user);
}

/* Windows tells only whether it waits for a file or a socket. */
bool hw__os_is_runnable(hw__os_thread thread) {
    BOOL reading = FALSE;
    HANDLE handle = OpenThread(THREAD_QUERY_INFORMATION, FALSE, (DWORD)thread.id);
    if (handle) {
        GetThreadIOPendingFlag(handle, &reading);
        CloseHandle(handle);
    }
    return handle && !reading;
}

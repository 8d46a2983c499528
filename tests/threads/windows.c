/* Cores, names and priorities, as Windows itself reports them. */
#include "tests/support/suite.h"
#include "threads/os.h"
#include "threads/thread.h"

#include <windows.h>

START_TEST(a_process_pinned_to_one_core_has_one) {
    DWORD_PTR own, system;
    ck_assert(GetProcessAffinityMask(GetCurrentProcess(), &own, &system));
    ck_assert_uint_eq(hw__os_usable_cores(), (unsigned)__builtin_popcountll(own));
    ck_assert(SetProcessAffinityMask(GetCurrentProcess(), own & -own));
    ck_assert_uint_eq(hw__os_usable_cores(), 1);
}
END_TEST

/* Wine has no quotas, so the job is made up: on a machine of 3 cores, a third is 3,333 parts. */
static const struct {
    DWORD flags, rate;
    uint32_t cores;
} jobs[] = {{0x5, 3333, 1}, {0x5, 100, 1},        {0x11, 3333u << 16 | 10, 1},
            {0x5, 6666, 2}, {0x3, 1, UINT32_MAX}, {0x4, 1, UINT32_MAX}};
static int job = -1;

static BOOL WINAPI query_job(HANDLE which, JOBOBJECTINFOCLASS what, void *answer, DWORD size,
                             DWORD *written) {
    (void)which, (void)written;
    if (job < 0 || what != JobObjectCpuRateControlInformation || size != 2 * sizeof(DWORD)) {
        return FALSE;
    }
    memcpy(answer, &jobs[job], size);
    return TRUE;
}

static DWORD WINAPI count_cores(WORD group) {
    (void)group;
    return job < 0 ? 64 : 3;
}

/* The library calls through these, in place of the import table's. */
__typeof__(query_job) *__wrap___imp_QueryInformationJobObject = query_job;
__typeof__(count_cores) *__wrap___imp_GetActiveProcessorCount = count_cores;

START_TEST(a_jobs_hard_limit_is_a_limit_on_cores_and_its_weight_is_not) {
    const uint32_t allowed = min(hw__os_usable_cores(), 3);
    job = _i;
    ck_assert_uint_eq(hw__os_usable_cores(), min(allowed, jobs[job].cores));
}
END_TEST

static WCHAR *name;
static int priority;

static void look_at_self(void *unused) {
    (void)unused;
    typedef HRESULT WINAPI describe_fn(HANDLE thread, WCHAR * *description);
    describe_fn *describe = (describe_fn *)(void (*)(void))GetProcAddress(
        GetModuleHandleW(L"kernelbase.dll"), "GetThreadDescription");
    describe(GetCurrentThread(), &name);
    hw__os_lower_priority();
    priority = GetThreadPriority(GetCurrentThread());
}

START_TEST(a_thread_has_its_name_and_can_lower_its_priority) {
    hw__thread thread;
    ck_assert_int_eq(hw__thread_start(&thread, "loader 0", look_at_self, NULL, &(hw__reporter){0}),
                     HW_OK);
    hw__thread_join(&thread);
    ck_assert(name && wcscmp(name, L"loader 0") == 0);
    ck_assert_int_eq(priority, THREAD_PRIORITY_LOWEST);
}
END_TEST

SUITE(TEST(a_process_pinned_to_one_core_has_one),
      TEST_EACH(a_jobs_hard_limit_is_a_limit_on_cores_and_its_weight_is_not, COUNT_OF(jobs)),
      TEST(a_thread_has_its_name_and_can_lower_its_priority))

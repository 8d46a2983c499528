#define _GNU_SOURCE
#include "tests/support/suite.h"
#include "threads/os.h"
#include "threads/os/cgroup.h"

#include <limits.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>

typedef struct machine {
    const char *files[4][2]; /* a path, and what it holds */
    uint32_t cores;
} machine;

#define GROUPS "/proc/self/cgroup"
#define V2 "/sys/fs/cgroup"
#define V1 "/sys/fs/cgroup/cpu"

static const machine machines[] = {
    {{{GROUPS, "0::/\n"}, {V2 "/cpu.max", "100000 100000\n"}}, 1},
    {{{GROUPS, "0::/\n"}, {V2 "/cpu.max", "max 100000\n"}}, UINT32_MAX},
    {{{GROUPS, "0::/\n"}, {V2 "/cpu.max", "25000 100000\n"}}, 1},
    {{{GROUPS, "0::/\n"}, {V2 "/cpu.max", "350000 100000\n"}}, 3},
    /* A parent is tighter than the group itself. */
    {{{GROUPS, "0::/a/b\n"}, {V2 "/a/b/cpu.max", "800000 100000"}, {V2 "/a/cpu.max", "200 100"}},
     2},
    /* Version 1, in a container that sees its own group at the top. */
    {{{GROUPS, "5:cpuset:/x\n4:cpu,cpuacct:/docker/1f\n0::/\n"},
      {V1 "/cpu.cfs_quota_us", "200000\n"},
      {V1 "/cpu.cfs_period_us", "100000\n"}},
     2},
    {{{GROUPS, "1:cpu:/\n"}, {V1 "/cpu.cfs_quota_us", "-1\n"}, {V1 "/cpu.cfs_period_us", "1000"}},
     UINT32_MAX},
    {{{GROUPS, "nonsense\n"}}, UINT32_MAX},
    {{{NULL}}, UINT32_MAX},
};

static void write_file(const char *name, const char *text) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, ".%.*s", (int)(strrchr(name, '/') - name), name);
    test_make_folder(path);
    snprintf(path, sizeof path, ".%s", name);
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    fclose(file);
}

START_TEST(the_tightest_quota_of_a_container_limits_the_cores) {
    const machine *case_ = &machines[_i];
    test_enter_scratch_folder();
    for (size_t i = 0; i < COUNT_OF(case_->files) && case_->files[i][0]; i++) {
        write_file(case_->files[i][0], case_->files[i][1]);
    }
    ck_assert_uint_eq(hw__cgroup_cores("."), case_->cores);
}
END_TEST

START_TEST(a_process_pinned_to_one_core_has_one) {
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    ck_assert_int_eq(sched_setaffinity(0, sizeof one, &one), 0);
    ck_assert_uint_eq(hw__os_usable_cores(), 1);
}
END_TEST

SUITE(TEST_EACH(the_tightest_quota_of_a_container_limits_the_cores, COUNT_OF(machines)),
      TEST(a_process_pinned_to_one_core_has_one))

/* Linux's limit on a container's processor time. */
#pragma once

#include <stdint.h>

/** Whole cores in the tightest quota of this process's cgroups (version 1 or 2) and their parents,
 *  at least one; UINT32_MAX if there is none. `root` is put before "/proc" and "/sys". */
uint32_t hw__cgroup_cores(const char *root);

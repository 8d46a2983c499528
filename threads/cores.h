/* How many cores the process can really keep busy. */
#pragma once

#include <stdint.h>

/** The smaller of the affinity mask and the cgroup's quota; at least one. */
uint32_t hw__usable_cores(void);

/** Whole cores in the tightest quota of this process's cgroups (version 1 or 2) and their parents,
 *  at least one; UINT32_MAX if there is none. `root` is put before "/proc" and "/sys". */
uint32_t hw__quota_cores(const char *root);

#define _DEFAULT_SOURCE
#include "threads/os/cgroup.h"

#include "base/common.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Reads up to two numbers. A missing one is zero, as is the word "max". */
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
    char text[PATH_MAX];
    numbers[0] = numbers[1] = 0;
    if (snprintf(text, sizeof text, "%s/%s", folder, name) >= (int)sizeof text) {
        return;
    }
    FILE *file = fopen(text, "re");
    if (!file) {
        return;
    }
    if (fgets(text, sizeof text, file)) {
        char *rest = NULL;
        numbers[0] = strtoll(text, &rest, 10);
        numbers[1] = strtoll(rest, NULL, 10);
    }
    fclose(file);
}

static uint32_t folder_cores(const char *folder) {
    long long limit[2];
    read_numbers(folder, "cpu.max", limit);
    if (limit[0] <= 0) {
        long long period[2];
        read_numbers(folder, "cpu.cfs_quota_us", limit);
        read_numbers(folder, "cpu.cfs_period_us", period);
        limit[1] = period[0];
    }
    if (limit[0] <= 0 || limit[1] <= 0) {
        return UINT32_MAX;
    }
    return (uint32_t)HW__CLAMP(limit[0] / limit[1], 1, UINT32_MAX);
}

/* A container often sees its own group at the mount's top while /proc gives the host's path for it,
 * so every folder from the group up to the top is tried. */
static uint32_t group_cores(const char *root, const char *mount, const char *group) {
    char folder[PATH_MAX];
    const size_t top_length = strlen(root) + strlen(mount);
    uint32_t cores = UINT32_MAX;
    snprintf(folder, sizeof folder, "%s%s%s", root, mount, group);
    for (char *end = strchr(folder, '\0'); end && end >= folder + top_length;
         end = strrchr(folder, '/')) {
        *end = '\0';
        const uint32_t allowed = folder_cores(folder);
        cores = HW__MIN(cores, allowed);
    }
    return cores;
}

/* A line is "ID:CONTROLLERS:PATH", with no controllers in version 2. */
static uint32_t line_cores(const char *root, char *line) {
    char *rest = line;
    strsep(&rest, ":");
    char *controllers = strsep(&rest, ":");
    const char *group = strsep(&rest, "\n");
    if (!group) {
        return UINT32_MAX;
    }
    if (*controllers == '\0') {
        return group_cores(root, "/sys/fs/cgroup", group);
    }
    while (controllers) {
        if (strcmp(strsep(&controllers, ","), "cpu") == 0) {
            return group_cores(root, "/sys/fs/cgroup/cpu", group);
        }
    }
    return UINT32_MAX;
}

uint32_t hw__cgroup_cores(const char *root) {
    char line[PATH_MAX];
    uint32_t cores = UINT32_MAX;
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *file = fopen(line, "re");
    if (!file) {
        return cores;
    }
    while (fgets(line, sizeof line, file)) {
        const uint32_t allowed = line_cores(root, line);
        cores = HW__MIN(cores, allowed);
    }
    fclose(file);
    return cores;
}

#define _GNU_SOURCE
#include "tools/common/system.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

_Static_assert(SYSTEM_PATH_SIZE >= PATH_MAX, "realpath may write that much");

/* ---- The process ---- */

void system_start(void) {
}

static void (*interrupt_handler)(void);

static void on_signal(int number) {
    (void)number;
    interrupt_handler();
}

void system_on_interrupt(void (*handler)(void)) {
    const struct sigaction quit = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    interrupt_handler = handler;
    sigaction(SIGINT, &quit, NULL);
    sigaction(SIGTERM, &quit, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

bool system_has_display(void) {
    return getenv("DISPLAY") || getenv("WAYLAND_DISPLAY");
}

uint64_t system_peak_memory_bytes(void) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    return (uint64_t)usage.ru_maxrss * 1024;
}

bool system_keep_to_one_core(bool keep) {
    static cpu_set_t all;
    if (!keep) {
        return sched_setaffinity(0, sizeof all, &all) == 0;
    }
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET((size_t)sched_getcpu(), &one);
    return sched_getaffinity(0, sizeof all, &all) == 0 &&
           sched_setaffinity(0, sizeof one, &one) == 0;
}

system_names system_describe(void) {
    system_names names = {.processor = "unknown"};
    struct utsname system;
    uname(&system);
    snprintf(names.system, sizeof names.system, "%s %s", system.sysname, system.release);
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (file) {
        char line[256];
        while (fgets(line, sizeof line, file) &&
               sscanf(line, "model name : %127[^\n]", names.processor) < 1) {
        }
        fclose(file);
    }
    return names;
}

void system_sleep_until(int64_t deadline_ns) {
    const struct timespec until = {deadline_ns / 1000000000, deadline_ns % 1000000000};
    while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR) {
    }
}

/* ---- Files ---- */

bool system_is_device_or_pipe(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode);
}

static bool is_at(const char *path, const struct stat *file) {
    struct stat found;
    return stat(path, &found) == 0 && found.st_dev == file->st_dev && found.st_ino == file->st_ino;
}

bool system_is_same_file(const char *path, const char *other) {
    struct stat file;
    return stat(path, &file) == 0 && is_at(other, &file);
}

FILE *system_open_if_standard(const char *path) {
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++) {
        struct stat standard;
        if (fstat(stream, &standard) == 0 && is_at(path, &standard)) {
            return fdopen(dup(stream), "w");
        }
    }
    return NULL;
}

bool system_real_path(const char *path, char real[SYSTEM_PATH_SIZE]) {
    return realpath(path, real) != NULL;
}

FILE *system_create_draft(const char *path, const char *old) {
    FILE *draft = fopen(path, "wbx");
    struct stat status;
    if (draft && stat(old, &status) == 0) {
        fchmod(fileno(draft), status.st_mode & 0777);
    }
    return draft;
}

bool system_replace_file(const char *draft, const char *path) {
    return rename(draft, path) == 0;
}

/* ---- Other programs ---- */

/* Returns an errno. A process group of its own keeps Ctrl-C from it. */
static int spawn(pid_t *child, int input, const char *const *arguments) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    const int result =
        posix_spawnp(child, arguments[0], &actions, &attributes, (char *const *)arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return result;
}

bool system_child_start(system_child *child, const char *const *arguments) {
    *child = (system_child){0};
    int ends[2];
    if (pipe(ends) != 0) {
        return false;
    }
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    pid_t id = 0;
    FILE *input = fdopen(ends[1], "w");
    const int failure = input ? spawn(&id, ends[0], arguments) : errno;
    close(ends[0]);
    if (!failure) {
        *child = (system_child){input, id};
    } else if (input) {
        fclose(input);
    }
    errno = failure;
    return !failure;
}

bool system_child_finish(system_child *child) {
    const bool failed = ferror(child->input);
    const bool sent = fclose(child->input) == 0 && !failed;
    child->input = NULL;
    int status;
    return waitpid((pid_t)child->id, &status, 0) >= 0 && status == 0 && sent;
}

void system_child_kill(const system_child *child) {
    kill((pid_t)child->id, SIGKILL);
}

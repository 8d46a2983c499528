/* All that the tools ask of the operating system beyond what MinGW and POSIX have in common. Each
 * system has one file in os/. Text is UTF-8. A function that fails leaves the cause in errno. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { SYSTEM_PATH_SIZE = 4096 };

/* ---- The process ---- */

/** Call first. The standard streams then carry bytes unchanged, and a console shows them as UTF-8.
 */
void system_start(void);

/** Has Ctrl-C, and other requests to end, call `handler`, as a signal handler or on any thread. A
 *  write to a closed pipe, or past a limit, then fails instead of ending the process. */
void system_on_interrupt(void (*handler)(void));

bool system_has_display(void);

uint64_t system_peak_memory_bytes(void);

/** Keeps the calling thread, and those that it starts, to one core; or lets it use all again. */
bool system_keep_to_one_core(bool keep);

typedef struct system_names {
    char system[160];
    char processor[128];
} system_names;

system_names system_describe(void);

/** On CLOCK_MONOTONIC, as precisely as the system can. */
void system_sleep_until(int64_t deadline_ns);

/* ---- Files ---- */

/** Whether it exists, and is neither an ordinary file nor a folder. */
bool system_is_device_or_pipe(const char *path);

/** Whether both exist and are one file, by whatever names. */
bool system_is_same_file(const char *path, const char *other);

/** A stream of its own to standard output or error, if `path` leads to where that goes; else NULL.
 */
FILE *system_open_if_standard(const char *path);

/** The path of a file that exists, with links followed. */
bool system_real_path(const char *path, char real[SYSTEM_PATH_SIZE]);

/** Creates a file for writing, which is to replace `old`. Fails with EEXIST if `path` is taken. */
FILE *system_create_draft(const char *path, const char *old);

/** Renames `draft` as `path` in one step, whether or not there is a file of that name. */
bool system_replace_file(const char *draft, const char *path);

/* ---- Other programs ---- */

typedef struct system_child {
    FILE *input; /* NULL unless it is running */
    intptr_t id;
} system_child;

/** Runs `arguments[0]` from the PATH, with no shell. Ctrl-C does not reach it. */
bool system_child_start(system_child *child, const char *const *arguments);

/** Closes its input and waits for it. Whether it was sent all that was written, and succeeded. */
bool system_child_finish(system_child *child);

/** Ends it at once. It must still be finished. */
void system_child_kill(const system_child *child);

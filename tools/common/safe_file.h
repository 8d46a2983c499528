/* An output file that replaces the old one only once all of it has been written. A device or a pipe
 * is written directly. Each function that fails leaves the cause in errno. */
#pragma once

#include "tools/common/system.h"

/** All zero is closed. */
typedef struct safe_file {
    FILE *stream;
    char path[SYSTEM_PATH_SIZE];  /* with links followed */
    char draft[SYSTEM_PATH_SIZE]; /* what `stream` writes; empty if that is `path` itself */
} safe_file;

/** Whether opening would work, for a program to ask before a long run. It leaves nothing behind. */
bool safe_file_check(const char *path);

bool safe_file_open(safe_file *file, const char *path);

/** Closes the file and puts it in place. False, with the old file untouched, if any write failed.
 */
bool safe_file_commit(safe_file *file);

/** Closes the file and keeps the old one. Does nothing to one that is closed. */
void safe_file_discard(safe_file *file);

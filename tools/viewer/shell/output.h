/* A file that the viewer writes: checked before the run, and put in place only when complete. */
#pragma once

#include "sim/common/error.h"
#include "tools/common/safe_file.h"

typedef struct vw_output {
    const char *path; /* as the user gave it */
    safe_file file;   /* its stream is NULL if it was not asked for, or is closed */
} vw_output;

/** Fails if the file cannot be created, or there is no room for its first byte. */
bool output_open(vw_output *output, const char *path, sim_error *error);

/** Whether finishing the output would replace the file at `path`, which may be NULL. */
bool output_replaces(const vw_output *output, const char *path);

/** Closes the file and puts it in place. If any write failed, the old file stays. */
bool output_finish(vw_output *output, sim_error *error);

/** Abandons the file, unless it is closed already. */
void output_discard(vw_output *self);

/* The files under one root folder, found by names in any case. Each folder is listed once, when it
 * is first searched, and a name can only lead to something listed: so none leads outside the root.
 *
 * Any thread may search. Files live as long as their tree. */
#pragma once

#include "sim/common/error.h"
#include "sim/msts/files/names.h"
#include "sim/msts/files/os.h"
#include "sim/msts/files/warnings.h"

/** A file or a folder. */
typedef struct msts_file {
    const char *path;               /* for the system */
    const char *label;              /* from the root, for messages */
    const char *name;               /* the last part of that */
    const struct msts_file *folder; /* NULL for the root */
    msts_warnings *warnings;        /* for whoever reads it; may be NULL */
} msts_file;

/** Returns the root. Reads nothing yet, and cannot fail. */
const msts_file *msts_tree_open(const char *path, msts_warnings *warnings);

/** NULL is allowed. */
void msts_tree_close(const msts_file *root);

/** Follows a relative name, in which runs of '/' and '\' separate and ".." climbs. Returns NULL if
 *  there is nothing there or `folder` is NULL. */
const msts_file *msts_find(const msts_file *folder, const char *format, ...) SIM_PRINTF(2, 3);

/** Visits the names in a folder (NULL: none) that end in `extension`, in alphabetical order:
 *
 *      for (size_t i = 0; (file = msts_next_file(folder, ".pat", &i)) != NULL;) { ... } */
const msts_file *msts_next_file(const msts_file *folder, const char *extension, size_t *cursor);

bool msts_read_bytes(const msts_file *file, msts_bytes *bytes, sim_error *error);

/** Reports a reader's error as the one warning about that file. */
void msts_warn_damaged(const msts_file *file, const sim_error *error);

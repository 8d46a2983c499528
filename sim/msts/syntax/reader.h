/* Reads nested blocks in one pass, the same way whether the file is text or binary.
 *
 * The reader is always inside some block. Take that block's values in order, and visit its children
 * with MSTS_EACH; whatever is left unread is passed over. A value that is not there reads as zero
 * or "". After a failure nothing more is found, so a parser checks only once, in msts_close. */
#pragma once

#include "sim/common/error.h"
#include "sim/msts/files/limits.h"
#include "sim/msts/files/tree.h"
#include "sim/msts/syntax/container.h"
#include "sim/msts/syntax/tokens.h"

/** A file being read: the one that was opened, or one that it includes. */
typedef struct msts_source {
    const msts_file *file;
    uint8_t *data;
    const uint8_t *at, *end;
} msts_source;

typedef struct msts_reader {
    const msts_file *file;
    msts_strings *strings;
    bool binary;
    enum { MSTS_READING, MSTS_AT_END, MSTS_FAILED } state;
    sim_error error;

    msts_source source;
    int depth;            /* the number of blocks that are open */
    const uint8_t *label; /* of the block last entered, as it is in the file */
    size_t label_size;

    const uint8_t *outer_ends[MSTS_MAX_NESTING]; /* binary: `source.end` is the open block's end */

    msts_source includers[MSTS_MAX_INCLUDE_DEPTH]; /* text */
    int include_depth, include_count;
    size_t total_size;
} msts_reader;

/** Starts at the top of a file, outside any block. The strings that it returns go to `strings`. */
void msts_open(msts_reader *reader, const msts_file *file, msts_strings *strings);

/** False if reading failed, and then sets an error that names the file. */
bool msts_close(msts_reader *reader, sim_error *error);

/** The same for a file that the ride can do without: a failure is a warning. */
bool msts_close_or_warn(msts_reader *reader);

/** Stops the reading, unless it has failed already. */
void msts_fail(msts_reader *reader, const char *format, ...) SIM_PRINTF(2, 3);

/** True if one more of `what` fits under a limit; otherwise fails. */
bool msts_has_room(msts_reader *reader, size_t count, size_t limit, const char *what);

typedef struct msts_child {
    msts_token token;
    int parent_depth;
    uint32_t count; /* of those visited, this one included */
} msts_child;

/** Enters the parent's next child, or else leaves the parent and returns false. */
bool msts_next(msts_reader *reader, msts_child *child);

/* NOLINTBEGIN(bugprone-macro-parentheses): `child` is the name of a variable */
#define MSTS_EACH(reader, child)                                                                   \
    for (msts_child child = {.parent_depth = (reader)->depth}; msts_next(reader, &child);)
/* NOLINTEND(bugprone-macro-parentheses) */

/** Visits the children that are a `wanted`, in a block that begins with their count. The count is
 *  often wrong, and is not used. */
#define MSTS_EACH_LISTED(reader, wanted)                                                           \
    for (msts_child listed_##wanted = msts_begin_list(reader);                                     \
         msts_next_of(reader, &listed_##wanted, wanted);)

/** The same where there is no count. */
#define MSTS_EACH_OF(reader, wanted)                                                               \
    for (msts_child each_##wanted = {.parent_depth = (reader)->depth};                             \
         msts_next_of(reader, &each_##wanted, wanted);)

msts_child msts_begin_list(msts_reader *reader);
bool msts_next_of(msts_reader *reader, msts_child *child, msts_token wanted);

/** Enters the first child that is a `wanted`, or else leaves the block and returns false. */
bool msts_enter(msts_reader *reader, msts_token wanted);

/** The same for a file's main block, without which reading fails. `kind` is such as "shape". */
bool msts_enter_main(msts_reader *reader, msts_token wanted, const char *kind);

/** Leaves blocks until `depth` are open, for a parent that has values after a child. */
void msts_return_to(msts_reader *reader, int depth);

bool msts_has_number(msts_reader *reader);

/** Finite, and within a thousand million of zero. */
double msts_number(msts_reader *reader);
void msts_floats(msts_reader *reader, float *values, size_t count);

/** 4294967295 and -1 are the same. */
uint32_t msts_uint(msts_reader *reader);
int32_t msts_int(msts_reader *reader);
uint32_t msts_flags(msts_reader *reader);

typedef enum msts_dimension {
    MSTS_METRES,
    MSTS_METRES_PER_SECOND,
    MSTS_KILOGRAMS,
    MSTS_NEWTONS,
    MSTS_WATTS,
} msts_dimension;

/** A number that may carry a unit, such as 35mph, converted. */
double msts_quantity(msts_reader *reader, msts_dimension dimension);

/** A name of a file or a part: trimmed UTF-8, with every backslash kept. */
const char *msts_name(msts_reader *reader);

/** Words for people to read: trimmed UTF-8 on one line. */
const char *msts_text(msts_reader *reader);

/** The label of the block just entered. */
const char *msts_label(msts_reader *reader);

/* All that the readers ask of the system. Paths are UTF-8, with '/' between their names. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** `data` is freed with free(), and has a zero after its last byte. */
typedef struct msts_bytes {
    uint8_t *data;
    size_t size;
} msts_bytes;

/** Calls `visit` for each name but "." and "..". A path that is no folder has none. */
void msts_os_list(const char *path, void (*visit)(void *user, const char *name), void *user);

bool msts_os_is_folder(const char *path);
bool msts_os_is_file(const char *path);

/** Reads a regular file of at most `limit` bytes. Returns NULL, or else why it cannot. */
const char *msts_os_read(const char *path, size_t limit, msts_bytes *bytes);

/* ---- Each system has these in a file of its own ---- */

/** The path from the top, with no "." or ".." and no '/' at its end. Links are left as they are.
 *  Free the result. */
char *msts_os_absolute(const char *path);

typedef enum msts_encoding { MSTS_UTF8, MSTS_UTF16LE, MSTS_UTF16BE } msts_encoding;

/** UTF-8, with U+FFFD for whatever is not valid in `encoding`. */
msts_bytes msts_decode(msts_encoding encoding, const void *text, size_t size);

/* The wrapping that most files share: a SIMISA header, perhaps zlib, and an encoding of text. */
#pragma once

#include "sim/msts/files/os.h"

/** A file's content is bytes[start..size). */
typedef struct msts_body {
    msts_bytes bytes;
    size_t start;
    bool binary; /* or else text: UTF-8 if the file was UTF-16, and otherwise as it was */
} msts_body;

/** Takes over the file's bytes, and removes the header and the compression. Returns NULL, or else
 *  what is wrong. Free `body->bytes.data` in any case. */
const char *msts_unpack(msts_bytes file, msts_body *body);

/** The same for a file of blocks: also decodes its text and removes the line that names its kind.
 */
const char *msts_unpack_blocks(msts_bytes file, msts_body *body);

static inline uint32_t msts_u16_at(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8;
}

static inline uint32_t msts_u32_at(const uint8_t *bytes) {
    return msts_u16_at(bytes) | msts_u16_at(bytes + 2) << 16;
}

#include "sim/msts/syntax/container.h"

#include "sim/common/memory.h"
#include "sim/msts/files/limits.h"
#include "sim/msts/files/os.h"

#include <string.h>
#include <zlib.h>

enum { HEADER_SIZE = 16, KIND_SIZE = 16, BEST_ZLIB_RATIO = 1032 };

static bool starts_with(const msts_body *body, const char *text) {
    return body->bytes.size - body->start >= strlen(text) &&
           memcmp(body->bytes.data + body->start, text, strlen(text)) == 0;
}

static void replace(msts_body *body, msts_bytes bytes) {
    free(body->bytes.data);
    *body = (msts_body){.bytes = bytes};
}

static const char *inflate_body(msts_body *body) {
    const uint8_t *header = body->bytes.data + body->start;
    const size_t packed = body->bytes.size - body->start - HEADER_SIZE;
    const uint32_t stated = msts_u32_at(header + 8);
    if (stated > MSTS_MAX_FILE_BYTES) {
        return "it inflates to more than the limit of 256 MB";
    }
    if (stated / BEST_ZLIB_RATIO > packed) {
        return "its compressed data is cut short";
    }
    /* Some tools state a length that leaves out a header or two. */
    uLongf size = stated + 2 * HEADER_SIZE;
    uint8_t *data = SIM_NEW(uint8_t, size + 1);
    const int result = uncompress(data, &size, header + HEADER_SIZE, (uLong)packed);
    replace(body, (msts_bytes){data, size});
    if (result == Z_BUF_ERROR) {
        return "it inflates to more than its header says";
    }
    return result == Z_OK ? NULL : "its compressed data is damaged or cut short";
}

static void skip_any(msts_body *body, const char *characters) {
    body->start += strspn((const char *)body->bytes.data + body->start, characters);
}

const char *msts_unpack(msts_bytes file, msts_body *body) {
    *body = (msts_body){.bytes = file};
    skip_any(body, "\r\n");
    if (starts_with(body, "SIMISA@F") && file.size - body->start >= HEADER_SIZE) {
        return inflate_body(body);
    }
    body->start = starts_with(body, "SIMISA@@@@@@@@@@") ? body->start + HEADER_SIZE : 0;
    return NULL;
}

static void decode_text(msts_body *body) {
    const uint8_t *text = body->bytes.data + body->start;
    const size_t size = body->bytes.size - body->start;
    if (starts_with(body, "\xfe\xff")) {
        replace(body, msts_decode(MSTS_UTF16BE, text, size));
    } else if (starts_with(body, "\xff\xfe") || (size >= 2 && text[0] != 0 && text[1] == 0)) {
        replace(body, msts_decode(MSTS_UTF16LE, text, size));
    }
    body->start += starts_with(body, "\xef\xbb\xbf") ? 3 : 0;
}

const char *msts_unpack_blocks(msts_bytes file, msts_body *body) {
    const char *fault = msts_unpack(file, body);
    if (fault != NULL) {
        return fault;
    }
    const char *kind = (const char *)body->bytes.data + body->start;
    if (starts_with(body, "JINX0") && body->bytes.size - body->start >= KIND_SIZE &&
        kind[7] == 'b') {
        body->binary = true;
        body->start += KIND_SIZE;
        return NULL;
    }
    decode_text(body);
    skip_any(body, "\r\n");
    if (starts_with(body, "SIMISA") || starts_with(body, "JINX0")) {
        body->start += strcspn((const char *)body->bytes.data + body->start, "_\r\n");
        skip_any(body, "_");
    }
    return NULL;
}

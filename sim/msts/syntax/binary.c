#include "sim/msts/syntax/dialects.h"

enum { HEAD_SIZE = 8 };

static msts_token token_of(uint32_t id) {
    switch (id) {
#define X(name, table, number)                                                                     \
    case (table) << 16 | (number):                                                                 \
        return T_##name;
        MSTS_BINARY_TOKENS(X)
#undef X
    default:
        return T_UNKNOWN;
    }
}

static size_t remaining(const msts_reader *reader) {
    return (size_t)(reader->source.end - reader->source.at);
}

void msts_binary_leave(msts_reader *reader) {
    if (reader->depth == 0) {
        reader->state = MSTS_AT_END;
        return;
    }
    reader->source.at = reader->source.end;
    reader->source.end = reader->outer_ends[--reader->depth];
}

bool msts_binary_step(msts_reader *reader, msts_token *token) {
    msts_source *source = &reader->source;
    if (remaining(reader) <= HEAD_SIZE) {
        msts_binary_leave(reader);
        return false;
    }
    const uint8_t *head = source->at;
    const size_t size = msts_u32_at(head + 4), label_size = 2 * (size_t)head[HEAD_SIZE];
    if (size > remaining(reader) - HEAD_SIZE || size <= label_size) {
        msts_fail(reader, "it is damaged or cut short: the block at byte %td has a wrong length",
                  head - source->data);
        return false;
    }
    if (!msts_descend(reader)) {
        return false;
    }
    reader->outer_ends[reader->depth - 1] = source->end;
    reader->label = head + HEAD_SIZE + 1;
    reader->label_size = label_size;
    source->at = reader->label + label_size;
    source->end = head + HEAD_SIZE + size;
    *token = token_of(msts_u32_at(head));
    return true;
}

uint32_t msts_binary_word(msts_reader *reader) {
    if (remaining(reader) < 4) {
        return 0;
    }
    reader->source.at += 4;
    return msts_u32_at(reader->source.at - 4);
}

msts_bytes msts_binary_string(msts_reader *reader) {
    const uint8_t *head = reader->source.at;
    const size_t size = remaining(reader) >= 2 ? 2 * (size_t)msts_u16_at(head) : 0;
    if (size + 2 > remaining(reader)) {
        msts_fail(reader, "it is damaged: the name at byte %td is longer than its block",
                  head - reader->source.data);
        return msts_decode(MSTS_UTF16LE, head, 0);
    }
    reader->source.at += 2 + size;
    return msts_decode(MSTS_UTF16LE, head + 2, size);
}

#include "sim/msts/files/names.h"

#include "sim/common/memory.h"

#include <string.h>

static uint32_t lower_case(uint32_t c) {
    if ((c >= 0xc0 && c <= 0xde && c != 0xd7) || (c >= 0x391 && c <= 0x3ab) ||
        (c >= 0x410 && c <= 0x42f)) {
        return c + 0x20;
    }
    if (c >= 0x400 && c <= 0x40f) {
        return c + 0x50;
    }
    /* Latin Extended-A pairs each capital with the code after it, starting on odd or even. */
    if ((c >= 0x139 && c <= 0x148) || (c >= 0x179 && c <= 0x17e)) {
        return c + (c & 1);
    }
    return c >= 0x100 && c <= 0x177 ? c | 1 : c;
}

/* The next letter in lower case. Bytes that make no two-byte letter stand for themselves. */
static uint32_t next_letter(const char **text) {
    const uint8_t *c = (const uint8_t *)(*text)++;
    if (c[0] < 0x80) {
        return c[0] >= 'A' && c[0] <= 'Z' ? c[0] + 0x20u : c[0];
    }
    if (c[0] < 0xc2 || c[0] > 0xdf || (c[1] & 0xc0) != 0x80) {
        return 0x800u + c[0];
    }
    ++*text;
    return lower_case((c[0] & 0x1fu) << 6 | (c[1] & 0x3fu));
}

int msts_compare_names(const char *a, const char *b) {
    for (;;) {
        const uint32_t from_a = next_letter(&a), from_b = next_letter(&b);
        if (from_a != from_b || from_a == 0) {
            return (int)from_a - (int)from_b;
        }
    }
}

uint64_t msts_hash_name(const char *name) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    while (*name != '\0') {
        hash = (hash ^ next_letter(&name)) * UINT64_C(0x100000001b3);
    }
    return hash;
}

bool msts_has_extension(const char *name, const char *extension) {
    const size_t length = strlen(name), tail = strlen(extension);
    return length >= tail && msts_same_name(name + length - tail, extension);
}

const char *msts_base_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\') {
        name--;
    }
    return name;
}

int msts_stem_length(const char *path) {
    const char *dot = strrchr(msts_base_name(path), '.');
    return (int)(dot != NULL ? (size_t)(dot - path) : strlen(path));
}

const char *msts_strings_keep(msts_strings *strings, char *text) {
    SIM_APPEND(strings->items, strings->count, text);
    return text;
}

void msts_strings_free(msts_strings *strings) {
    for (size_t i = 0; i < strings->count; i++) {
        free(strings->items[i]);
    }
    free(strings->items);
    *strings = (msts_strings){0};
}

/* Names as Windows compares them: without regard to case, in Latin, Greek and Cyrillic letters. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Like strcmp. */
int msts_compare_names(const char *a, const char *b);

static inline bool msts_same_name(const char *a, const char *b) {
    return msts_compare_names(a, b) == 0;
}

/** Equal for names that compare equal. */
uint64_t msts_hash_name(const char *name);

/** `extension` has its dot. */
bool msts_has_extension(const char *name, const char *extension);

/** What follows the last '/' or '\'. */
const char *msts_base_name(const char *path);

/** The length of a path without its extension. */
int msts_stem_length(const char *path);

/** Owns the strings that a file's plain data points to. All zero is empty. */
typedef struct msts_strings {
    char **items;
    size_t count;
} msts_strings;

/** Takes over `text`, which came from malloc, and returns it. */
const char *msts_strings_keep(msts_strings *strings, char *text);

void msts_strings_free(msts_strings *strings);

#include "sim/msts/files/warnings.h"

#include "sim/common/error.h"
#include "sim/common/memory.h"
#include "sim/msts/files/names.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>

struct msts_warnings {
    msts_print_fn *print;
    void *user;
    size_t shown_per_kind;

    pthread_mutex_t lock; /* guards the rest, and `print` */
    size_t counts[MSTS_PROBLEM_KINDS], total;
    uint64_t *seen; /* an open hash set, at most half full; zero is empty */
    size_t capacity;
};

msts_warnings *msts_warnings_create(msts_print_fn *print, void *user, size_t shown_per_kind) {
    msts_warnings *warnings = SIM_NEW(msts_warnings, 1);
    *warnings = (msts_warnings){.print = print, .user = user, .shown_per_kind = shown_per_kind};
    warnings->capacity = 64;
    warnings->seen = SIM_NEW(uint64_t, warnings->capacity);
    pthread_mutex_init(&warnings->lock, NULL);
    return warnings;
}

void msts_warnings_destroy(msts_warnings *warnings) {
    static const char *const KINDS[MSTS_PROBLEM_KINDS] = {
        "missing shapes",   "missing textures",    "missing files", "damaged files",
        "unusable objects", "faults in the track", "notices"};
    if (warnings == NULL) {
        return;
    }
    for (int kind = 0; kind < MSTS_PROBLEM_KINDS; kind++) {
        if (warnings->counts[kind] > warnings->shown_per_kind) {
            sim_error line;
            sim_error_set(&line, "%s: %zu more than those shown; --check lists them all",
                          KINDS[kind], warnings->counts[kind] - warnings->shown_per_kind);
            warnings->print(warnings->user, line.message);
        }
    }
    pthread_mutex_destroy(&warnings->lock);
    free(warnings->seen);
    free(warnings);
}

/* False if the key was there already. The capacity is a power of two. */
static bool insert(uint64_t *set, size_t capacity, uint64_t key) {
    size_t slot = (size_t)(key >> 24) & (capacity - 1);
    while (set[slot] != 0 && set[slot] != key) {
        slot = (slot + 1) & (capacity - 1);
    }
    const bool added = set[slot] == 0;
    set[slot] = key;
    return added;
}

static bool remember(msts_warnings *warnings, uint64_t key) {
    if (2 * warnings->total >= warnings->capacity) {
        uint64_t *larger = SIM_NEW(uint64_t, 2 * warnings->capacity);
        for (size_t i = 0; i < warnings->capacity; i++) {
            if (warnings->seen[i] != 0) {
                insert(larger, 2 * warnings->capacity, warnings->seen[i]);
            }
        }
        free(warnings->seen);
        warnings->seen = larger;
        warnings->capacity *= 2;
    }
    return insert(warnings->seen, warnings->capacity, key);
}

void msts_warn(msts_warnings *warnings, msts_problem kind, const char *subject, const char *format,
               ...) {
    if (warnings == NULL) {
        return;
    }
    char line[SIM_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    sim_blank_controls(line);
    const uint64_t key = msts_hash_name(subject != NULL ? subject : line) << 3 | (kind + 1u);

    pthread_mutex_lock(&warnings->lock);
    if (remember(warnings, key)) {
        warnings->total++;
        if (warnings->counts[kind]++ < warnings->shown_per_kind) {
            warnings->print(warnings->user, line);
        }
    }
    pthread_mutex_unlock(&warnings->lock);
}

size_t msts_warnings_count(msts_warnings *warnings) {
    pthread_mutex_lock(&warnings->lock);
    const size_t total = warnings->total;
    pthread_mutex_unlock(&warnings->lock);
    return total;
}

#include "sim/common/names.h"

#include "sim/common/memory.h"
#include "sim/common/unicode.h"

#include <stdio.h>
#include <string.h>

enum { MAX_SUGGESTION_BYTES = 256 };

struct sim_name_search {
    sim_fold_rules *rules;
    sim_folded typed;
    int32_t fewest_edits;
    char suggestion[MAX_SUGGESTION_BYTES];
};

sim_name_search *sim_name_search_begin(const char *typed) {
    sim_name_search *search = SIM_NEW(sim_name_search, 1);
    sim_fold(&search->rules, typed, &search->typed);
    search->fewest_edits = 2 + search->typed.length / 4;
    return search;
}

void sim_name_search_end(sim_name_search *search) {
    if (search != NULL) {
        sim_fold_rules_free(search->rules);
        free(search);
    }
}

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

/* Levenshtein's distance. */
static int32_t edits_between(const sim_folded *a, const sim_folded *b) {
    int32_t row[SIM_FOLDED_UNITS + 1] = {0};
    for (int32_t j = 0; j <= b->length; j++) {
        row[j] = j;
    }
    for (int32_t i = 0; i < a->length; i++) {
        int32_t diagonal = row[0]++;
        for (int32_t j = 0; j < b->length; j++) {
            const int32_t replaced = diagonal + (a->text[i] != b->text[j]);
            diagonal = row[j + 1];
            row[j + 1] = least(replaced, least(row[j], diagonal) + 1);
        }
    }
    return row[b->length];
}

static bool holds(const sim_folded *whole, const sim_folded *part) {
    for (int32_t i = 0; i + part->length <= whole->length; i++) {
        if (memcmp(whole->text + i, part->text, (size_t)part->length * sizeof *part->text) == 0) {
            return true;
        }
    }
    return false;
}

bool sim_name_matches(sim_name_search *search, const char *name) {
    if (name == NULL || name[0] == '\0' || search->typed.length == 0) {
        return false;
    }
    sim_folded other;
    sim_fold(&search->rules, name, &other);
    if (other.length == search->typed.length && holds(&other, &search->typed)) {
        return true;
    }
    const bool contains = search->typed.length >= 3 && holds(&other, &search->typed);
    const int32_t edits = contains ? 1 : edits_between(&other, &search->typed);
    if (edits < search->fewest_edits) {
        search->fewest_edits = edits;
        snprintf(search->suggestion, sizeof search->suggestion, " (did you mean \"%s\"?)", name);
    }
    return false;
}

const char *sim_name_suggestion(const sim_name_search *search) {
    return search->suggestion;
}

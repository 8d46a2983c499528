/* Reduces a name to capitals, with no spaces, punctuation or accents. Only the accents of European
 * scripts go: elsewhere a mark makes another letter. Windows does it by itself, and others by ICU.
 */
#pragma once

#include <stdint.h>

enum { SIM_FOLDED_UNITS = 512 };

typedef struct sim_folded {
    uint16_t text[SIM_FOLDED_UNITS]; /* UTF-16 */
    int32_t length;                  /* zero if the name is too long */
} sim_folded;

/** What one fold keeps for the next. It starts as NULL. */
typedef struct sim_fold_rules sim_fold_rules;

void sim_fold(sim_fold_rules **rules, const char *name, sim_folded *out);

void sim_fold_rules_free(sim_fold_rules *rules);

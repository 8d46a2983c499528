/* What takes Unicode's tables: Windows' own there, and ICU's elsewhere. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { SIM_FOLDED_UNITS = 512 };

typedef struct sim_folded {
    uint16_t text[SIM_FOLDED_UNITS]; /* UTF-16 */
    int32_t length;                  /* zero if the name is too long */
} sim_folded;

/** What one fold keeps for the next. It starts as NULL. */
typedef struct sim_fold_rules sim_fold_rules;

/** Reduces a name to capitals, with no spaces, punctuation or accents. Only the accents of European
 *  scripts go: elsewhere a mark makes another letter. */
void sim_fold(sim_fold_rules **rules, const char *name, sim_folded *out);

void sim_fold_rules_free(sim_fold_rules *rules);

/** Whether the name's letters join, change places or run from right to left, so that drawing them
 *  one by one would garble it. */
bool sim_name_needs_shaping(const char *name);

/** The name in Latin letters, for the caller to free. Han characters get their Mandarin sounds.
 *  Windows leaves it as it is. */
char *sim_name_romanised(const char *name);

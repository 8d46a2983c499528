/* Compares names as people type them: without regard to case, accents or punctuation. And spells
 * them for a display that lacks their script. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/** Compares the name that the user typed with many others, and remembers the nearest miss. */
typedef struct sim_name_search sim_name_search;

/** Names are UTF-8. */
sim_name_search *sim_name_search_begin(const char *typed);

/** NULL is allowed. */
void sim_name_search_end(sim_name_search *search);

/** NULL matches nothing. */
bool sim_name_matches(sim_name_search *search, const char *name);

/** ` (did you mean "NAME"?)` for the nearest miss so far, or "" if none was near. */
const char *sim_name_suggestion(const sim_name_search *search);

/* The three forms of a session's results. */
#pragma once

#include "tools/bench/result.h"

#include <jansson.h>
#include <stdio.h>

/** An aligned table that is also Markdown. */
void write_table(const session *all, FILE *stream);

void write_json(const session *all, FILE *stream);

/** One HTML page, which needs nothing else. */
void write_report(const session *all, FILE *stream);

/** What write_json writes. The caller owns it. */
json_t *session_json(const session *all);

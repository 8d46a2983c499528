/* Makes names that came from files safe to show. The caller frees each result. */
#pragma once

/** Valid UTF-8 of a modest length, with no control characters or outer spaces. NULL if empty. */
char *geo_printable_name(const char *raw);

/** The last part of a path. Never NULL. */
char *geo_name_of_path(const char *path);

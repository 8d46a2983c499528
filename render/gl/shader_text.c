#include "render/gl/shader_text.h"

#include <string.h>

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static const char *skip_space_and_comments(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n");
        const char *comment_end = starts_with(text, "/*") ? strstr(text + 2, "*/") : NULL;
        if (comment_end) {
            text = comment_end + 2;
        } else if (starts_with(text, "//")) {
            text += strcspn(text, "\r\n");
        } else {
            return text;
        }
    }
}

/* The end of the line of directive `name` if that comes next, and otherwise NULL. */
static const char *skip_directive(const char *text, const char *name) {
    text = skip_space_and_comments(text);
    if (*text != '#' || !starts_with(text + 1 + strspn(text + 1, " \t"), name)) {
        return NULL;
    }
    return text + strcspn(text, "/\r\n");
}

hw__shader_text hw__shader_text_split(const char *text) {
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    const char *start = text ? text : "";
    if (starts_with(start, BYTE_ORDER_MARK)) {
        start += strlen(BYTE_ORDER_MARK);
    }
    const char *after_version = skip_directive(start, "version");
    const char *extensions = after_version ? after_version : start;
    hw__shader_text parts = {.body = extensions, .body_line = 1};
    for (const char *end; (end = skip_directive(parts.body, "extension"));) {
        parts.body = end;
    }
    parts.extensions = (hw_bytes){extensions, (size_t)(parts.body - extensions)};
    for (const char *at = start; at < parts.body; at++) {
        parts.body_line += *at == '\n';
    }
    return parts;
}

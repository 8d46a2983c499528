#include "sim/common/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void sim_error_set(sim_error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    sim_blank_controls(error->message);
}

void sim_blank_controls(char *text) {
    for (unsigned char *c = (unsigned char *)text; *c != '\0'; c++) {
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] <= 0xa0) { /* U+0080 to U+00A0 */
            memmove(c, c + 1, strlen((char *)c));
            *c = ' ';
        } else if (*c < ' ' || *c == 0x7f) {
            *c = ' ';
        }
    }
}

#include "engine/profile/output.h"

#include "base/utf8.h"

#include <string.h>

static void empty_buffer(hw__output *output) {
    fwrite(output->buffer, 1, output->length, output->stream);
    output->length = 0;
}

void hw__output_flush(hw__output *output) {
    if (output->length > 0) {
        empty_buffer(output);
        fflush(output->stream);
    }
}

void hw__output_char(hw__output *output, char character) {
    if (output->length == sizeof output->buffer) {
        empty_buffer(output);
    }
    output->buffer[output->length++] = character;
}

void hw__output_text(hw__output *output, const char *text) {
    while (*text) {
        hw__output_char(output, *text++);
    }
}

void hw__output_number(hw__output *output, int64_t number, int decimals) {
    char digits[20];
    int count = 0;
    for (uint64_t rest = number < 0 ? -(uint64_t)number : (uint64_t)number;
         rest > 0 || count <= decimals; rest /= 10) {
        digits[count++] = (char)('0' + rest % 10);
    }
    if (number < 0) {
        hw__output_char(output, '-');
    }
    while (count > 0) {
        if (count == decimals) {
            hw__output_char(output, '.');
        }
        hw__output_char(output, digits[--count]);
    }
}

/* Copies the character at `text`, or U+FFFD if it is broken, and returns where the next begins. */
static const char *copy_character(hw__output *output, const char *text) {
    const char *next = text;
    if (hw__utf8_next(&next) == HW__REPLACEMENT_CHARACTER) {
        hw__output_text(output, "\xef\xbf\xbd");
        return next;
    }
    while (text < next) {
        hw__output_char(output, *text++);
    }
    return next;
}

void hw__output_json_string(hw__output *output, const char *text) {
    hw__output_char(output, '"');
    while (*text) {
        const unsigned char byte = (unsigned char)*text;
        if (byte < ' ' || byte == '"' || byte == '\\') {
            hw__output_text(output, "\\u00");
            hw__output_char(output, "0123456789abcdef"[byte / 16]);
            hw__output_char(output, "0123456789abcdef"[byte % 16]);
            text++;
        } else {
            text = copy_character(output, text);
        }
    }
    hw__output_char(output, '"');
}

void hw__output_csv_string(hw__output *output, const char *text) {
    hw__output_text(output, strspn(text, "=+-@\t\r") > 0 ? "\"'" : "\"");
    while (*text) {
        if (*text == '"') {
            hw__output_char(output, '"');
        }
        text = copy_character(output, text);
    }
    hw__output_char(output, '"');
}

/* Buffered text for the CSV and the trace. It does without printf, whose decimal point follows the
 * locale, and which could not keep up with a fast run. Errors stay in the stream for the host. */
#pragma once

#include <stdint.h>
#include <stdio.h>

typedef struct hw__output {
    FILE *stream;
    size_t length;
    char buffer[4096];
} hw__output;

void hw__output_char(hw__output *output, char character);
void hw__output_text(hw__output *output, const char *text);

/** Writes `number` with a point before its last `decimals` digits, of which there are at most 9. */
void hw__output_number(hw__output *output, int64_t number, int decimals);

/** Writes any bytes as a JSON string. Those that are not UTF-8 become U+FFFD. */
void hw__output_json_string(hw__output *output, const char *text);

/** Writes any bytes as one CSV field that a spreadsheet shows as text, not as a formula. */
void hw__output_csv_string(hw__output *output, const char *text);

/** Hands everything to the system, so that a crash leaves it in the file. */
void hw__output_flush(hw__output *output);

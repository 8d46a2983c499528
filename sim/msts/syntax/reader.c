#include "sim/common/memory.h"
#include "sim/common/vec.h"
#include "sim/msts/syntax/dialects.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MAX_STRING_SIZE = 1000 };

#define MAX_NUMBER 1e9

void msts_fail(msts_reader *reader, const char *format, ...) {
    if (reader->state == MSTS_FAILED) {
        return;
    }
    char cause[SIM_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    sim_error_set(&reader->error, "%s: %s", reader->file->label, cause);
    reader->state = MSTS_FAILED;
    reader->source.at = reader->source.end;
}

bool msts_has_room(msts_reader *reader, size_t count, size_t limit, const char *what) {
    if (count >= limit) {
        msts_fail(reader, "it has more than the limit of %zu %s", limit, what);
    }
    return count < limit;
}

bool msts_descend(msts_reader *reader) {
    const bool fits =
        msts_has_room(reader, (size_t)reader->depth, MSTS_MAX_NESTING, "blocks within each other");
    reader->depth += fits;
    return fits;
}

bool msts_load_source(msts_reader *reader, const msts_file *file, msts_source *source,
                      bool *binary) {
    msts_bytes bytes = {0};
    msts_body body = {0};
    const char *fault = msts_os_read(file->path, MSTS_MAX_FILE_BYTES, &bytes);
    fault = fault != NULL ? fault : msts_unpack_blocks(bytes, &body);
    reader->total_size += body.bytes.size;
    if (fault == NULL && reader->total_size > MSTS_MAX_FILE_BYTES) {
        fault = "the text comes to more than the limit of 256 MB";
    }
    if (fault != NULL) {
        const bool included = file != reader->file;
        msts_fail(reader, "%s%s%s", included ? file->label : "", included ? ": " : "", fault);
        free(body.bytes.data);
        return false;
    }
    uint8_t *data = body.bytes.data;
    *source = (msts_source){file, data, data + body.start, data + body.bytes.size};
    *binary = body.binary;
    return true;
}

void msts_open(msts_reader *reader, const msts_file *file, msts_strings *strings) {
    static const uint8_t NOTHING[1] = {0};
    *reader = (msts_reader){
        .file = file, .strings = strings, .source = {.file = file, .at = NOTHING, .end = NOTHING}};
    msts_load_source(reader, file, &reader->source, &reader->binary);
}

bool msts_close(msts_reader *reader, sim_error *error) {
    free(reader->source.data);
    for (int i = 0; i < reader->include_depth; i++) {
        free(reader->includers[i].data);
    }
    if (reader->state == MSTS_AT_END && reader->depth > 0) {
        msts_warn(reader->file->warnings, MSTS_DAMAGED_FILE, reader->file->label,
                  "%s: it ends with brackets open, and may have been cut short",
                  reader->file->label);
    }
    if (reader->state == MSTS_FAILED) {
        *error = reader->error;
    }
    return reader->state != MSTS_FAILED;
}

bool msts_close_or_warn(msts_reader *reader) {
    sim_error error;
    const bool ok = msts_close(reader, &error);
    if (!ok) {
        msts_warn_damaged(reader->file, &error);
    }
    return ok;
}

void msts_return_to(msts_reader *reader, int depth) {
    while (reader->state == MSTS_READING && reader->depth > depth) {
        if (reader->binary) {
            msts_binary_leave(reader);
        } else {
            msts_text_step(reader, &(msts_token){T_UNKNOWN});
        }
    }
}

bool msts_next(msts_reader *reader, msts_child *child) {
    msts_return_to(reader, child->parent_depth);
    return reader->state == MSTS_READING && reader->depth == child->parent_depth &&
           (reader->binary ? msts_binary_step : msts_text_step)(reader, &child->token) &&
           msts_has_room(reader, child->count++, MSTS_MAX_LIST, "blocks in one list");
}

msts_child msts_begin_list(msts_reader *reader) {
    if (reader->binary) {
        msts_binary_word(reader);
    }
    return (msts_child){.parent_depth = reader->depth};
}

bool msts_next_of(msts_reader *reader, msts_child *child, msts_token wanted) {
    while (msts_next(reader, child)) {
        if (child->token == wanted) {
            return true;
        }
    }
    return false;
}

bool msts_enter(msts_reader *reader, msts_token wanted) {
    return msts_next_of(reader, &(msts_child){.parent_depth = reader->depth}, wanted);
}

bool msts_enter_main(msts_reader *reader, msts_token wanted, const char *kind) {
    const bool found = msts_enter(reader, wanted);
    if (!found) {
        msts_fail(reader, "it is damaged, or is no %s file", kind);
    }
    return found;
}

bool msts_has_number(msts_reader *reader) {
    return reader->binary ? reader->source.end - reader->source.at >= 4
                          : msts_text_has_number(reader);
}

double msts_number(msts_reader *reader) {
    const uint8_t *unit = NULL;
    if (!reader->binary) {
        return sim_clamp(msts_text_number(reader, &unit), -MAX_NUMBER, MAX_NUMBER);
    }
    const uint32_t bits = msts_binary_word(reader);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return isnan(value) ? 0 : sim_clamp(value, -MAX_NUMBER, MAX_NUMBER);
}

void msts_floats(msts_reader *reader, float *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)msts_number(reader);
    }
}

uint32_t msts_uint(msts_reader *reader) {
    const uint8_t *unit = NULL;
    return reader->binary ? msts_binary_word(reader)
                          : (uint32_t)(int64_t)sim_clamp(msts_text_number(reader, &unit), INT32_MIN,
                                                         UINT32_MAX);
}

int32_t msts_int(msts_reader *reader) {
    return (int32_t)msts_uint(reader);
}

uint32_t msts_flags(msts_reader *reader) {
    return reader->binary ? msts_binary_word(reader) : msts_text_flags(reader);
}

double msts_quantity(msts_reader *reader, msts_dimension dimension) {
    static const struct {
        const char *name;
        double factor;
    } UNITS[][8] = {
        [MSTS_METRES] = {{"mm", 1e-3},
                         {"cm", 1e-2},
                         {"km", 1e3},
                         {"in", 0.0254},
                         {"in/2", 0.0127},
                         {"ft", 0.3048}},
        [MSTS_METRES_PER_SECOND] = {{"mph", 0.44704},
                                    {"km/h", 1 / 3.6},
                                    {"kph", 1 / 3.6},
                                    {"kmh", 1 / 3.6},
                                    {"kmph", 1 / 3.6}},
        [MSTS_KILOGRAMS] = {{"t", 1e3}, {"t-uk", 1016.047}, {"t-us", 907.185}, {"lb", 0.45359237}},
        [MSTS_NEWTONS] = {{"kn", 1e3}, {"lbf", 4.448222}, {"lb", 4.448222}},
        [MSTS_WATTS] = {{"kw", 1e3}, {"hp", 745.7}},
    };
    if (reader->binary) {
        return msts_number(reader);
    }
    const uint8_t *suffix = NULL;
    double value = msts_text_number(reader, &suffix);
    char unit[8] = "";
    const size_t length = (size_t)(reader->source.at - suffix);
    memcpy(unit, suffix, length < sizeof unit ? length : 0);
    unit[strcspn(unit, "\"#")] = '\0';
    for (size_t i = 0; UNITS[dimension][i].name != NULL; i++) {
        value *= msts_same_name(unit, UNITS[dimension][i].name) ? UNITS[dimension][i].factor : 1;
    }
    return sim_clamp(value, -MAX_NUMBER, MAX_NUMBER);
}

static char *keep_trimmed(msts_reader *reader, msts_bytes text) {
    while (text.size > 0 && text.data[text.size - 1] <= ' ') {
        text.data[--text.size] = '\0';
    }
    msts_strings_keep(reader->strings, (char *)text.data);
    return (char *)text.data;
}

static char *read_string(msts_reader *reader, bool escapes) {
    if (reader->binary) {
        return keep_trimmed(reader, msts_binary_string(reader));
    }
    char buffer[MAX_STRING_SIZE];
    const size_t size = msts_text_string(reader, escapes, buffer, sizeof buffer);
    return keep_trimmed(reader, msts_decode(MSTS_UTF8, buffer, size));
}

const char *msts_name(msts_reader *reader) {
    return read_string(reader, false);
}

const char *msts_text(msts_reader *reader) {
    char *text = read_string(reader, true);
    sim_blank_controls(text);
    return text;
}

const char *msts_label(msts_reader *reader) {
    const msts_encoding encoding = reader->binary ? MSTS_UTF16LE : MSTS_UTF8;
    return reader->label_size > 0
               ? keep_trimmed(reader, msts_decode(encoding, reader->label, reader->label_size))
               : "";
}

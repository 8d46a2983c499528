/* The text ends in a zero byte, which stops every scan. */
#include "sim/msts/syntax/dialects.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { TABLE_SIZE = 1024 };

typedef struct word {
    const uint8_t *start;
    size_t size;
} word;

#define BINARY_NAME(name, table, number) #name,
#define TEXT_NAME(name) #name,
static const char *const NAMES[T_COUNT] = {"", MSTS_BINARY_TOKENS(BINARY_NAME)
                                                   MSTS_TEXT_TOKENS(TEXT_NAME)};

static uint16_t tokens_by_hash[TABLE_SIZE];
static pthread_once_t tokens_hashed = PTHREAD_ONCE_INIT;

static uint8_t upper_case(uint8_t c) {
    return c >= 'a' && c <= 'z' ? (uint8_t)(c - 0x20) : c;
}

static bool is_word(word w, const char *capitals) {
    size_t i = 0;
    while (i < w.size && capitals[i] != '\0' && upper_case(w.start[i]) == (uint8_t)capitals[i]) {
        i++;
    }
    return i == w.size && capitals[i] == '\0';
}

static size_t hash_of(word w) {
    const size_t first = w.start[0] & 31, middle = w.start[w.size / 2] & 31;
    return (w.size * 193 + first * 67 + middle * 29 + (w.start[w.size - 1] & 31) * 3) % TABLE_SIZE;
}

static void hash_tokens(void) {
    for (uint16_t token = 1; token < (uint16_t)T_COUNT; token++) {
        size_t slot = hash_of((word){(const uint8_t *)NAMES[token], strlen(NAMES[token])});
        while (tokens_by_hash[slot] != T_UNKNOWN) {
            slot = (slot + 1) % TABLE_SIZE;
        }
        tokens_by_hash[slot] = token;
    }
}

static msts_token token_of(word name) {
    pthread_once(&tokens_hashed, hash_tokens);
    size_t slot = hash_of(name);
    while (tokens_by_hash[slot] != T_UNKNOWN && !is_word(name, NAMES[tokens_by_hash[slot]])) {
        slot = (slot + 1) % TABLE_SIZE;
    }
    return (msts_token)tokens_by_hash[slot];
}

static bool is_digit(uint8_t c) {
    return c >= '0' && c <= '9';
}

static const uint8_t *after_space(const uint8_t *c) {
    while (*c != '\0' && *c <= ' ') {
        c++;
    }
    return c;
}

static const uint8_t *after_word(const uint8_t *c) {
    while (*c > ' ' && (*c | 1) != ')') {
        c++;
    }
    return c;
}

/* The closing quote of the string that opens at `c`, or else the end of the text. */
static const uint8_t *closing_quote(const uint8_t *c) {
    for (c++; *c != '"' && *c != '\0'; c++) {
        c += c[0] == '\\' && c[1] != '\0';
    }
    return c;
}

static bool is_remark(word name) {
    return name.size == 0 || name.start[0] == '_' || name.start[0] == '#' ||
           is_word(name, "COMMENT") || is_word(name, "SKIP");
}

/* Starts after the opening bracket. A remark is prose, where a quote may mean inches; so only one
 * that opens a word and closes on its line hides brackets. */
static const uint8_t *after_remark(const uint8_t *c) {
    for (size_t open = 1; open > 0 && *c != '\0'; c++) {
        if (*c == '"' && (c[-1] <= ' ' || c[-1] == '(') && c[1] > ' ') {
            const uint8_t *end = c + 1 + strcspn((const char *)c + 1, "\"\n");
            c = *end == '"' ? end : c;
        }
        open += *c == '(';
        open -= *c == ')';
    }
    return c;
}

/* Moves to the next value, over any remarks, and returns its first character. */
static uint8_t seek_value(msts_reader *reader) {
    const uint8_t *c = after_space(reader->source.at);
    while (!is_digit(*c) && *c != '-' && *c != '"') {
        const uint8_t *end = after_word(c), *next = after_space(end);
        if (*c == ',') {
            c = after_space(c + 1);
        } else if (*next == '(' && is_remark((word){c, (size_t)(end - c)})) {
            c = after_space(after_remark(next + 1));
        } else {
            break;
        }
    }
    reader->source.at = c;
    return *c;
}

bool msts_text_has_number(msts_reader *reader) {
    const uint8_t first = seek_value(reader);
    const uint8_t *c = reader->source.at + (first == '"');
    return is_digit(*c) || *c == '-' || *c == '+' || *c == '.';
}

static double power_of_ten(int exponent) {
    static const double EXACT[] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    return exponent < 16 ? EXACT[exponent] : pow(10, fmin(exponent, 300));
}

/* Not strtod, which follows the locale and is several times slower. */
double msts_text_number(msts_reader *reader, const uint8_t **unit) {
    const bool present = msts_text_has_number(reader);
    const uint8_t *c = *unit = reader->source.at;
    if (!present) {
        return 0;
    }
    c += *c == '"';
    const bool negative = *c == '-';
    c += *c == '-' || *c == '+';
    const uint64_t full = UINT64_C(100000000000000000);
    uint64_t digits = 0;
    int exponent = 0;
    for (; is_digit(*c); c++) {
        exponent += digits >= full;
        digits = digits < full ? digits * 10 + (*c & 15) : digits;
    }
    for (c += *c == '.'; is_digit(*c); c++) {
        exponent -= digits < full;
        digits = digits < full ? digits * 10 + (*c & 15) : digits;
    }
    if (upper_case(*c) == 'E' && is_digit(c[1 + (c[1] == '-' || c[1] == '+')])) {
        const int sign = *++c == '-' ? -1 : 1;
        int stated = 0;
        for (c += !is_digit(*c); is_digit(*c); c++) {
            stated = stated < 1000 ? stated * 10 + (*c & 15) : stated;
        }
        exponent += sign * stated;
    }
    *unit = c;
    while (*c > ' ' && (*c | 1) != ')' && *c != ',') {
        c++;
    }
    reader->source.at = c;
    const double size = exponent < 0 ? (double)(int64_t)digits / power_of_ten(-exponent)
                                     : (double)(int64_t)digits * power_of_ten(exponent);
    return negative ? -size : size;
}

uint32_t msts_text_flags(msts_reader *reader) {
    seek_value(reader);
    uint32_t flags = 0;
    const uint8_t *c = reader->source.at;
    for (; is_digit(*c) || (upper_case(*c) >= 'A' && upper_case(*c) <= 'F'); c++) {
        flags = flags << 4 | ((*c & 15u) + (is_digit(*c) ? 0 : 9));
    }
    reader->source.at = c > reader->source.at ? after_word(c) : c;
    return flags;
}

size_t msts_text_string(msts_reader *reader, bool escapes, char *buffer, size_t capacity) {
    const bool quoted = seek_value(reader) == '"';
    const uint8_t *c = reader->source.at;
    size_t size = 0;
    for (;;) {
        const uint8_t *end = quoted ? closing_quote(c++) : after_word(c);
        for (; c < end; c++) {
            uint8_t letter = *c;
            if (quoted && escapes && *c == '\\' && c + 1 < end && strchr("nt\"\\", c[1]) != NULL) {
                c++;
                letter = *c == 'n' || *c == 't' ? ' ' : *c;
            }
            if (size < capacity && (size > 0 || letter > ' ')) {
                buffer[size++] = (char)letter;
            }
        }
        reader->source.at = end + (quoted && *end == '"');
        c = after_space(reader->source.at);
        if (!quoted || *c != '+' || *after_space(c + 1) != '"') {
            return size;
        }
        c = after_space(c + 1);
    }
}

static void include(msts_reader *reader) {
    const char *name = msts_name(reader);
    reader->source.at = after_remark(reader->source.at);
    const msts_file *includer = reader->source.file;
    const msts_file *file = msts_find(includer->folder, "%s", name);
    msts_source source;
    bool binary = false;
    if (file == NULL) {
        msts_warn(includer->warnings, MSTS_MISSING_FILE, NULL,
                  "%s: it includes %s, which is missing", includer->label, name);
    } else if (msts_has_room(reader, (size_t)reader->include_depth, MSTS_MAX_INCLUDE_DEPTH,
                             "includes within each other") &&
               msts_has_room(reader, (size_t)reader->include_count++, MSTS_MAX_INCLUDES,
                             "includes") &&
               msts_load_source(reader, file, &source, &binary)) {
        reader->includers[reader->include_depth++] = reader->source;
        reader->source = source;
        if (binary) {
            msts_fail(reader, "it includes %s, which is not text", file->label);
        }
    }
}

static void meet_zero(msts_reader *reader) {
    if (reader->source.at < reader->source.end) {
        reader->source.at++;
    } else if (reader->include_depth > 0) {
        free(reader->source.data);
        reader->source = reader->includers[--reader->include_depth];
    } else {
        reader->state = MSTS_AT_END;
    }
}

/* Decides what a bracket opens, from the two words before it. False unless that is a block. */
static bool open_bracket(msts_reader *reader, word earlier, word name, msts_token *token) {
    reader->label_size = 0;
    if (is_word(earlier, "MATRIX") || is_word(earlier, "PRIM_STATE") ||
        is_word(earlier, "ANIM_NODE")) {
        reader->label = name.start;
        reader->label_size = name.size;
        name = earlier;
    } else if (is_remark(name) || is_word(earlier, "#")) {
        reader->source.at = after_remark(reader->source.at);
        return false;
    }
    *token = token_of(name);
    if (*token == T_INCLUDE) {
        include(reader);
        return false;
    }
    return msts_descend(reader);
}

bool msts_text_step(msts_reader *reader, msts_token *token) {
    word earlier = {0}, last = {0};
    while (reader->state == MSTS_READING) {
        const uint8_t *c = reader->source.at = after_space(reader->source.at);
        word next = {0};
        if (*c == '\0') {
            meet_zero(reader);
        } else if (*c == ')') {
            reader->source.at++;
            if (reader->depth > 0) { /* A surplus one is ignored. */
                reader->depth--;
                return false;
            }
        } else if (*c == '(') {
            reader->source.at++;
            if (open_bracket(reader, earlier, last, token)) {
                return true;
            }
        } else if (*c == '"') {
            const uint8_t *end = closing_quote(c);
            next = (word){c + 1, (size_t)(end - c - 1)};
            reader->source.at = end + (*end == '"');
        } else {
            reader->source.at = after_word(c);
            next = (word){c, (size_t)(reader->source.at - c)};
        }
        earlier = next.start != NULL ? last : next;
        last = next;
    }
    return false;
}

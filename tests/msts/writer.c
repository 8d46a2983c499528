#include "tests/msts/writer.h"

#include "sim/msts/syntax/tokens.h"
#include "tests/support/files.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>
#include <zlib.h>

#define REQUIRE(condition) ((condition) ? (void)0 : (perror(#condition), abort()))

void write_bytes(const char *path, const void *bytes, size_t size) {
    const char *slash = strrchr(path, '/');
    if (slash != NULL) {
        char folder[512];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        test_make_folder(folder);
    }
    FILE *file = fopen(path, "wb");
    REQUIRE(file != NULL && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

void write_plain(const char *path, const char *text) {
    write_bytes(path, text, strlen(text));
}

void cut_file(const char *path, size_t size) {
    FILE *file = fopen(path, "r+b");
    REQUIRE(file != NULL && ftruncate(fileno(file), (off_t)size) == 0 && fclose(file) == 0);
}

/* With NULL for `bytes`, appends zeros. */
static char *put(buffer *out, const void *bytes, size_t size) {
    if (out->data == NULL || out->size + size >= out->capacity) {
        out->capacity = 2 * (out->size + size) + 64;
        char *larger = realloc(out->data, out->capacity);
        REQUIRE(larger != NULL);
        out->data = larger;
    }
    char *place = out->data + out->size;
    out->size += size;
    return bytes != NULL ? memcpy(place, bytes, size) : memset(place, 0, size);
}

static void put_text(buffer *out, const char *text) {
    put(out, text, strlen(text));
}

static void put_int(buffer *out, uint64_t value, int size) {
    for (int i = 0; i < size; i++) {
        put(out, &(uint8_t){(uint8_t)(value >> 8 * i)}, 1);
    }
}

/* Preceded by the number of its characters, in `count_size` bytes. Only for up to U+FFFF. */
static void put_utf16(buffer *out, const char *text, size_t size, int count_size) {
    const size_t start = out->size;
    put(out, NULL, (size_t)count_size);
    for (const uint8_t *c = (const uint8_t *)text; c < (const uint8_t *)text + size;) {
        const int more = (*c >= 0xc0) + (*c >= 0xe0);
        uint32_t letter = *c++ & (more == 0 ? 0x7fu : 0x3fu >> more);
        for (int i = 0; i < more; i++) {
            letter = letter << 6 | (*c++ & 0x3fu);
        }
        put(out, (uint8_t[]){(uint8_t)letter, (uint8_t)(letter >> 8)}, 2);
    }
    const uint32_t count = (uint32_t)(out->size - start - (size_t)count_size) / 2;
    memcpy(out->data + start, &count, (size_t)count_size);
}

static void put_formatted(buffer *out, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, again);
    va_end(again);
    vsnprintf(put(out, NULL, size), size + 1, format, arguments);
}

void add(buffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    put_formatted(out, format, arguments);
    va_end(arguments);
}

/* Wraps the body in its container, and frees it. */
static void write_body(const char *path, buffer body, bool compressed) {
    buffer file = {0};
    put_text(&file, compressed ? "SIMISA@F" : "SIMISA@@@@@@@@@@");
    if (compressed) {
        put_int(&file, body.size, 4);
        put_text(&file, "@@@@");
        uLongf size = compressBound((uLong)body.size);
        Bytef *packed = (Bytef *)put(&file, NULL, size);
        REQUIRE(compress(packed, &size, (Bytef *)body.data, (uLong)body.size) == Z_OK);
        file.size = 16 + size;
        put_text(&file, "left over");
    } else {
        put(&file, body.data, body.size);
    }
    write_bytes(path, file.data, file.size);
    free(file.data);
    free(body.data);
}

static uint32_t id_of(const char *name) {
#define X(token, table, number) {#token, (table) << 16 | (number)},
    static const struct {
        const char *name;
        uint32_t id;
    } IDS[] = {MSTS_BINARY_TOKENS(X)};
    for (size_t i = 0; i < sizeof IDS / sizeof *IDS; i++) {
        if (strcasecmp(IDS[i].name, name) == 0) {
            return IDS[i].id;
        }
    }
    return 9999;
}

static void put_binary_value(buffer *out, const char *word) {
    char *end = NULL;
    const double value = strtod(word, &end);
    if (*end != '\0') {
        put_utf16(out, word, strlen(word), 2);
    } else if (strchr(word, '.') != NULL) {
        put(out, &(float){(float)value}, 4);
    } else {
        put_int(out, (uint64_t)(int64_t)value, 4);
    }
}

static void put_binary(buffer *out, char *notation) {
    size_t starts[128] = {0}, depth = 0;
    for (char *word = strtok(notation, " "), *next; word != NULL; word = next) {
        next = strtok(NULL, " ");
        if (next != NULL && strcmp(next, "(") == 0) {
            const size_t length = strcspn(word, ":");
            const char *label = word + length + (word[length] == ':');
            word[length] = '\0';
            put_int(out, id_of(word), 8);
            starts[depth++] = out->size;
            put_utf16(out, label, strlen(label), 1);
        } else if (strcmp(word, ")") == 0) {
            REQUIRE(depth > 0);
            const uint32_t size = (uint32_t)(out->size - starts[--depth]);
            memcpy(out->data + starts[depth] - 4, &size, 4);
        } else if (strcmp(word, "(") != 0) {
            put_binary_value(out, word);
        }
    }
}

static void put_as_text(buffer *out, const char *notation) {
    for (const char *c = notation; *c != '\0'; c++) {
        c += strncmp(c, "0x", 2) == 0 && c[-1] == ' ' ? 2 : 0;
        put(out, *c == ':' ? " " : c, 1);
        put_text(out, *c == ')' ? "\r\n\t" : "");
    }
}

void write_blocks(const char *path, encoding how, const char *format, ...) {
    buffer formatted = {0};
    va_list arguments;
    va_start(arguments, format);
    put_formatted(&formatted, format, arguments);
    va_end(arguments);
    char *notation = formatted.data;

    static const char *const HEADS[ENCODINGS] = {"\xef\xbb\xbfSIMISA@@@@@@@@@@JINX0s1t______\r\n",
                                                 "JINX0s1t______\n",
                                                 "\xef\xbb\xbf",
                                                 "JINX0s1t______\r\n",
                                                 "JINX0s1b______\r\n",
                                                 "JINX0s1b______\r\n"};
    buffer body = {0}, wide = {0};
    put_text(&body, HEADS[how]);
    if (how >= BINARY) {
        put_binary(&body, notation);
    } else {
        put_as_text(&body, notation);
    }
    free(notation);
    if (how == UTF16_TEXT) {
        put_utf16(&wide, body.data, body.size, 0);
        free(body.data);
        body = wide;
    }
    if (how == UTF16_TEXT || how == BARE_TEXT) {
        write_bytes(path, body.data, body.size);
        free(body.data);
    } else {
        write_body(path, body, how == ZLIB_TEXT || how == ZLIB_BINARY);
    }
}

static void put_block(buffer *out, texture_form form, uint32_t rgba) {
    const uint32_t alpha = rgba & 0xff;
    const uint32_t packed = (rgba >> 27) << 11 | (rgba >> 18 & 63) << 5 | (rgba >> 11 & 31);
    if (form == DDS_DXT3) {
        put_int(out, (alpha >> 4) * UINT64_C(0x1111111111111111), 8);
    } else if (form == DDS_DXT5) {
        put_int(out, alpha << 8 | UINT64_C(01111111111111111) << 16, 8);
    }
    put_int(out, packed << 16, 4);
    put_int(out, form < DDS_DXT3 && alpha < 128 ? 0xffffffff : 0x55555555, 4);
}

static void put_level(buffer *out, texture_form form, int side, const uint32_t colours[2]) {
    const bool planar = form < ACE_DXT1 || (form == ACE_DXT1 && side < 4);
    const int step = planar || form == DDS_PLAIN ? 1 : 4;
    if (form == ACE_DXT1 && !planar) {
        put_int(out, (uint32_t)(side * side / 2), 4);
    }
    for (int y = 0; y < side; y += step) {
        for (int channel = 0; channel < (planar ? 4 : 1); channel++) {
            put(out, NULL,
                channel == 3 ? (size_t)(side + 7) / 8 : 0); /* a mask that is outranked */
            for (int x = 0; x < side; x += step) {
                const uint32_t rgba = colours[2 * (x + step) > side || 2 * (y + step) > side];
                if (planar) {
                    put_int(out, rgba >> (24 - 8 * channel), 1);
                } else if (form == DDS_PLAIN) {
                    put_int(out, rgba >> 8 | rgba << 24, 4);
                } else {
                    put_block(out, form, rgba);
                }
            }
        }
    }
}

static void put_words(buffer *out, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_int(out, words[i], 4);
    }
}

void write_texture(const char *path, texture_form form, uint32_t corner, uint32_t colour) {
    const bool ace = form < DDS_PLAIN, levels = form != ACE_PLANAR;
    buffer out = {0};
    if (ace) {
        const bool dxt = form == ACE_DXT1;
        put_words(&out,
                  (uint32_t[38]){1, levels + 16u * dxt, TEXTURE_SIDE, TEXTURE_SIDE, 17u + dxt, 5},
                  38);
        put_words(&out, (uint32_t[]){8, 0, 3, 0, 8, 0, 4, 0, 8, 0, 5, 0, 1, 0, 2, 0, 8, 0, 6, 0},
                  20);
        put(&out, NULL, 4 * (size_t)(dxt ? 5 : (levels ? 2 * TEXTURE_SIDE - 1 : TEXTURE_SIDE)));
    } else {
        const char code[] = {'D', 'X', 'T', (char)('1' + 2 * (form - DDS_DXT1))};
        put_text(&out, "DDS ");
        put_words(&out, (uint32_t[19]){124, 0, TEXTURE_SIDE, TEXTURE_SIDE, 0, 0, 5}, 19);
        put_int(&out, form == DDS_PLAIN ? 0x41 : 0x4, 4);
        put(&out, code, 4);
        put_words(&out, (uint32_t[10]){32, 0xff0000, 0xff00, 0xff, 0xff000000}, 10);
    }
    for (int side = TEXTURE_SIDE; side >= (levels ? 1 : TEXTURE_SIDE); side /= 2) {
        put_level(&out, form, side, (uint32_t[]){corner, colour});
    }
    if (ace) {
        write_body(path, out, form == ACE_PLANAR_ZLIB_LEVELS);
    } else {
        write_bytes(path, out.data, out.size);
        free(out.data);
    }
}

/* Writes the files of a route. Any failure ends the program. */
#pragma once

#include "sim/common/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum encoding {
    UTF16_TEXT,
    UTF8_TEXT,
    BARE_TEXT, /* a byte-order mark, and no header */
    ZLIB_TEXT,
    BINARY,
    ZLIB_BINARY,
    ENCODINGS,
} encoding;

/** All zero is empty. Free `data`. */
typedef struct buffer {
    char *data;
    size_t size, capacity;
} buffer;

/** Appends as printf would, and leaves a zero after the text. */
void add(buffer *out, const char *format, ...) SIM_PRINTF(2, 3);

/** Makes the folders on the way, as every writer does. */
void write_bytes(const char *path, const void *bytes, size_t size);

/** The text, as it is. */
void write_plain(const char *path, const char *text);

/** Writes blocks from a notation that gives each value its type, with spaces between all words:
 *
 *      matrix:LABEL ( 1 -1 1.0 0x00200000 name.s )
 *
 *  A float has a point, and flags have a prefix. Quoted strings are for text only. */
void write_blocks(const char *path, encoding how, const char *format, ...) SIM_PRINTF(3, 4);

typedef enum texture_form {
    ACE_PLANAR,
    ACE_PLANAR_ZLIB_LEVELS,
    ACE_DXT1,
    DDS_PLAIN,
    DDS_DXT1,
    DDS_DXT3,
    DDS_DXT5,
    TEXTURE_FORMS,
} texture_form;

enum { TEXTURE_SIDE = 16 };

/** Colours are 0xRRGGBBAA. The top left quarter is `corner`, and the rest is `colour`. */
void write_texture(const char *path, texture_form form, uint32_t corner, uint32_t colour);

void cut_file(const char *path, size_t size);

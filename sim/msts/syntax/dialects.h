/* What the reader needs of each form of file. */
#pragma once

#include "sim/msts/files/os.h"
#include "sim/msts/syntax/reader.h"

/** Reads a whole file into a source. Fails the reader if it cannot. */
bool msts_load_source(msts_reader *reader, const msts_file *file, msts_source *source,
                      bool *binary);

/** Counts one more open block, unless that is too many. */
bool msts_descend(msts_reader *reader);

/** Each step enters the next child and returns true, or else leaves the open block. */
bool msts_text_step(msts_reader *reader, msts_token *token);
bool msts_binary_step(msts_reader *reader, msts_token *token);

bool msts_text_has_number(msts_reader *reader);
/** Sets `unit` to the rest of the word. */
double msts_text_number(msts_reader *reader, const uint8_t **unit);
uint32_t msts_text_flags(msts_reader *reader);
/** Copies as much of the next string as fits, and returns that size. */
size_t msts_text_string(msts_reader *reader, bool escapes, char *buffer, size_t capacity);

void msts_binary_leave(msts_reader *reader);
uint32_t msts_binary_word(msts_reader *reader);
msts_bytes msts_binary_string(msts_reader *reader);

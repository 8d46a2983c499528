/* Decodes text with the system's own library: iconv, or on Windows its code pages. */
#pragma once

#include "sim/msts/files/os.h"

typedef enum msts_encoding { MSTS_UTF8, MSTS_UTF16LE, MSTS_UTF16BE } msts_encoding;

/** UTF-8, with U+FFFD for whatever is not valid in `encoding`. */
msts_bytes msts_decode(msts_encoding encoding, const void *text, size_t size);

/* Reading UTF-8 that may be broken. */
#pragma once

#include <stdint.h>

enum { HW__REPLACEMENT_CHARACTER = 0xfffd };

/** The code point at `*text`, which is not the terminator, and moves `*text` past it. A sequence
 *  that is cut short, overlong, a surrogate or out of range gives HW__REPLACEMENT_CHARACTER. */
static inline uint32_t hw__utf8_next(const char **text) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000}; /* by bytes that follow */
    const uint8_t lead = (uint8_t)(*text)[0];
    ++*text;
    if (lead < 0xc2 || lead > 0xf4) {
        return lead < 0x80 ? lead : HW__REPLACEMENT_CHARACTER;
    }
    const int following = 1 + (lead >= 0xe0) + (lead >= 0xf0);
    uint32_t code = lead & (0x3fu >> following);
    for (int i = 0; i < following; i++, ++*text) {
        const uint8_t byte = (uint8_t)(*text)[0];
        if ((byte & 0xc0) != 0x80) {
            return HW__REPLACEMENT_CHARACTER;
        }
        code = code << 6 | (byte & 0x3fu);
    }
    const int surrogate = code >= 0xd800 && code <= 0xdfff;
    return code < smallest[following] || code > 0x10ffff || surrogate ? HW__REPLACEMENT_CHARACTER
                                                                      : code;
}

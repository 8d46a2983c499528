#include "base/repeats.h"

#include "base/common.h"

enum { MOST_PROBES = 8 };

static hw__mistake *find_mistake(hw__repeats *repeats, uint64_t hash) {
    hw__mistake *rarest = NULL;
    for (uint64_t probe = 0; probe < MOST_PROBES; probe++) {
        hw__mistake *mistake = &repeats->mistakes[((hash >> 32) + probe) % HW__MISTAKES];
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&mistake->hash, &found, hash) || found == hash) {
            return mistake;
        }
        rarest = rarest && rarest->count <= mistake->count ? rarest : mistake;
    }
    rarest->hash = hash;
    rarest->count = 0;
    for (size_t i = 0; i < HW__VARIANTS; i++) {
        rarest->variants[i] = 0;
    }
    return rarest;
}

/* False if it is known, or there is no room for it. */
static bool add_variant(hw__mistake *mistake, uint32_t hash) {
    uint32_t found = 0;
    for (size_t i = 0; i < HW__VARIANTS && found != hash; i++) {
        found = 0;
        if (atomic_compare_exchange_strong(&mistake->variants[i], &found, hash)) {
            return true;
        }
    }
    return false;
}

static bool is_part_of_number(char c) {
    return (c >= '0' && c <= '9') || c == '+' || c == '-' || c == '.';
}

hw__occurrence hw__repeats_count(hw__repeats *repeats, const char *message, hw__variants_by by) {
    uint64_t words = 0;
    uint64_t numbers = 0;
    bool quoted = false;
    for (const char *at = message; *at != '\0'; at++) {
        quoted ^= *at == '"';
        if (!is_part_of_number(*at)) {
            words = hw__hash_mix(words, (unsigned char)*at);
        } else if (quoted || by == HW__ANY_NUMBER) {
            numbers = hw__hash_mix(numbers, (unsigned char)*at);
        }
    }
    hw__mistake *mistake = find_mistake(repeats, words | 1);
    return (hw__occurrence){.count = atomic_fetch_add(&mistake->count, 1) + 1,
                            .new_variant = add_variant(mistake, (uint32_t)numbers | 1)};
}

#include "sim/common/unicode.h"

#include "sim/common/memory.h"

#include <windows.h>

/* Letters that are no plain one with a mark, such as ß and ø, stay as they are. */
void sim_fold(sim_fold_rules **rules, const char *name, sim_folded *out) {
    (void)rules;
    WCHAR given[SIM_FOLDED_UNITS], apart[SIM_FOLDED_UNITS];
    int length = MultiByteToWideChar(CP_UTF8, 0, name, (int)strlen(name), given, SIM_FOLDED_UNITS);
    length = NormalizeString(NormalizationKD, given, length, apart, SIM_FOLDED_UNITS);
    int kept = 0;
    for (int i = 0; i < length; i++) {
        WORD kind = 0;
        GetStringTypeW(CT_CTYPE1, &apart[i], 1, &kind);
        if (!(kind & (C1_PUNCT | C1_SPACE)) && (apart[i] < 0x300 || apart[i] > 0x36f)) {
            apart[kept++] = apart[i];
        }
    }
    out->length =
        LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, apart, kept, out->text, SIM_FOLDED_UNITS);
}

void sim_fold_rules_free(sim_fold_rules *rules) {
    (void)rules;
}

/* Hebrew to Sinhala; Tibetan and Myanmar; Khmer and Mongolian. */
bool sim_name_needs_shaping(const char *name) {
    WCHAR text[SIM_FOLDED_UNITS];
    const int length = MultiByteToWideChar(CP_UTF8, 0, name, -1, text, SIM_FOLDED_UNITS);
    for (int i = 0; i < length; i++) {
        if ((text[i] >= 0x590 && text[i] < 0xe00) || (text[i] >= 0xf00 && text[i] < 0x10a0) ||
            (text[i] >= 0x1780 && text[i] < 0x18b0)) {
            return true;
        }
    }
    return false;
}

char *sim_name_romanised(const char *name) {
    return sim_copy_text(name);
}

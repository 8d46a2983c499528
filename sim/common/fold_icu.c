#include "sim/common/fold.h"

#include <string.h>
#include <unicode/uchar.h>
#include <unicode/ustring.h>
#include <unicode/utrans.h>

static void transliterate(sim_fold_rules **rules, sim_folded *name, UErrorCode *status) {
    static const UChar RULES[] = u"NFKD; [\\u0300-\\u036f] Remove; Latin-ASCII; Upper; NFC";
    if (*rules == NULL) {
        *rules = (sim_fold_rules *)utrans_openU(RULES, -1, UTRANS_FORWARD, NULL, 0, NULL, status);
    }
    int32_t limit = name->length;
    utrans_transUChars((UTransliterator *)*rules, name->text, &name->length, SIM_FOLDED_UNITS, 0,
                       &limit, status);
}

/* Loading the rules takes a while, so plain ASCII does without them. */
void sim_fold(sim_fold_rules **rules, const char *name, sim_folded *out) {
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8WithSub(out->text, SIM_FOLDED_UNITS, &out->length, name, -1, '?', NULL, &status);
    if ((size_t)out->length != strlen(name)) {
        transliterate(rules, out, &status);
    }
    const int32_t length = U_SUCCESS(status) ? out->length : 0;
    out->length = 0;
    for (int32_t i = 0; i < length; i++) {
        if (!u_ispunct(out->text[i]) && !u_isUWhiteSpace(out->text[i])) {
            out->text[out->length++] = (UChar)u_toupper(out->text[i]);
        }
    }
}

void sim_fold_rules_free(sim_fold_rules *rules) {
    utrans_close((UTransliterator *)rules);
}
